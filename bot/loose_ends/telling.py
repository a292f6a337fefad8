"""Listing questions and promises in a post, each with its buttons, and showing there what became of each.

All of it is for the caller's transaction, in which the rows are locked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.delivery import line_buttons, lists, outbox
from bot.delivery.text import closed, link, literal, unlinked
from bot.loose_ends.buttons import buttons
from bot.people.channels import is_channel
from bot.people.names import Names
from bot.runs.services import Services
from bot.sources.loose_ends import url_of
from bot.store.tables import Json, LooseEnd, LooseEndKind, LooseEndStatus, Message
from bot.units import counted, day_and_time

KIND = lists.KIND
PER_POST = 20  # lines that fit one Slack message with their buttons; more continue in its thread
MAX_QUOTED = 160  # characters

_QUOTE = re.compile(r"^(\[(?:Question|Promise) \d+\]\(.*?): “.*”", re.MULTILINE)


def tell(session: Session, services: Services, ends: Sequence[LooseEnd], heading: str, **post: Any) -> Message:
    """Queue one message that lists them under a Markdown heading. `post` is as for `outbox.post`."""
    message = outbox.post(session, services.clock.now(), "", **{"kind": KIND, **post})
    add_to(session, services, message, ends, heading)
    for end in ends:
        end.message_id = message.id
    return message


def add_to(session: Session, services: Services, message: Message, ends: Sequence[LooseEnd], heading: str) -> None:
    """List them at the end of a message that this transaction has queued."""
    lines = (line(services, end, _zone_of(services, message)) for end in ends)
    message.text = "\n\n".join(filter(None, (message.text and closed(message.text), heading, *lines)))
    message.buttons = [*message.buttons, *(button for end in ends for button in _buttons(end))]
    for end in ends:
        end.told_in = [*end.told_in, message.id]
        end.raised_at = end.raised_at or services.clock.now()


def show(session: Session, services: Services, end: LooseEnd) -> None:
    """Bring every post that lists it up to date, also one into which the attention budget has folded it."""
    carriers = set()
    for message_id in end.told_in:
        if message := outbox.lock(session, message_id):
            _rewrite(session, services, message, end)
            carriers.add(message.folded_into)
    for carrier_id in sorted(filter(None, carriers)):
        if carrier := outbox.lock(session, carrier_id):
            _rewrite(session, services, carrier, end)


def still_open(ends: Sequence[LooseEnd]) -> str:
    """The heading of a roll-up."""
    return f"**Still open: {in_words(ends)}**"


def in_words(ends: Sequence[LooseEnd]) -> str:
    """Such as "2 questions and 1 promise"."""
    counts = Counter(end.kind for end in ends)
    return " and ".join(counted(counts[kind], kind.value) for kind in LooseEndKind if counts[kind])


def line(services: Services, end: LooseEnd, zone: ZoneInfo) -> str:
    """One line of Markdown."""
    people = services.people
    names = Names(people, ask_slack=False)
    facts = [link(_label(end), url_of(end, None))]
    if end.author:
        facts.append(f"from {literal(names.person(end.author))}")
    if end.waits_on and end.waits_on != end.author:
        facts.append(f"to {literal(names.person(end.waits_on))}")
    if end.channel and is_channel(end.channel):
        facts.append(f"in {literal(people.channels.get(end.channel).label)}")
    words = f": “{unlinked(_cut(names.in_text(end.title)))}”" if end.title else ""
    became = fate(services, end, zone)
    text = f"{' '.join(facts)}, {day_and_time(end.opened_at, zone)}{words}"
    return f"{text} · **{literal(became)}**" if became else text


def fate(services: Services, end: LooseEnd, zone: ZoneInfo) -> str:
    """What became of it, in plain words; nothing while it is simply open."""
    person = end.closed_by if end.ended_at else end.snoozed_by
    name = Names(services.people, ask_slack=False).person(person) if person else None
    by = f" by {name}" if name else ""
    match end.status:
        case LooseEndStatus.DONE:
            return f"Marked done{by}"
        case LooseEndStatus.DISMISSED:
            return f"Not one, says {name}"
        case LooseEndStatus.ANSWERED:
            return f"Kept{by}" if end.kind == LooseEndKind.PROMISE else f"Answered{by}"
        case LooseEndStatus.WITHDRAWN:
            return f"Cancelled{by}" if by else "Withdrawn" if end.title else "Its message was deleted"
    return f"Snoozed{by} until {day_and_time(end.snoozed_until, zone)}" if end.snoozed_until else ""


def without_quotes(text: str) -> str:
    """A post's text, for a copy that would not follow the edits and deletions of the messages that it lists."""
    return _QUOTE.sub(r"\1", text)


def _label(end: LooseEnd) -> str:
    return f"{end.kind.capitalize()} {end.id}"


def _start(end: LooseEnd) -> str:
    """How its line begins. Quoted words cannot begin a line, so they cannot pass for another's."""
    return f"[{_label(end)}]("


def _buttons(end: LooseEnd) -> list[Json]:
    return line_buttons.under(_start(end), buttons(end))


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= MAX_QUOTED else f"{text[: MAX_QUOTED - 1].rstrip()}…"


def _zone_of(services: Services, message: Message) -> ZoneInfo:
    return services.people.zone(message.private_to or services.people.reader(message.to))


def _rewrite(session: Session, services: Services, message: Message, end: LooseEnd) -> None:
    start, new = _start(end), line(services, end, _zone_of(services, message))
    text = "\n".join(new if old.startswith(start) else old for old in message.text.split("\n"))
    own = [button for button in message.buttons if button.get(line_buttons.UNDER) == start]
    if (text, _buttons(end)) != (message.text, own):
        outbox.edit(session, services.clock.now(), message.id, text=text)
        message.buttons = [*(button for button in message.buttons if button not in own), *_buttons(end)]
