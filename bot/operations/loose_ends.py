"""Listing the loose ends that a person may see, with what they can do about each."""

from collections.abc import Mapping
from datetime import datetime, tzinfo
from functools import cache

from sqlmodel import col

from bot.delivery.escalations import ACKNOWLEDGE, is_snoozed
from bot.delivery.outbox import Button
from bot.loose_ends.alert_posts import SNOOZE as SNOOZE_ALERT
from bot.loose_ends.buttons import DISMISS, DONE, SNOOZE, buttons
from bot.operations import alerts, closing
from bot.operations.access import MAX_ID, NotFound
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.press import press
from bot.operations.views import Time, View
from bot.operations.words import when
from bot.people.audience import Audience
from bot.people.directory import LOCAL
from bot.sources.loose_ends import NOT_ENDED, WITH_POST, Wording, escalated, is_shown, url_of
from bot.store.tables import LooseEnd, LooseEndKind, LooseEndStatus, Message, Trigger
from bot.triggers import access

MAX_CLOSED = 500  # the latest; all that are open are listed
WITHHELD, DELETED = "(private)", "(deleted)"
CHOICES = {ACKNOWLEDGE: "acknowledge", DONE: "done", SNOOZE: "snooze", SNOOZE_ALERT: "snooze", DISMISS: "dismiss"}


class LooseEndView(View):
    id: int
    kind: str
    status: str
    url: str | None  # None for an alert that is not in Slack
    title: str  # WITHHELD where the operator may know only that it exists
    trigger: str | None  # None for a reminder
    channel: str | None
    author: str | None
    waits_on: str | None
    yours: bool  # the viewer wrote it, is waited on, was told by an escalation, or asked to be reminded
    opened_at: Time
    reminds_at: Time | None
    snoozed_until: Time | None
    closed_by: str | None
    closed_at: Time | None
    buttons: list[Button]  # those that the viewer may press

    def details(self, now: datetime, zone: tzinfo) -> str:
        """Plain words that follow its title."""
        origin = [self.kind.capitalize(), self.author and f"of {self.author}", self.channel and f"in {self.channel}"]
        facts = [" ".join(filter(None, origin)), f"since {when(self.opened_at, now, zone)}"]
        if self.status == LooseEndStatus.ACKNOWLEDGED:
            facts.append(f"{self.closed_by or 'somebody'} has it")
        elif self.status != LooseEndStatus.OPEN:
            facts.append(f"{self.status} ({self.closed_by})" if self.closed_by else self.status)
        elif self.waits_on not in (None, self.author):
            facts.append(f"waits on {self.waits_on}")
        times = {"reminder at": self.reminds_at, "snoozed until": self.snoozed_until}
        return " · ".join([*facts, *(f"{what} {when(time, now, zone)}" for what, time in times.items() if time)])


def listed(ambient: Ambient, person: str = LOCAL, *, closed: bool = False) -> list[LooseEndView]:
    """Alerts that nobody has taken come first, then the viewer's own, then the oldest. `closed` ones follow."""
    with ambient.db.read() as session:
        standing = session.exec(WITH_POST.where(NOT_ENDED).order_by(col(LooseEnd.opened_at), col(LooseEnd.id))).all()
        latest = WITH_POST.where(~NOT_ENDED).order_by(col(LooseEnd.ended_at).desc()).limit(MAX_CLOSED)
        ended = session.exec(latest).all() if closed else ()
        lister = _Lister(ambient, person, escalated(session, (end for end, _ in standing)))
    first = sorted(filter(None, (lister.view(*each) for each in standing)), key=_urgency)
    return [*first, *filter(None, (lister.view(*each) for each in ended))]


def act(ambient: Ambient, actor: Actor, end_id: int, choice: str) -> str:
    """Press the button of one of the CHOICES, for a command or a program. Raises Refused."""
    with ambient.db.read() as session:
        found = session.exec(WITH_POST.where(LooseEnd.id == end_id)).first() if 0 < end_id <= MAX_ID else None
    view = found and _Lister(ambient, actor.id, {}).view(*found)
    if not view:
        raise NotFound(f"There is no loose end {end_id}.")
    for button in view.buttons:
        if CHOICES[button.action] == choice:
            return press(ambient, actor, button.action, button.value)
    if others := [CHOICES[button.action] for button in view.buttons]:
        raise Refused(f"The {view.kind} {end_id} takes only: {', '.join(others)}.")
    why = "not yours to close" if view.status == LooseEndStatus.OPEN else f"{view.status} already"
    raise Refused(f"The {view.kind} {end_id} is {why}.")


def _urgency(view: LooseEndView) -> tuple[bool, bool, bool]:
    calls = view.status == LooseEndStatus.OPEN and not (view.snoozed_until or view.reminds_at)
    return not calls, view.kind != LooseEndKind.ALERT, not view.yours


class _Lister:
    def __init__(self, ambient: Ambient, person: str, told: Mapping[int, list[str]]) -> None:
        people, viewer = ambient.people, ambient.people.canonical(person)
        self._ambient, self._person, self._told = ambient, person, told
        self._audience = Audience(people, viewer, viewer, asker=None if person == LOCAL else viewer)
        self._wording = Wording(self._audience, people.zone(viewer))
        self._may_snooze = cache(self._may_pause)

    def view(self, end: LooseEnd, post: Message | None) -> LooseEndView | None:
        """The operator sees that each exists, as they do of runs, and the words only of what the owner could read.

        Somebody who was told of an alert that they cannot read sees its trigger's name.
        """
        is_readable, wording, now = is_shown(self._audience, end, post), self._wording, self._ambient.now
        ids = self._ambient.people.ids_of(self._person)
        was_told = not ids.isdisjoint(map(self._ambient.people.reader, self._told.get(end.id, ())))
        if not (is_readable or was_told or self._person == LOCAL):
            return None
        holder = end.closed_by if end.kind == LooseEndKind.ALERT else end.waits_on
        return LooseEndView(
            id=end.id,
            kind=end.kind,
            status=end.status,
            url=url_of(end, post),
            title=(wording.title(end) or DELETED) if is_readable else (was_told and end.trigger) or WITHHELD,
            trigger=end.trigger,
            channel=wording.channel(end, post) if is_readable else None,
            author=wording.name(end.author) if is_readable else None,
            waits_on=wording.waits_on(end) if is_readable else None,
            yours=was_told or not ids.isdisjoint((holder, end.author, end.reminds)),
            opened_at=end.opened_at,
            reminds_at=end.due_at if end.reminds and not end.raised_at else None,
            snoozed_until=end.snoozed_until if end.snoozed_until and end.snoozed_until > now else None,
            closed_by=wording.name(end.closed_by) if is_readable or was_told else None,
            closed_at=end.closed_at,
            buttons=self._buttons(end) if end.status == LooseEndStatus.OPEN else [],
        )

    def _buttons(self, end: LooseEnd) -> list[Button]:
        if end.kind != LooseEndKind.ALERT:
            return buttons(end) if closing.may_close(self._ambient, self._person, end) else []
        offered = []
        if alerts.may_acknowledge(self._ambient, self._person, end):
            offered.append(Button(ACKNOWLEDGE, "Acknowledge", str(end.id), "primary"))
        if not is_snoozed(end, self._ambient.now) and self._may_snooze(end.trigger_id):
            offered.append(Button(SNOOZE_ALERT, "Snooze", str(end.id)))
        return offered

    def _may_pause(self, trigger_id: int | None) -> bool:
        with self._ambient.db.read() as session:
            trigger = session.get(Trigger, trigger_id)
        return trigger is not None and access.may_pause(self._ambient.services, trigger, self._person)
