"""What an escalation says to one recipient, and what they are told at the recovery."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlmodel import Session

from bot.approvals import card_alerts, card_text, cards
from bot.delivery.outbox import Button
from bot.delivery.text import aside, closed, code_block, link, literal
from bot.people.directory import People
from bot.runs.services import Services
from bot.schedule import describe_duration
from bot.sources.loose_ends import url_of
from bot.store.tables import Approval, LooseEnd, Message
from bot.units import counted

MAX_QUOTED = 10  # items; the others are counted


def escalation(
    session: Session, services: Services, message: Message, ends: Sequence[LooseEnd]
) -> tuple[str, list[Button]]:
    """Its Markdown, and the buttons of the cards that it shows."""
    people, first = services.people, ends[0]
    waited = _roughly(message.created_at - first.opened_at)
    heading = f"🚨 **{literal(first.trigger)}**: nobody has acknowledged this alert{waited and f' in {waited}'}."
    parts = [heading, *_quoted(people, message.to, ends), _way_to(session, people, message.to, ends)]
    approvals = card_alerts.cards_of(session, [end.id for end in ends[:MAX_QUOTED]])
    theirs = [each for each in approvals if each.status != "withdrawn" and _may_decide(people, message.to, each, first)]
    offered = [each for each in theirs if each.status == "pending" and _may_offer(message, each)]
    buttons = []
    for approval in theirs:
        parts.append(_card(session, first, approval, offered=approval in offered))
    for approval in offered:
        number = f" {approval.id}" if len(offered) > 1 else ""
        buttons += [Button(each.action, each.label + number, each.value, each.style) for each in _choices(approval)]
    return "\n\n".join(filter(None, parts)), buttons


def recovery(session: Session, people: People, to: str, ends: Sequence[LooseEnd]) -> str:
    first = ends[0]
    lasted = _roughly(max(end.ended_at or first.opened_at for end in ends) - first.opened_at)
    heading = f"🟢 **Recovered**: {literal(first.trigger)}{lasted and f', after {lasted}'}."
    quoted = "\n\n".join(_quoted(people, to, ends))
    was = "\n".join(f"> {line}" for line in quoted.split("\n")) if _may_read(people, to, first) and quoted else ""
    return "\n\n".join(filter(None, [heading, was and f"The alert was:\n{was}", _way_to(session, people, to, ends)]))


def _roughly(span: timedelta) -> str:
    """To the minute, or to the second under a minute. Empty for no time at all."""
    seconds = round(span.total_seconds())
    rounded = seconds if seconds < 60 else 60 * round(seconds / 60)
    return describe_duration(timedelta(seconds=rounded)) if rounded > 0 else ""


def _may_read(people: People, to: str, end: LooseEnd) -> bool:
    """What is private to somebody stays theirs. Others hear only that there is an alert."""
    return end.private_to is None or people.reader(to) in people.ids_of(end.private_to)


def _quoted(people: People, to: str, ends: Sequence[LooseEnd]) -> Iterator[str]:
    if not _may_read(people, to, ends[0]):
        yield aside(f"What it says is private to {people.name(ends[0].private_to)}")
        return
    yield from map(closed, dict.fromkeys(end.words for end in ends[:MAX_QUOTED] if end.words))
    if len(ends) > MAX_QUOTED:
        yield aside(f"And {counted(len(ends) - MAX_QUOTED, 'more item')}")


def _way_to(session: Session, people: People, to: str, ends: Sequence[LooseEnd]) -> str:
    end = ends[-1]
    if not _may_read(people, to, end):
        return ""
    post = session.get(Message, end.message_id) if end.message_id else None
    if post and post.folded_into:
        post = session.get(Message, post.folded_into)
    if url := url_of(end, post):
        return link("Open the alert", url)
    return aside("The alert's own post has not been delivered") if post and post.status != "sent" else ""


def _may_decide(people: People, to: str, approval: Approval, end: LooseEnd) -> bool:
    """Only where an approver alone reads: a card shows what it runs."""
    reader = people.reader(to)
    if reader is None or not people.is_approver(reader):
        return False
    named = {each for each in (approval.person, approval.private_to) if each}
    return named <= people.ids_of(reader) and (approval.private_to is not None or _may_read(people, to, end))


def _choices(approval: Approval) -> list[Button]:
    return [button for button in cards.own_buttons(approval) if button.action != "edit"]


def _may_offer(message: Message, approval: Approval) -> bool:
    """Once somebody may be reading it, no other proposal takes the place of the one that they see."""
    value = _choices(approval)[0].value
    shown = any(each["action"] == "approve" and each["value"] == value for each in message.buttons)
    return shown or not (message.status == "sent" or message.claimed or message.in_doubt)


def _card(session: Session, end: LooseEnd, approval: Approval, *, offered: bool) -> str:
    title = f"**{literal(approval.title.strip())}**"
    if offered:
        shown = code_block(approval.shown) if approval.shown else ""
        return "\n\n".join(filter(None, [f"Approval {approval.id} waits for a decision: {title}", shown]))
    if approval.status != "pending":
        return f"{title}\n{card_text.fate_of_card(approval)}"
    post = session.get(Message, approval.message_id)
    return f"{title}\n{link('Read and decide it on its latest card', url_of(end, post))}."
