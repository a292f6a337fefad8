"""A source's `readers`: who may read it by asking, and where."""

from collections.abc import Iterable, Sequence

from bot.config.readers import OWNER, USERS, readers_of
from bot.config.shared import Shared
from bot.config.sources import BUILT_IN_SOURCES
from bot.people.audience import Audience
from bot.people.channels import is_channel
from bot.people.directory import People
from bot.store.tables import Fact

SERVER = "mcp:"  # before an MCP server's name, where it stands among the names of sources


def may_read(audience: Audience, shared: Shared, name: str) -> bool:
    """A built-in source is open to all, as it filters its own rows."""
    source = shared.sources.get(name)
    if source is None or name in audience.own_sources or (audience.asker is None and source.readers is None):
        return True
    return admits(audience, shared, readers_of(shared, name))


def admits(audience: Audience, shared: Shared, readers: Sequence[str]) -> bool:
    people, alone, asker = audience.people, audience.alone, audience.asker
    places = [each for each in readers if is_channel(each) or each in shared.channels]

    def is_reader(person: str) -> bool:
        named = (_id_of(people, each) for each in readers if each not in (OWNER, USERS, *places))
        return people.is_owner(person) or (people.is_user(person) and (USERS in readers or person in named))

    if alone:
        return is_reader(alone) and (asker is None or is_reader(asker))
    if asker and not people.is_user(asker):
        return False
    if USERS in readers and not audience.has_outsiders:
        return True
    return any(map(audience.is_at, places))


def _id_of(people: People, name: str) -> str | None:
    """An email that stands only under `readers` may not have been looked up yet."""
    return people.id_of(name) or people.find(name)


def source_refusal(audience: Audience, shared: Shared, name: str) -> str:
    return refusal(audience, f"the source {name}", readers_of(shared, name))


def refusal(audience: Audience, entry: str, readers: Sequence[str]) -> str:
    """Why not, with the line that would allow it. `entry` is such as "the source calendar"."""
    people, here = audience.people, audience.channel
    may_elsewhere = audience.asker is None or people.is_owner(audience.asker) or not audience.may_move
    if audience.alone or not may_elsewhere:
        named = {people.id_of(each) for each in readers}
        lacking = [each for each in (audience.asker, audience.alone) if each and not people.is_owner(each)]
        person = next((each for each in lacking if each not in named), audience.person)
        who, added = f"by {people.name(person)}", people.key_of(person)
        if not people.is_user(person):
            return f"{entry} may not be read {who}, who is neither under `people` nor in AMBIENT_USERS"
    else:
        added = f"#{here.name}" if here and here.name and not here.group else audience.place
        who = f"in {here.label if here else audience.place}"
    listed = ", ".join(f'"{each}"' if each.startswith("#") else each for each in (*readers, added) if each != OWNER)
    return f"{entry} may not be read {who}. To allow it, the owner adds this line to its entry: readers: [{listed}]"


def restricted(shared: Shared, names: Iterable[str]) -> list[str]:
    """Those of these sources and servers that not every user may read."""
    own = (name for name in names if name in shared.sources or name not in BUILT_IN_SOURCES)
    return sorted({name for name in own if USERS not in _readers(shared, name)})


def may_know(audience: Audience, shared: Shared, names: Iterable[str]) -> bool:
    """For a fact or a note that a run wrote after it had read these sources and servers."""
    return all(
        may_read(audience, shared, name)
        if name in shared.sources
        else audience.asker is None or admits(audience, shared, _readers(shared, name))
        for name in names
    )


def _readers(shared: Shared, name: str) -> list[str]:
    """What has left the file is the owner's."""
    if name in shared.sources:
        return readers_of(shared, name)
    server = shared.mcp_servers.get(name.removeprefix(SERVER)) if name.startswith(SERVER) else None
    return (server.readers if server else None) or [OWNER]


def shows_fact(audience: Audience, shared: Shared, fact: Fact) -> bool:
    """A fact stays in the DM or the private channel where it was learnt, and with the readers of its sources.

    Where another organisation reads, only what was learnt there is shown.
    """
    if fact.private_to not in (None, audience.reader) or (fact.channel and not audience.is_at(fact.channel)):
        return False
    return (bool(fact.channel) or not audience.has_outsiders) and may_know(audience, shared, fact.sources)
