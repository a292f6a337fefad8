"""The free part of a `listen` trigger's run: sift what is new, apply the rules, and choose what to take up."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from bot.listening import judging, second_thoughts, siftings
from bot.listening.sifter import Sifter, Terms
from bot.listening.suspects import Suspect, could_be_one
from bot.runs.job import Job
from bot.runs.record import Heard
from bot.store.tables import Fate, HeardMessage, LooseEndKind, Sifted
from bot.triggers.listen_channels import Channels
from bot.triggers.listen_plan import Place, is_due
from bot.triggers.listen_posts import ListenPosts
from bot.triggers.listen_state import ListenState

Open = tuple[Sifted, Suspect]


class Choice(NamedTuple):
    """As the fields of a `ListenPlan`."""

    ready: list[Place]
    batch: list[judging.Case]
    said: list[str]
    again_at: datetime | None


class ListenLook:
    """It stores nothing of what it finds."""

    def __init__(self, job: Job, terms: Terms, now: datetime, tells: ListenPosts, count: Heard) -> None:
        self._job, self._terms, self._now, self._tells, self._count = job, terms, now, tells, count
        self.sifter = Sifter(job.services.people, terms, now, count)
        with job.services.db.read() as session:
            self.state = ListenState.load(session, terms.trigger_id)

    def choose(self, channels: Channels, *, by_hand: bool) -> Choice:
        """Raises Failure if no channel can be heard."""
        kept_since = channels.admit(self._count)
        self._reconsider(self._sift(channels, kept_since))
        now, sifter = self._now, self.sifter
        unjudged, ready = list[Open](), list[Place]()
        for row, found in self._by_rules(kept_since):
            if sifter.needs_verdict(row, found):
                unjudged.append((row, found))
            elif is_due(row, now):
                ready.append((row.channel, row.ts))
        due = [row for row, _ in unjudged if is_due(row, now)]
        again_at = self._held_until(due, len(unjudged)) if due and not by_hand else None
        cases = (sifter.case(found) for _, found in unjudged[: judging.BATCH])
        speaks_first = ready and self.state.pace.failures  # they are not to wait for a request that may fail again
        batch = judging.batches(cases)[0] if due and again_at is None and not speaks_first else []
        if batch:
            self._count.note_waiting("for room in a later request", len(due) - len(batch))
        return Choice(ready, batch, [sifter.said(found) for _, found in unjudged[: len(batch)]], again_at)

    def _sift(self, channels: Channels, kept_since: dict[str, datetime]) -> list[HeardMessage]:
        """Take up what is due or new. Returns the messages that are new or edited."""
        services, sifter, state = self._job.services, self.sifter, self.state
        with services.db.read() as session:
            new = siftings.unsifted(session, self._terms.trigger_id, kept_since)
            soon = siftings.due(session, self._terms.trigger_id, kept_since, self._horizon())
        in_use = {each.channel for each, _ in new} | {row.channel for row in soon}
        state.unseen = channels.unseen(in_use | {*state.unseen}, self._count)
        new = [(message, before) for message, before in new if message.channel not in state.unseen]
        self._count.messages = len(new)
        state.pace.earn(len(new))
        for person in {message.person for message, _ in new if message.person and could_be_one(message)}:
            services.people.learn(person)  # "tomorrow" is in their zone
        for message, before in new:
            sifter.sift(message, before, kept_since[message.channel])
        for row in soon:
            if row.channel not in state.unseen:
                sifter.own(row)
        return [message for message, _ in new]

    def _horizon(self) -> datetime:
        """While requests are scarce, suspects that fall due by then ride along."""
        rides = self.state.pace.is_thrifty and self._terms.has_model
        return self._now + self._terms.after / 2 if rides else self._now

    def _reconsider(self, new: Sequence[HeardMessage]) -> None:
        """Take up the promises whose maker has written again."""
        sifter = self.sifter
        with self._job.services.db.read() as session:
            thoughts = second_thoughts.after(session, self._terms.trigger_id, new)
            pending = [sifter.own(row) for row in thoughts.pending]
            sifter.read(session, pending)
        for row in pending:
            sifter.bring_forward(row)
        for row in (*thoughts.for_rules, *thoughts.for_model):
            sifter.own(row).due_at = self._now
        for row in thoughts.for_model:
            sifter.own(row).judged_on = None

    def _by_rules(self, kept_since: dict[str, datetime]) -> list[Open]:
        """What the rules leave open, the longest due first."""
        sifter, now, horizon = self.sifter, self._now, self._horizon()
        rows = sorted((row for row in sifter.rows.values() if row.due_at and row.due_at <= horizon), key=_order)
        if not any(is_due(row, now) for row in rows):
            return []
        with self._job.services.db.read() as session:
            sifter.read(session, rows)
        left = []
        for row in rows:
            if (row.tries and not is_due(row, now)) or not (found := sifter.by_rules(row, kept_since[row.channel])):
                continue
            if row.fate == Fate.RAISED:
                if row.kind == LooseEndKind.PROMISE and row.judged_on is None and self._terms.has_model:
                    left.append((row, found))
                else:
                    row.due_at = None
            elif is_due(row, now) and (until := self._tells.quiet_until(row)):
                row.due_at = until
                self._count.note_waiting("for the end of quiet hours", 1)
            else:
                left.append((row, found))
        return left

    def _held_until(self, due: Sequence[Sifted], unjudged: int) -> datetime | None:
        """None if the model is to be asked now."""
        pace, now = self.state.pace, self._now
        if pace.not_before and now < pace.not_before:
            self._count.note_waiting(f"for the model: {pace.trouble}", len(due))
            return pace.not_before
        until = pace.waits_until(due[0].due_at or now, self._terms.after)
        if unjudged >= judging.BATCH or until <= now:
            return None
        self._count.note_waiting("for others to share a request with", len(due))
        return until


def _order(row: Sifted) -> tuple[datetime | None, str, str]:
    return row.due_at, row.channel, row.ts
