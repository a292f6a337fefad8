"""Where a `listen` trigger tells of what it raises: its roll-up, a maker's DM, and the thread itself."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from sqlmodel import Session

from bot.listening import nudges
from bot.listening.words import mentioned
from bot.loose_ends import telling
from bot.people.audience import Audience
from bot.runs.job import Job
from bot.store.tables import HeardMessage, LooseEnd, LooseEndKind, Run, Sifted
from bot.triggers.posts import ASKED_FOR, Posts
from bot.units import counted

if TYPE_CHECKING:
    from bot.triggers.listen import ListenSpec

_NUDGES: dict[str, str] = {
    LooseEndKind.QUESTION: "This question still seems to be open.",
    LooseEndKind.PROMISE: "The time that was promised here has come.",
}


class ListenPosts:
    def __init__(self, job: Job, spec: "ListenSpec", posts: Posts) -> None:
        self._job, self._spec, self._posts, self._people = job, spec, posts, job.services.people
        self._in_dm: set[tuple[str, str]] = set()  # each maker of a promise, with a channel that they still read

    def quiet_until(self, row: Sifted) -> datetime | None:
        """The end of its reader's quiet hours. A post that was held through them might be out of date by then."""
        quiet, now = self._job.shared.attention.quiet_hours, self._job.now
        if quiet is None or self._spec.urgent or self._job.run.woke_by in ASKED_FOR:
            return None
        reader = self._maker(row) or (self._posts.reader if self._spec.speak == "rollUp" else None)
        hours = quiet.hours(self._people.zone(reader)) if reader else None
        return hours.next_close(now) if hours and hours.start != hours.end and hours.contains(now) else None

    def prepare(self, row: Sifted, message: HeardMessage) -> None:
        """Ask Slack what `tell` will need to know, outside a transaction."""
        for person in filter(None, (row.author, *mentioned(message.text)[:5])):
            self._people.learn(person)
        if (maker := self._maker(row)) and Audience(self._people, maker).sees(row.channel):
            self._in_dm.add((maker, row.channel))

    def tell(self, session: Session, run: Run, raised: Sequence[tuple[Sifted, LooseEnd]]) -> bool:
        """False if all of them are left to a digest."""
        stops, services = nudges.stops(session), self._job.services
        options = self._posts.options(session, run)
        why = options.pop("extra_buttons")[:1]  # each line has a Snooze of its own
        unasked = {"run": run, "unasked": run.woke_by not in ASKED_FOR, "urgent": self._spec.urgent}
        roll_up, dms, nudged = list[LooseEnd](), defaultdict[str, list[LooseEnd]](list), False
        for row, end in raised:
            may_nudge, maker = not any(stop.covers(row) for stop in stops), self._maker(row)
            if may_nudge and maker and (maker, row.channel) in self._in_dm:
                dms[maker].append(end)
                continue
            if may_nudge and self._spec.nudge:
                place = {"to": row.channel, "thread_ts": row.thread_ts or row.ts}
                telling.tell(session, services, [end], _NUDGES[end.kind], run=run, **place)
                nudged = True
            if self._spec.speak == "rollUp":
                roll_up.append(end)
        for maker, ends in dms.items():
            heading = f"**The time has come for {counted(len(ends), 'promise')} of yours**"
            telling.tell(session, services, ends, heading, to=maker, private_to=maker, footer=run.trigger, **unasked)
        if roll_up:
            telling.tell(session, services, roll_up, telling.still_open(roll_up), buttons=why, **options | unasked)
        return bool(roll_up or dms or nudged)

    def _maker(self, row: Sifted) -> str | None:
        """Of a promise, if they use Ambient."""
        return row.author if row.kind == LooseEndKind.PROMISE and self._people.is_user(row.author or "") else None
