"""Agents, their visions and executors, and the MCP servers that give them tools."""

import re
from collections.abc import Mapping
from datetime import time, timedelta
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from bot.config.expressions import Expression
from bot.config.fields import Argv, ConfigError, Interval, Moment, Names, Spec, Text, Usd, parse_spec
from bot.config.readers import Readers
from bot.config.triggers import Channel, CronText


class Vision(Spec):
    """What an agent works towards. It becomes a goal."""

    title: str = Field(description="The goal, in a line.")
    measure: Expression | None = Field(default=None, description="An expression that holds once it is reached.")
    # naive when it names no offset: then it is in the user's zone
    deadline: Moment | None = Field(default=None, description="A date, or a date and time.")
    every: Interval | None = Field(default=None, description="How often the agent works on it.")
    schedule: CronText | None = None
    channel: Channel | None = None
    budget_usd: Usd | None = Field(default=None, description="The most that one run may cost; a round is several.")
    daily_budget_usd: Usd | None = None

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        return {"title": value}

    @field_validator("deadline", mode="before")
    @classmethod
    def _day_lasts_to_its_end(cls, value: Any) -> Any:
        return f"{value} {time(23, 59)}" if re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)) else value

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.every and self.schedule:
            raise ConfigError("'every' and 'schedule' cannot both be given; keep one", ("schedule",))
        if self.measure and self.measure.source is None:
            raise ConfigError("'measure' must name its source, as in signups.total >= 500", ("measure",))
        return self


class Executor(Spec):
    """An outside agent program."""

    command: Argv = Field(description="The program and its arguments, as a list. No shell is used.")
    resume: Argv | None = Field(default=None, description="The command that continues a session; {session} is its id.")
    cost_usd: Usd = Field(description="What is reserved before each run.")
    timeout: Interval = timedelta(minutes=10)
    env: dict[str, Text] = Field(default_factory=dict, repr=False)


class AgentSpec(Spec):
    description: str | None = Field(default=None, description="What those who delegate to it are told.")
    system_prompt: str = Field(default="", description="Who it is, and how it works.")
    model: str | None = None
    tools_allowed: Names | None = Field(default=None, description="Each tool by name. By default, the default agent's.")
    team: Names = Field(default_factory=list, description="The agents that it may delegate to.")
    vision: Vision | None = Field(default=None, description="What it works towards: a title, or a mapping.")
    auto_pilot: Names = Field(default_factory=list, description="The tools that it may use without asking anyone.")
    workdir: str | None = Field(default=None, description="Where its notes are, and where its executor runs.")
    executor: Executor | None = Field(default=None, description="A program that does its tasks in place of the model.")
    # as written; the loader makes triggers of them
    heartbeats: list[Any] = Field(default_factory=list, description="Heartbeat triggers of its own.")

    @field_validator("tools_allowed", "auto_pilot", mode="before")
    @classmethod
    def _names_each_tool(cls, names: Any) -> Any:
        if isinstance(names, bool) or re.search(r"[*?]", str(names)):
            raise ValueError("must name each tool, as in [look, restart_worker]; there is no wildcard")
        return names


class McpServerSpec(Spec):
    command: Argv | None = Field(default=None, description="A program and its arguments, for stdio.")
    url: str | None = Field(default=None, repr=False, description="In place of a command, for streamable HTTP.")
    env: dict[str, Text] = Field(default_factory=dict, repr=False)
    headers: dict[str, Text] = Field(default_factory=dict, repr=False)
    reads: Names = Field(default_factory=list, description="The tools that only read. Any other needs approval.")
    readers: Readers = None
    timeout: Interval = Field(default=timedelta(seconds=30), description="For one call, connecting included.")

    @model_validator(mode="before")
    @classmethod
    def _join_args(cls, data: Any) -> Any:
        """Other MCP clients give the program as `command` and the rest as `args`, and people paste that."""
        if isinstance(data, Mapping) and isinstance(data.get("command"), str) and isinstance(data.get("args"), list):
            rest = {key: value for key, value in data.items() if key != "args"}
            return {**rest, "command": [data["command"], *data["args"]]}
        return data

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ConfigError("give either 'command', for a program, or 'url', for streamable HTTP")
        if self.url and not re.match(r"https?://\S", self.url, re.I):
            raise ConfigError("url: must start with http:// or https://", ("url",))
        if any("*" in name for name in self.reads):
            raise ConfigError("reads: must name each tool; there is no wildcard", ("reads",))
        return self


def parse_agent(raw: Any, environ: Mapping[str, str] | None = None) -> AgentSpec:
    """Its heartbeats are entries of their own, so a variable that one of them lacks is no fault of the agent."""
    if not isinstance(raw, Mapping) or not isinstance(raw.get("heartbeats"), list):
        return parse_spec(AgentSpec, raw, environ)
    agent = parse_spec(AgentSpec, {**raw, "heartbeats": []}, environ)
    return agent.model_copy(update={"heartbeats": raw["heartbeats"]})
