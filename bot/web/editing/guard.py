"""What the editor may not add or change unless AMBIENT_WEB_EDIT=all.

It judges the parsed result, so that anchors, escapes and other spellings of a key make no difference. Removing is
always allowed here; `reach` and `readership` judge who would get more by an edit, or by a removal.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from bot.agent.memory import DEFAULT_AGENT
from bot.config.fields import camel
from bot.config.load import Entry, Loaded
from bot.config.secrets import secrets_in, variable_names
from bot.config.shared import NAMED_SECTIONS, PLAIN_SECTIONS
from bot.config.templates import texts_in
from bot.registry import is_plug_in
from bot.store.tables import Json

Entries = dict[tuple[str, str], Any]  # as written, by section and name

_LIMITS = {"sources": "readers", "mcpServers": "readers", "people": "dailyChatUsd"}


def entries_of(shared: Json, triggers: Iterable[tuple[str, Mapping[str, Any]]]) -> Entries:
    entries: Entries = {("triggers", name): raw for name, raw in triggers}
    entries |= {(section, ""): shared[section] for section in PLAIN_SECTIONS if section in shared}
    for section in NAMED_SECTIONS:
        for name, raw in shared.get(section, {}).items():
            entries[section, name] = _judged_here(section, raw)
    # Also those of triggers that did not load, whose errors could quote a value.
    entries["variables", ""] = shared.get("variables", [])
    return entries


def _judged_here(section: str, raw: Any) -> Any:
    """An agent's heartbeats are judged as triggers, and a limit by whether it narrows, unless a variable gives it."""
    if not isinstance(raw, Mapping):
        return raw
    if section == "agents":
        return {key: raw[key] for key in raw if key != "heartbeats"}
    return {key: raw[key] for key in raw if camel(key) != _LIMITS.get(section) or _variables(raw[key])}


class Guard:
    """`known` are the configurations that somebody with access to the machine wrote: on disk, and last published."""

    def __init__(self, known: list[Entries], after: Loaded, secrets: Collection[str], environ: Mapping[str, str]):
        self._known, self._shared, self._secrets, self._environ = known, after.shared, secrets, environ
        self._triggers = {entry.name: entry for entry in after.triggers}
        self._after = entries_of(after.shared.raw, ((entry.name, entry.raw) for entry in after.triggers))
        self._secret_vars = {name for name, raw in after.shared.raw.get("vars", {}).items() if self._has_secret(raw)}

    def objections(self) -> list[str]:
        found = []
        for (section, name), raw in self._after.items():
            before = [entries[section, name] for entries in self._known if (section, name) in entries]
            if section == "variables" or raw in before:
                continue
            if why := next(self._reasons(section, name, raw, before), None):
                found.append(f"{section}{f' → {name}' if name else ''}: {why}")
        new = _variables(list(self._after.values())) - _variables([list(each.values()) for each in self._known])
        return found or [f"it reads the variable {name}" for name in sorted(new)]

    def _reasons(self, section: str, name: str, raw: Any, before: list[Any]) -> Iterator[str]:
        if section == "sources":
            yield from self._source(name)
        elif section == "actions":
            yield from self._action(name)
        elif section == "agents":
            yield from self._agent(name, raw, before)
        elif section == "triggers":
            yield from self._trigger(self._triggers[name], before)
        elif section == "mcpServers":
            yield "an MCP server runs tools"
        elif section == "channels":
            yield "a channel's URL is a secret"
        # A source or an action sends what it reads somewhere, so none of its keys may change beside a variable.
        settled = set() if section in ("sources", "actions") else {use for each in before for use in _uses(each)}
        for _, variable in sorted(_uses(raw) - settled):
            yield f"it reads the variable {variable}"
        if self._has_secret(raw):
            yield "it holds a secret"
        for var in sorted(self._secret_vars):
            if any(re.search(rf"\b{re.escape(var)}\b", text) for text in texts_in(raw)):
                yield f"it uses {var}, which holds a secret"

    def _source(self, name: str) -> Iterator[str]:
        spec = self._shared.sources.get(name)
        if spec and is_plug_in(type(spec)):
            yield "it runs a plug-in"
        elif spec and spec.why_guarded:
            yield spec.why_guarded
        if spec and spec.accounts_used and any(person.secrets for person in self._shared.people.values()):
            yield "it uses person, and an entry under people holds a secret"

    def _action(self, name: str) -> Iterator[str]:
        if runs := self._runs(name):
            yield f"it runs {runs}"
        if any(name in agent.auto_pilot for agent in self._shared.agents.values()):
            yield "it is on Auto Pilot"

    def _agent(self, slug: str, raw: Any, before: list[Any]) -> Iterator[str]:
        yield from self._unattended(slug)
        agent = self._shared.agents.get(slug)
        if agent and agent.workdir and _is_new("workdir", raw, before):
            yield "it names a working directory"
        if agent and _is_new("toolsAllowed", raw, before):
            for runs in filter(None, map(self._runs, agent.tools_allowed or ())):
                yield f"one of its tools runs {runs}"

    def _trigger(self, entry: Entry, before: list[Any]) -> Iterator[str]:
        yield from self._unattended(entry.spec.agent or DEFAULT_AGENT)
        proposal = entry.spec.propose
        if proposal and (runs := self._runs(proposal.action)) and _is_new("propose", entry.raw, before):
            yield f"it proposes {proposal.action}, which runs {runs}"

    def _unattended(self, slug: str) -> Iterator[str]:
        """What is said to an agent is also said to its team."""
        reached = [slug]
        for each in reached:
            if agent := self._shared.agents.get(each):
                if agent.executor:
                    yield f"the agent {each} runs a command"
                if agent.auto_pilot:
                    yield f"the agent {each} is on Auto Pilot"
                reached += [mate for mate in agent.team if mate not in reached]

    def _runs(self, name: str) -> str | None:
        """What the action of that name runs on this machine, if anything."""
        action = self._shared.actions.get(name)
        if action and is_plug_in(type(action)):
            return "a plug-in"
        return "a command" if action and action.local else None

    def _has_secret(self, raw: Any) -> bool:
        typed = any(secret in text for text in texts_in(raw) for secret in self._secrets)
        return typed or bool(secrets_in(raw, self._environ))


def _is_new(key: str, raw: Any, before: list[Any]) -> bool:
    return all(_by_key(each).get(key) != _by_key(raw).get(key) for each in before)


def _by_key(raw: Any) -> dict[str, Any]:
    return {camel(str(key)): value for key, value in raw.items()} if isinstance(raw, Mapping) else {"": raw}


def _uses(raw: Any) -> set[tuple[str, str]]:
    """Each variable that an entry reads, with the key that it stands under."""
    return {(key, name) for key, value in _by_key(raw).items() for name in _variables(value)}


def _variables(raw: Any) -> set[str]:
    return {name for text in texts_in(raw) for name in variable_names(text)}
