"""What no spec can check alone: that entries fit the entries they name."""

import re
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from graphlib import CycleError, TopologicalSorter
from zoneinfo import ZoneInfo

from bot.config.agents import AgentSpec, Vision
from bot.config.expressions import Expression
from bot.config.fields import PERSON_ZONE, ConfigError, KeyPath
from bot.config.people import EVERYBODY, USER_ID, repeated_people
from bot.config.readers import carry_warnings, check_readers
from bot.config.shared import Shared, noun_of
from bot.config.sources import BUILT_IN_SOURCES
from bot.config.triggers import Proposal, TriggerSpec
from bot.schedule import Cron, next_slot
from bot.units import did_you_mean

DEFAULT_AGENT = "default"
BUILT_IN_TOOLS = (
    "look",
    "remember",
    "recall",
    "forget",
    "load_skill",
    "notify",
    "notes",
    "read_note",
    "write_note",
    "delegate",
)

Finding = tuple[str, str, ConfigError]  # section, name, what

_ANY_YEAR = datetime(2026, 1, 1, tzinfo=UTC)
_DESTINATION = re.compile(r"#[^\s#]+|[CGDUW][A-Z0-9_]+|inbox|owner")


def check_trigger(spec: TriggerSpec, shared: Shared, user_zone: ZoneInfo) -> None:
    """Raises ConfigError."""
    for key, names in spec.named_sources.items():
        for name in names:
            _check_source(name, shared, (key,))
    if spec.agent and (spec.agent != DEFAULT_AGENT or ("agents", spec.agent) in shared.problems):
        _check_named("agents", spec.agent, shared.agents, shared, ("agent",))
    if spec.propose:
        _check_proposal(spec.propose, shared)
    _check_recipients(spec, shared)
    _check_escalation(spec, shared)
    for index, expression in enumerate(spec.ignore):
        if problem := rule_problem(expression, spec, shared):
            raise ConfigError(problem, ("ignore", index) if len(spec.ignore) > 1 else ("ignore",))
    if not any(("sources", name) in shared.problems for name in spec.source_names):
        spec.check(shared)
    _check_ever_due(spec, user_zone)


def rule_problem(expression: Expression, spec: TriggerSpec, shared: Shared) -> str | None:
    """Why it cannot be a rule of that trigger. One that names no source may read any, by default or with a tool."""
    if expression.counted:
        return f"'{expression}' cannot be a rule: a rule judges one item at a time, and so has no count()"
    if not expression.per_item:
        return f"'{expression}' reads no field of an item; a rule looks like author == 'dependabot'"
    named, read = expression.item_source, spec.source_names or [*shared.sources, *BUILT_IN_SOURCES]
    if named is None or named in read or (not spec.source_names and ("sources", named) in shared.problems):
        return None
    return (
        f"'{expression}' reads '{named}', which is not among the trigger's sources ({', '.join(read)});"
        f" for a nested field, write item.{named}.…"
    )


def check_vision(vision: Vision, shared: Shared) -> None:
    """Raises ConfigError."""
    for name in vision.measure.sources if vision.measure else ():
        _check_source(name, shared, ("vision", "measure"))
    _check_channel(vision.channel, shared, ("vision", "channel"))


def trigger_warnings(spec: TriggerSpec, shared: Shared) -> Iterator[ConfigError]:
    # Not an error: a digest still posts what it can read, and names the rest.
    for key, names in spec.named_sources.items():
        for name in names:
            if ("sources", name) in shared.problems:
                yield ConfigError(f"it cannot read the source '{name}' until that is mended", (key,))
    if spec.for_each == [EVERYBODY] and not shared.raw.get("people"):
        yield ConfigError("it runs for nobody, as there is nobody under 'people'", ("forEach",))
    yield from carry_warnings(spec, shared)
    yield from map(ConfigError, spec.warnings(shared))


def shared_errors(shared: Shared) -> Iterator[Finding]:
    for name, repeated in repeated_people(shared.people):
        yield "people", name, repeated
    for name, source in shared.sources.items():
        try:
            source.check_against(shared)
            check_readers(source.readers, shared)
        except ConfigError as error:
            yield "sources", name, error
    for name, server in shared.mcp_servers.items():
        try:
            check_readers(server.readers, shared)
        except ConfigError as error:
            yield "mcpServers", name, error
    for name, agent in shared.agents.items():
        try:
            _check_agent(agent, shared)
        except ConfigError as error:
            yield "agents", name, error
    yield from _team_cycles(shared)


def shared_warnings(shared: Shared) -> Iterator[Finding]:
    for name, agent in shared.agents.items():
        if agent.auto_pilot:
            message = f"Auto Pilot lets it run {', '.join(agent.auto_pilot)} without asking anyone"
            yield "agents", name, ConfigError(message, ("autoPilot",))
        if shared.mcp_servers:  # their tools are known only once they run
            continue
        known = [*BUILT_IN_TOOLS, *shared.raw.get("actions", ()), *(("executor", name) if agent.executor else ())]
        for key, tools in (("toolsAllowed", agent.tools_allowed or []), ("autoPilot", agent.auto_pilot)):
            for tool in tools:
                if tool not in known:
                    yield "agents", name, ConfigError(f"there is no tool '{tool}'{did_you_mean(tool, known)}", (key,))


