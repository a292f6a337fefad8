"""Safe editing may not widen who reads a source or an MCP server, by its `readers` or by a way around them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from bot.config.people import tidy
from bot.config.readers import OWNER, USERS, readers_of
from bot.config.shared import Shared
from bot.people.channels import is_channel, one_spelling
from bot.people.directory import INBOX, People, is_dm_id
from bot.store.tables import Json
from bot.web.editing.reach import beyond
from bot.web.editing.written import Written, by_key

_HARMLESS = ("readers", "description", "noun", "track", "timeout")  # keys that do not say what a source reads


@dataclass(frozen=True)
class _Readership:
    readers: dict[str, str]  # whom or where each stands for, with its name as written; the owner is not among them
    is_set: bool  # while it is not, any trigger of the file may look
    address: Json | None = None


class Readership:
    """`remembered` are the sources that stored facts came from: such a fact is shown to whoever reads that name."""

    def __init__(self, known: Sequence[Written], after: Written, people: People, remembered: Collection[str]) -> None:
        self._known, self._after, self._people, self._remembered = known, after, people, remembered

    def widenings(self) -> Iterator[str]:
        for name in self._after.shared.sources:
            yield from self._source(name)
        for name in self._after.shared.mcp_servers:
            yield from self._server(name)
        yield from self._deliveries()

    def _source(self, name: str) -> Iterator[str]:
        new = _of_source(self._after, name)
        versions = [_of_source(each, name) for each in self._known if name in each.shared.sources]
        versions = versions or self._forerunners(name, new)

        def reasons(old: _Readership) -> Iterator[str]:
            yield from self._wider(old, new)
            if old.address != new.address:
                if new.is_set and new.readers:
                    yield "it changes what a source reads that has readers besides the owner"
                if handed_out := self._handed_out(name):
                    yield f"it changes what a source reads that {handed_out} gives to everybody in its forEach"

        return beyond(f"sources → {name}", versions, reasons)

    def _forerunners(self, name: str, new: _Readership) -> list[_Readership]:
        """What a name with no good version is held to: the source that it renames, or else its own default."""
        others = (_of_source(each, other) for each in self._known for other in each.shared.sources)
        if same := [old for old in others if old.address == new.address]:
            return same
        was_set = any("readers" in by_key(each.entries("sources").get(name)) for each in self._known)
        is_private = was_set or new.is_set or name in self._remembered
        return [_Readership({} if is_private else new.readers, was_set)]

    def _server(self, name: str) -> Iterator[str]:
        versions = [_of_server(each.shared, name) for each in self._known if name in each.shared.mcp_servers]
        new = _of_server(self._after.shared, name)
        return beyond(f"mcpServers → {name}", versions or [_Readership({}, False)], lambda old: self._wider(old, new))

    def _wider(self, old: _Readership, new: _Readership) -> Iterator[str]:
        for reader, written in new.readers.items():
            if self._admits(old, reader):
                continue
            if new.is_set:
                yield f"it adds {written} to its readers"
            else:
                yield "with no readers and an address that hides nothing, every user could read it; add readers: owner"
        if old.is_set and not new.is_set:
            yield "it drops its readers, so any trigger could look at it; for the owner alone, write readers: owner"

    def _admits(self, readership: _Readership, reader: str) -> bool:
        """`users` does not cover a channel that is shared with another organisation."""
        if reader in readership.readers:
            return True
        if USERS not in readership.readers or not is_channel(reader):
            return USERS in readership.readers
        channel = self._people.channels.learn(reader)
        return not (channel.external or channel.trouble)

    def _handed_out(self, source: str) -> str | None:
        """Triggers that are about to go count too, as a file that looks cut off keeps them running."""
        triggers = (each for written in (self._after, *self._known) for each in written.triggers.values())
        return next(
            (str(each.keys["name"]) for each in triggers if "forEach" in each.keys and source in each.source_names),
            None,
        )

    def _deliveries(self) -> Iterator[str]:
        """An entry reads the sources that it names whatever their `readers`, so a new one could post them anywhere."""
        settled = {(source, _meant(to, each.shared)) for each in self._known for _, source, to in _carried(each)}
        for place, source, to in _carried(self._after):
            readership, meant = _of_source(self._after, source), _meant(to, self._after.shared)
            if not readership.is_set or (source, meant) in settled or self._is_owners(to, meant):
                continue
            if not self._admits(readership, meant) or (meant not in readership.readers and self._is_stranger(to)):
                yield f"{place}: it posts the source {source} to {to}, which is not among its readers"

    def _is_owners(self, to: str, meant: str) -> bool:
        return to == INBOX or meant == OWNER or self._people.is_owner(self._people.id_of(meant) or "")

    def _is_stranger(self, to: str) -> bool:
        person = self._people.reader(to)
        return not self._people.is_user(person) if person else is_dm_id(to)


def _of_source(written: Written, name: str) -> _Readership:
    shared = written.shared
    address = {key: value for key, value in by_key(shared.raw["sources"][name]).items() if key not in _HARMLESS}
    return _Readership(_resolved(readers_of(shared, name), shared), shared.sources[name].readers is not None, address)


def _of_server(shared: Shared, name: str) -> _Readership:
    readers = shared.mcp_servers[name].readers
    return _Readership(_resolved(readers or [], shared), readers is not None)


def _resolved(readers: Sequence[str], shared: Shared) -> dict[str, str]:
    return {meant: name for name in readers if (meant := _meant(name, shared)) != OWNER}


def _meant(name: str, shared: Shared) -> str:
    """What a name stands for in this configuration, since an edit can hand the name to another."""
    if name in (OWNER, USERS):
        return name
    if name in shared.channels:
        return f"channels → {name}"
    if is_channel(name):
        return one_spelling(name)
    return shared.people[name].slack if name in shared.people else tidy(name)


def _carried(written: Written) -> Iterator[tuple[str, str, str]]:
    """Each entry that names a source of the file, with the source and where the entry posts or escalates."""
    shared = written.shared
    posting = [
        (place, each.source_names, to)
        for place, each in written.triggers.items()
        if each.spec
        for to in (each.spec.channel, *(to for step in each.spec.escalate for to in step.to))
    ]
    for slug, agent in shared.agents.items():
        if agent.vision and agent.vision.measure:
            posting.append((f"agents → {slug}", list(agent.vision.measure.sources), agent.vision.channel))
    for place, names, to in posting:
        yield from ((place, name, to or OWNER) for name in names if name in shared.sources)
