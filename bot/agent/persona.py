"""Which agent is asked, with which model, and what it may use."""

from dataclasses import dataclass
from pathlib import Path

from bot.agent.ask import Ask, Cause, NoAnswer
from bot.agent.memory import DEFAULT_AGENT
from bot.config.agents import AgentSpec
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.settings import Settings
from bot.units import did_you_mean

NO_AGENT = "(none)"  # the model alone: no persona, and above all no command-line agent, whatever `default` is
FORGET = "forget"  # it goes with `remember`, and gives way to a user's own tool of that name
NOTE_TOOLS = ("read_note", "write_note")
DEFAULT_TOOLS = ("look", "remember", "recall", "load_skill", "notify", *NOTE_TOOLS)


class Unusable(Exception):
    """This can never be asked. The message says why, for people."""

    def refusal(self) -> NoAnswer:
        return NoAnswer(Cause.UNUSABLE, str(self), too_dear=isinstance(self, TooDear))


class TooDear(Unusable):
    """No day would have the money for it."""


@dataclass(frozen=True)
class Persona:
    slug: str
    spec: AgentSpec

    @classmethod
    def named(cls, shared: Shared, slug: str | None) -> "Persona":
        if slug == NO_AGENT:
            return cls(slug, AgentSpec())
        slug = slug or DEFAULT_AGENT
        if problem := shared.problems.get(("agents", slug)):
            raise Unusable(f"the agent '{slug}' cannot be used: {problem}")
        if slug != DEFAULT_AGENT and slug not in shared.agents:
            raise Unusable(f"there is no agent '{slug}'{did_you_mean(slug, shared.agents) or ''}")
        return cls(slug, shared.agents.get(slug) or AgentSpec())

    @classmethod
    def as_written(cls, shared: Shared, slug: str) -> "Persona":
        """To describe it, whether or not it can be asked."""
        return cls(slug, shared.agents.get(slug) or AgentSpec())

    @classmethod
    def of_trigger(cls, shared: Shared, trigger: TriggerSpec) -> "Persona":
        return cls.as_written(shared, (trigger.agent or DEFAULT_AGENT) if trigger.has_agent else NO_AGENT)

    @property
    def allowed(self) -> list[str]:
        named = DEFAULT_TOOLS if self.spec.tools_allowed is None else self.spec.tools_allowed
        tools = [tool for name in named for tool in (NOTE_TOOLS if name == "notes" else [name])]
        if "remember" in tools and not any(tool.endswith((f".{FORGET}", f"__{FORGET}")) for tool in tools):
            tools.append(FORGET)
        return list(dict.fromkeys(tools))

    def lists(self, tool: str) -> bool:
        """Whether its own `toolsAllowed` names it."""
        return tool in (self.spec.tools_allowed or ())

    def model(self, settings: Settings, ask: Ask) -> str:
        return ask.model or self.spec.model or (settings.fast_model if ask.fast else settings.model)

    def workdir(self, shared: Shared) -> Path:
        """Raises Unusable if it holds the configuration, which an agent must not be able to rewrite."""
        home = shared.directory.resolve()
        path = (home / Path(self.spec.workdir or f"notes/{self.slug}").expanduser()).resolve()
        if home.is_relative_to(path):
            raise Unusable(f"the workdir of agent '{self.slug}' holds the configuration; name a directory of its own")
        return path
