"""Safe editing may not widen whom the bot serves or what it listens to: `people`, `forEach`, `web` and `listen`.

These are judged by what the file says, so an entry that does not load is refused like one that does.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from bot.config.fields import choose
from bot.config.people import EVERYBODY, OWNER, tidy
from bot.people.directory import People
from bot.settings import Settings
from bot.store.tables import Json
from bot.units import parse_usd
from bot.web.editing.written import Written, WrittenTrigger, by_key

T = TypeVar("T")

_CAP = "dailyChatUsd"
_FREE_WHEN_LISTENING = ("prompt", "every", "after", "activeHours", "timezone", "enabled", "channels")


def widenings(known: Sequence[Written], after: Written, people: People, settings: Settings) -> Iterator[str]:
    """`known` are the configurations on disk and last published. An entry need only stay within one of them."""
    yield from _people(known, after)
    yield from _lifted_caps(known, after, people, settings)
    if "web" in after.sections:
        webs = [each.sections.get("web") for each in known]
        yield from beyond("web", webs, lambda old: _web(old, after.sections["web"]))
    for place, trigger in after.triggers.items():
        yield from _trigger(place, [each.triggers.get(place) for each in known], trigger)


def beyond(place: str, versions: Iterable[T], reasons: Callable[[T], Iterator[str]]) -> Iterator[str]:
    """One objection, unless there is a version against which there is no reason."""
    first = [next(reasons(version), None) for version in versions]
    if all(first):
        yield f"{place}: {first[0]}"


def _people(known: Sequence[Written], after: Written) -> Iterator[str]:
    def of(name: str, new: Any) -> Iterator[str]:
        versions = [each.entries("people")[name] for each in known if name in each.entries("people")]
        return beyond(f"people → {name}", versions or [None], lambda old: _person(old, new))

    for name, raw in after.entries("people").items():
        yield from of(name, raw)


def _person(old: Any, new: Any) -> Iterator[str]:
    if old is None:
        yield "it adds a person, who could then talk to the bot"
    before, after = _accounts(old), _accounts(new)
    for key in after:
        if key != _CAP and after[key] != before.get(key):
            yield f"it {'changes' if key in before else 'adds'} their '{key}', which says who they are"
    if _CAP in before and _CAP not in after:
        yield f"it drops their {_CAP}"
    elif _CAP in before and not _at_most(after[_CAP], before[_CAP]):
        yield f"it raises their {_CAP}"


def _lifted_caps(known: Sequence[Written], after: Written, people: People, settings: Settings) -> Iterator[str]:
    """Somebody whom a variable lets in stays a user when their entry goes, and then has no limit of their own."""
    listed = {OWNER, *map(tidy, (*settings.owner, *settings.approvers, *settings.users))}
    ids = set(filter(None, map(people.id_of, listed)))

    def stays(slack: str) -> bool:
        return slack in listed or people.id_of(slack) in ids

    for name in dict.fromkeys(name for each in known for name in each.entries("people")):
        versions = [each.shared.people[name] for each in known if name in each.shared.people]
        if name in after.entries("people") or not versions:
            continue
        if all(old.daily_chat_usd is not None and stays(old.slack) for old in versions):
            yield f"people → {name}: removing them drops their {_CAP}, as the bot's variables still let them in"


def _accounts(person: Any) -> Json:
    """Keys are free, so only those with a meaning have other spellings."""
    if not isinstance(person, Mapping):
        return {"slack": person}
    return {choose(key, ("slack", _CAP)) or key: value for key, value in person.items()}


def _at_most(new: Any, old: Any) -> bool:
    try:
        return new == old or parse_usd(new) <= parse_usd(old)
    except ValueError:
        return False


def _web(old: Any, new: Any) -> Iterator[str]:
    before, after = by_key(old), by_key(new)
    allowed = _names(before.pop("allow", None))
    for host in _names(after.pop("allow", None)):
        name, _, port = host.rpartition(":")
        if host not in allowed and not (port.isdigit() and name in allowed and ":" not in name):
            yield f"it lets a URL from chat name {host}"
    if old is None or before != after:
        yield "it changes what a URL from chat may name"


def _trigger(place: str, versions: list[WrittenTrigger | None], new: WrittenTrigger) -> Iterator[str]:
    def reasons(old: WrittenTrigger) -> Iterator[str]:
        if "forEach" in new.keys:
            yield from _for_each(old, new)
        if _listens(new):
            yield from _listening(old, new)
        if ("forEach" in new.keys or _listens(new)) and _is_switched_on(old.keys, new.keys):
            yield f"it switches on a {'listen' if _listens(new) else 'forEach'} trigger"

    return beyond(place, [each for each in versions if each] or [WrittenTrigger({})], reasons)


def _for_each(old: WrittenTrigger, new: WrittenTrigger) -> Iterator[str]:
    if "forEach" not in old.keys:
        yield "it adds forEach, which gives other people a copy"
        return
    had = _names(old.keys["forEach"])
    for name in _names(new.keys["forEach"]):
        if name not in had and (had != [EVERYBODY] or "${" in name):
            yield f"it widens forEach to {name}"
    for source in new.source_names:
        if source not in old.source_names:
            yield f"it gives the source {source} to everybody in its forEach"
    for key in ("channel", "agent"):
        if new.keys.get(key) not in (None, old.keys.get(key)):
            yield f"it changes the {key} of a forEach trigger"


def _listens(trigger: WrittenTrigger) -> bool:
    return choose(trigger.keys.get("type"), ("listen",)) is not None


def _listening(old: WrittenTrigger, new: WrittenTrigger) -> Iterator[str]:
    if not _listens(old):
        yield "it adds a listen trigger, which reads what people write"
    had, has = _names(old.keys.get("channels")), _names(new.keys.get("channels"))
    for channel in has:
        if channel not in had:
            yield f"it listens to {channel} too"
    if had and not has:
        yield "it drops the channels that a listen trigger keeps to"
    for key in sorted({*old.keys, *new.keys}.difference(_FREE_WHEN_LISTENING)):
        if old.keys.get(key) != new.keys.get(key):
            yield f"it changes the {key} of a listen trigger"


def _is_switched_on(old: Json, new: Json) -> bool:
    before, after = old.get("enabled", True), new.get("enabled", True)
    return before is not True and after is not False and after != before


def _names(written: Any) -> list[str]:
    """A list, or text with commas."""
    if written is None:
        return []
    return [str(each).strip() for each in (written if isinstance(written, list) else str(written).split(","))]
