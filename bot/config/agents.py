"""Agents, their visions and executors, and the MCP servers that give them tools."""

import re
from collections.abc import Mapping
from datetime import time, timedelta
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from bot.config.expressions import Expression
from bot.config.fields import Argv, ConfigError, Interval, Moment, Names, Spec, Text, Usd, parse_spec
from bot.config.triggers import Channel, CronText


class Vision(Spec):
    """What an agent works towards. It becomes a goal."""

    title: str
    measure: Expression | None = None
    deadline: Moment | None = None  # naive when it names no offset: then it is in the user's zone
    every: Interval | None = None
    schedule: CronText | None = None
    channel: Channel | None = None
    budget_usd: Usd | None = None  # for each run; a round is several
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

    command: Argv
    resume: Argv | None = None
    cost_usd: Usd
    timeout: Interval = timedelta(minutes=10)
    env: dict[str, Text] = Field(default_factory=dict, repr=False)


class AgentSpec(Spec):
    description: str | None = None
    system_prompt: str = ""
    model: str | None = None
    tools_allowed: Names | None = None  # None: the default agent's tools
    team: Names = Field(default_factory=list)
    vision: Vision | None = None
    auto_pilot: Names = Field(default_factory=list)
    workdir: str | None = None
    executor: Executor | None = None
    heartbeats: list[Any] = Field(default_factory=list)  # as written; the loader makes triggers of them

    @field_validator("tools_allowed", "auto_pilot", mode="before")
    @classmethod
    def _names_each_tool(cls, names: Any) -> Any:
        if isinstance(names, bool) or re.search(r"[*?]", str(names)):
            raise ValueError("must name each tool, as in [look, restart_worker]; there is no wildcard")
        return names


class McpServerSpec(Spec):
    command: Argv | None = None
    url: str | None = Field(default=None, repr=False)
    env: dict[str, Text] = Field(default_factory=dict, repr=False)
    headers: dict[str, Text] = Field(default_factory=dict, repr=False)
    reads: Names = Field(default_factory=list)
    timeout: Interval = timedelta(seconds=30)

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