def _check_named(section: str, name: str, known: Collection[str], shared: Shared, path: KeyPath) -> None:
    noun = noun_of(section)
    if (section, name) in shared.problems:
        raise ConfigError(f"it needs the {noun} '{name}', which has an error", path)
    if name not in known:
        hint = did_you_mean(name, known) or f"; define it under '{section}'"
        raise ConfigError(f"unknown {noun} '{name}'{hint}", path)


def _check_source(name: str, shared: Shared, path: KeyPath) -> None:
    if name not in shared.sources and name not in BUILT_IN_SOURCES and ("sources", name) not in shared.problems:
        _check_named("sources", name, [*shared.sources, *BUILT_IN_SOURCES], shared, path)


def _check_recipients(spec: TriggerSpec, shared: Shared) -> None:
    for name in spec.for_each or ():
        if name != EVERYBODY and ("people", name) not in shared.problems:  # then the others still get their copies
            _check_named("people", name, [*shared.people, EVERYBODY], shared, ("forEach",))
    to = spec.channel or "owner"
    if to in ("owner", "inbox"):
        return
    if _has("people", to, shared) and not _has("channels", to, shared):
        _check_named("people", to, shared.people, shared, ("channel",))
        return
    _check_channel(to, shared, ("channel",), shared.people)
    if spec.uses_persons_zone and not USER_ID.fullmatch(to):
        message = f"'timezone: person' needs one person to post to, and {to} is not one; name a zone, or use 'forEach'"
        raise ConfigError(message, ("timezone",) if spec.timezone == PERSON_ZONE else ("activeHours",))


def _check_escalation(spec: TriggerSpec, shared: Shared) -> None:
    for index, step in enumerate(spec.escalate):
        path = ("escalate", index, "to")
        for to in step.to:
            if _has("channels", to, shared):
                _check_channel(to, shared, path)
            elif _has("people", to, shared):
                _check_named("people", to, shared.people, shared, path)
            elif not _DESTINATION.fullmatch(to):
                hint = did_you_mean(to, [*shared.people, *shared.channels, "owner"]) or (
                    "; give a name from 'people' or 'channels', owner, a Slack id, or a \"#channel\" in quotes"
                )
                raise ConfigError(f"escalate: '{to}' is no person or channel{hint}", path)


def _has(section: str, name: str, shared: Shared) -> bool:
    """Whether it is written there, with or without an error."""
    return name in shared.raw.get(section, ()) or (section, name) in shared.problems


def _check_channel(channel: str | None, shared: Shared, path: KeyPath, people: Collection[str] = ()) -> None:
    if not channel or _DESTINATION.fullmatch(channel):
        return
    if channel not in shared.channels and ("channels", channel) not in shared.problems:
        hint = did_you_mean(channel, [*shared.channels, *people]) or (
            "; write a Slack channel as \"#name\" in quotes, or give an id, inbox or a name from 'channels'"
        )
        raise ConfigError(f"unknown channel '{channel}'{hint}", path)
    _check_named("channels", channel, shared.channels, shared, path)


def _check_proposal(proposal: Proposal, shared: Shared) -> None:
    _check_named("actions", proposal.action, shared.actions, shared, ("propose", "action"))
    params = shared.actions[proposal.action].params
    for name in proposal.with_:
        if name not in params:
            message = f"the action '{proposal.action}' has no param '{name}'{did_you_mean(name, params)}"
            raise ConfigError(message, ("propose", "with", name))
    for name in params:
        if proposal.with_.get(name) is None:
            example = f"{{action: {proposal.action}, with: {{{name}: …}}}}"
            raise ConfigError(f"the action needs its param '{name}': write propose: {example}", ("propose",))


def _check_ever_due(spec: TriggerSpec, user_zone: ZoneInfo) -> None:
    hours = spec.hours(user_zone)
    if hours and isinstance(cadence := spec.cadence(user_zone), Cron) and not next_slot(cadence, hours, _ANY_YEAR):
        message = f"it is never due: '{spec.written_schedule}' always falls outside its activeHours, {hours.describe()}"
        raise ConfigError(message, ("activeHours",))


def _check_agent(agent: AgentSpec, shared: Shared) -> None:
    for mate in agent.team:
        if mate != DEFAULT_AGENT and ("agents", mate) not in shared.problems:
            _check_named("agents", mate, shared.agents, shared, ("team",))
    if agent.vision:
        check_vision(agent.vision, shared)


def _team_cycles(shared: Shared) -> Iterator[Finding]:
    teams = {name: agent.team for name, agent in shared.agents.items()}
    while True:
        try:
            TopologicalSorter(teams).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
        for name in cycle[1:]:
            del teams[name]
            yield "agents", name, ConfigError(f"its team leads back to it in a cycle: {' → '.join(cycle)}", ("team",))
