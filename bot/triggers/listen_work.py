"""A run of a `listen` trigger: sift what is new, apply the rules, judge one batch, look again, and raise."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from sqlmodel import Session

from bot.agent import availability
from bot.agent.ask import Answer, Ask, Cause, NoAnswer
from bot.agent.persona import NO_AGENT
from bot.delivery import notices
from bot.delivery.text import literal
from bot.listening import fresh, heard, judging, raising, second_thoughts, siftings
from bot.listening.sifter import MOST_TRIES, Sifter, Terms
from bot.listening.suspects import Suspect, could_be_one
from bot.listening.verdict import Outcome as Judged
from bot.listening.verdict import Verdict
from bot.runs.job import Job
from bot.runs.record import Heard
from bot.runs.stop import Fault, Stop, failed, posted
from bot.runs.work import Reply
from bot.sources.errors import SourceError
from bot.store.tables import Fate, HeardMessage, LooseEnd, LooseEndKind, Outcome, Run, Sifted, Trigger
from bot.triggers import health
from bot.triggers.base import TriggerPlan, TriggerWork
from bot.triggers.listen_channels import Channels
from bot.triggers.listen_posts import ListenPosts, in_words
from bot.triggers.listen_state import ListenState
from bot.units import counted

if TYPE_CHECKING:
    from bot.triggers.listen import ListenSpec

MOST_RAISED = 40  # in one look, as each may take a request to Slack
NOTHING_DUE = "no question or promise is due"
RAISED_BEFORE = Verdict(Judged.NOT_ONE, "it had been raised already")

Open = tuple[Sifted, Suspect]
Place = tuple[str, str]  # a channel and a `ts`


class ListenPlan(TriggerPlan):
    state: ListenState
    rows: list[Sifted]  # as the look has left them
    closed: list[tuple[Sifted, Verdict]]
    ready: list[Place]  # due, and in need of no verdict
    batch: list[judging.Case]
    said: list[str]  # for each of the batch, `Sifter.said`
    again_at: datetime | None  # for what is due, and is not taken up in this run

    @property
    def quiet(self) -> bool:
        return not (self.ready or self.batch)

    @property
    def channels(self) -> set[str]:
        """Those whose words it would show to the model, or to people."""
        return {channel for channel, _ in self.ready} | {case.channel for case in self.batch}


class ListenWork(TriggerWork["ListenSpec", ListenPlan]):
    plan_type = ListenPlan

    def __init__(self, job: Job, trigger: Trigger, spec: "ListenSpec") -> None:
        super().__init__(job, trigger, spec)
        self._tells, self._channels = ListenPosts(job, spec, self.posts), Channels(job, trigger, spec)
        self._count = job.record.heard = job.record.heard or Heard()
        self._fresh: list[Place] = []  # read again from Slack in this turn. No other is raised
        self._slack_trouble: SourceError | None = None

    @property
    def needs_news(self) -> bool:
        return True

    def gather(self) -> ListenPlan:
        job, now = self.job, self.looks.at
        self._count = job.record.heard = Heard()
        kept_since = self._channels.admit(self._count)
        with job.services.db.read() as session:
            state = ListenState.load(session, self.trigger.id)
            new = siftings.unsifted(session, self.trigger.id, kept_since)
            soon = siftings.due(session, self.trigger.id, kept_since, self._horizon(state))
        in_use = {each.channel for each, _ in new} | {row.channel for row in soon}
        state.unseen = self._channels.unseen(in_use | {*state.unseen}, self._count)
        new = [(message, before) for message, before in new if message.channel not in state.unseen]
        self._count.messages = len(new)
        state.pace.earn(len(new))

        sifter = Sifter(job.services.people, self._terms, now, self._count)
        for person in {message.person for message, _ in new if message.person and could_be_one(message)}:
            job.services.people.learn(person)  # "tomorrow" is in their zone
        for message, before in new:
            sifter.sift(message, before, kept_since[message.channel])
        for row in soon:
            if row.channel not in state.unseen:
                sifter.own(row)
        self._reconsider(sifter, [message for message, _ in new])
        return self._plan(sifter, state, self._by_rules(sifter, state, kept_since))

    def check(self, plan: ListenPlan, ask: Ask, answer: Answer) -> Answer:
        """None of the model's words reach people. What it leaves open is read again, since it took its time."""
        self._look_again(self._judged(plan, answer, Heard()), plan)
        return answer

    def finish(self, session: Session, run: Run, plan: ListenPlan, answer: Reply) -> Stop:
        if self._fresh or plan.closed or plan.batch:
            self.row(session)  # first, as a poll has locked it already
            heard.lock(session)  # so that nothing is heard between the last glance and the post
        sifter, state = self._judged(plan, answer, self._count), plan.state.model_copy(deep=True)
        failure = self._after_request(session, plan, answer, sifter, state) if answer else None
        raised = self._raise(session, sifter)
        for row, verdict in (*plan.closed, *sifter.closed):
            for end in raising.of_message(session, row.channel, row.ts):
                raising.close(session, self.job.services, end, verdict)
        spoke = bool(raised) and self._tells.tell(session, run, raised)
        state.told = self._channels.tell_owner(session, self._count, state.told)
        self._store(session, plan, list(sifter.rows.values()), state)
        self.mark_read(session, plan, used_notes=isinstance(answer, Answer))
        if self._slack_trouble and not failure:
            reason = f"it could not look again before speaking, so it waits: {self._slack_trouble}"
            failure = Stop(Outcome.FAILED, reason, fault=Fault.MODEL)  # which passes by itself, and never disables
        reason = self._summary([end for _, end in raised], spoke)
        return posted(reason) if spoke else failure or Stop(Outcome.QUIET, reason)

    def waits(self, session: Session, run: Run, stop: Stop) -> None:
        """It will look afresh, and need not sift again."""
        if isinstance(plan := self.job.plan, ListenPlan) and not self.job.has_progress:
            siftings.store(session, [row for row in plan.rows if all(row != closed for closed, _ in plan.closed)])

    @cached_property
    def _terms(self) -> Terms:
        spec = self.spec
        has_model = spec.needs_model and not availability.missing(self.job.services, self._model)
        return Terms(self.trigger.id, spec.kinds, spec.after, has_model)

    @property
    def _model(self) -> str:
        return availability.model_of(self.job.services.settings, self.job.shared, self.spec)

    def _horizon(self, state: ListenState) -> datetime:
        """While requests are scarce, suspects that fall due by then ride along."""
        rides = state.pace.is_thrifty and self._terms.has_model
        return self.looks.at + self.spec.after / 2 if rides else self.looks.at

    def _reconsider(self, sifter: Sifter, new: Sequence[HeardMessage]) -> None:
        """Take up the promises whose maker has written again."""
        with self.job.services.db.read() as session:
            thoughts = second_thoughts.after(session, self.trigger.id, new)
            pending = [sifter.own(row) for row in thoughts.pending]
            sifter.read(session, pending)
        for row in pending:
            sifter.bring_forward(row)
        for row in (*thoughts.for_rules, *thoughts.for_model):
            sifter.own(row).due_at = self.looks.at
        for row in thoughts.for_model:
            sifter.own(row).judged_on = None

    def _by_rules(self, sifter: Sifter, state: ListenState, kept_since: dict[str, datetime]) -> list[Open]:
        """What the rules leave open, the longest due first."""
        now, horizon = self.looks.at, self._horizon(state)
        rows = sorted((row for row in sifter.rows.values() if row.due_at and row.due_at <= horizon), key=_order)
        if not any(_is_due(row, now) for row in rows):
            return []
        with self.job.services.db.read() as session:
            sifter.read(session, rows)
        left = []
        for row in rows:
            if (row.tries and not _is_due(row, now)) or not (found := sifter.by_rules(row, kept_since[row.channel])):
                continue
            if row.fate == Fate.RAISED:
                if row.kind == LooseEndKind.PROMISE and row.judged_on is None and self._terms.has_model:
                    left.append((row, found))
                else:
                    row.due_at = None
            elif _is_due(row, now) and (until := self._tells.quiet_until(row)):
                row.due_at = until
                self._note_waiting("for the end of quiet hours", 1)
            else:
                left.append((row, found))
        return left

    def _plan(self, sifter: Sifter, state: ListenState, left: Sequence[Open]) -> ListenPlan:
        now = self.looks.at
        unjudged, ready = list[Open](), list[Place]()
        for row, found in left:
            if sifter.needs_verdict(row, found):
                unjudged.append((row, found))
            elif _is_due(row, now):
                ready.append((row.channel, row.ts))
        due = [row for row, _ in unjudged if _is_due(row, now)]
        again_at = self._held_until(state, due, len(unjudged)) if due else None
        cases = (sifter.case(found) for _, found in unjudged[: judging.BATCH])
        speaks_first = ready and state.pace.failures  # they are not to wait for a request that may fail again
        batch = judging.batches(cases)[0] if due and again_at is None and not speaks_first else []
        if batch:
            self._note_waiting("for room in a later request", len(due) - len(batch))
        plan = self.plan(
            self._ask(batch) if batch else None,
            state=state,
            rows=list(sifter.rows.values()),
            closed=sifter.closed,
            ready=ready,
            batch=batch,
            said=[sifter.said(found) for _, found in unjudged[: len(batch)]],
            again_at=again_at,
            keeps_failures=True,
        )
        plan.retry_until = None  # a later look asks again, with what has been said by then
        if not batch:
            self._look_again(sifter, plan)
        return plan

    def _held_until(self, state: ListenState, due: Sequence[Sifted], unjudged: int) -> datetime | None:
        """None if the model is to be asked now."""
        pace, now = state.pace, self.looks.at
        if self._by_hand:
            return None
        if pace.not_before and now < pace.not_before:
            self._note_waiting(f"for the model: {pace.trouble}", len(due))
            return pace.not_before
        until = pace.waits_until(due[0].due_at or now, self.spec.after)
        if unjudged >= judging.BATCH or until <= now:
            return None
        self._note_waiting("for others to share a request with", len(due))
        return until

    def _ask(self, batch: Sequence[judging.Case]) -> Ask:
        """The entry's own words are added to the instructions, so the form of the answer stays ours."""
        asked, own = judging.ask(batch), self.ask("", [])
        assert own is not None
        instructions = "\n\n".join(filter(None, (asked.instructions, own.prompt.strip(), own.instructions)))
        limits = own.model_dump(include={"budget", "daily_budget", "model", "to"})
        return asked.model_copy(update={**limits, "instructions": instructions, "agent": NO_AGENT})

    def _judged(self, plan: ListenPlan, answer: Reply, count: Heard) -> Sifter:
        """The plan's rows, with the model's verdicts."""
        rows = [row.model_copy() for row in plan.rows]
        sifter = Sifter(self.job.services.people, self._terms, self.job.now, count, rows)
        verdicts = judging.verdicts(answer, plan.batch) if isinstance(answer, Answer) else []
        for case, said, verdict in zip(plan.batch, plan.said, verdicts, strict=False):
            if verdict:
                sifter.judged(sifter.rows[case.channel, case.ts], verdict, said)
                count.judged += 1
        return sifter

    def _look_again(self, sifter: Sifter, plan: ListenPlan) -> None:
        """Read afresh from Slack all that is about to be raised."""
        job = self.job
        batch = (sifter.rows[case.channel, case.ts] for case in plan.batch)
        rows = [*(sifter.rows[place] for place in plan.ready), *(row for row in batch if row.judged_on)]
        rows = [row for row in rows if row.fate == Fate.PENDING and _is_due(row, job.now)][:MOST_RAISED]
        if not rows:
            return
        with job.services.db.read() as session:
            messages = [each for row in rows if (each := session.get(HeardMessage, (row.channel, row.ts)))]
        try:
            messages = messages if job.dry else fresh.look_again(job.services, messages)
        except SourceError as error:
            self._slack_trouble = error
            self._note_waiting("for Slack to answer", len(rows))
            return
        for message in messages:
            self._tells.prepare(sifter.rows[message.channel, message.ts], message)
        self._fresh = [(row.channel, row.ts) for row in rows]

    def _after_request(
        self, session: Session, plan: ListenPlan, answer: Answer | NoAnswer, sifter: Sifter, state: ListenState
    ) -> Stop | None:
        """Put off what got no verdict. Returns the failure, if the request was one."""
        now, every, rows = self.job.now, self.spec.every, [sifter.rows[each.channel, each.ts] for each in plan.batch]
        if (
            isinstance(answer, NoAnswer)
            and plan.on_budget == "plain"
            and (answer.cause is Cause.CAP or answer.too_dear)
        ):
            for row in rows:
                row.tries = MOST_TRIES if row.kind == LooseEndKind.QUESTION else row.tries
            state.pace.failed(now, every, answer.reason, None)
            self._note_waiting(f"for the model: {answer.reason}", len(rows))
            return None
        if isinstance(answer, Answer):
            verdicts = judging.verdicts(answer, plan.batch)[: answer.findings_sent]
            self._note_waiting("for room in a later request", len(rows) - len(verdicts))
            lacking = [row for row, verdict in zip(rows, verdicts, strict=False) if verdict is None]
            refusal = None if any(verdicts) else NoAnswer(Cause.UNUSABLE, "the model gave no verdict", by_model=True)
        else:
            lacking, refusal = rows if answer.by_model or answer.cause is Cause.REFUSED else [], answer
        for row in lacking:  # it was paid for, so each pause is four times the last
            row.tries += 1
            is_last = row.kind == LooseEndKind.QUESTION and row.tries >= MOST_TRIES
            row.due_at = max(row.due_at or now, now if is_last else now + every * 4 ** min(row.tries, 10) / 2)
        self._note_waiting("to be judged again, as the model gave no verdict", len(lacking))
        notice = f"unjudged:{self.trigger.id}"
        if refusal is None:
            state.pace.answered(now)
            notices.clear(session, notice)
            return None
        state.pace.failed(now, every, refusal.reason, refusal.retry_at)
        if state.pace.failures >= health.RED_AT and refusal.cause is not Cause.ACCOUNT:  # that has its own notice
            text = f"**{literal(self.trigger.name)}** cannot judge what it hears: {literal(refusal.reason)}"
            notices.tell(session, now, notice, f"{text}\n\nIts questions and promises wait, and I keep trying.")
        stop = failed(refusal)
        return replace(stop, fault=Fault.MODEL) if stop.fault is Fault.OTHER else stop  # disabled, it would go deaf

    def _raise(self, session: Session, sifter: Sifter) -> list[tuple[Sifted, LooseEnd]]:
        """Those that are still open by all that is stored now. New words leave one to the next look."""
        rows, raised = [sifter.rows[place] for place in self._fresh], []
        sifter.read(session, rows)
        for row in sorted(rows, key=lambda row: row.written_at):
            if not (found := sifter.by_rules(row)):
                continue
            if sifter.is_edited(row, found):
                sifter.sift(found.message, row, row.written_at)
                self._note_waiting("to be looked at again, after an edit", 1)
            elif sifter.needs_verdict(row, found):
                self._note_waiting("to be looked at again, as more has been said", 1)
            elif end := raising.raise_once(session, self.job.services, self.trigger, found, row.promised_for):
                row.fate, row.due_at = Fate.RAISED, None
                raised.append((row, end))
            else:
                sifter.settle(row, RAISED_BEFORE, Fate.RULE)
        self._count.raised = len(raised)
        return raised

    def _store(self, session: Session, plan: ListenPlan, rows: Sequence[Sifted], state: ListenState) -> None:
        now = self.job.now
        siftings.store(session, rows)
        is_behind = any(_is_due(row, now) for row in rows)
        again_at = (plan.again_at if not plan.ready else None) or now
        times = again_at if is_behind else None, siftings.next_due(session, self.trigger.id, now)
        state.next_at = min(filter(None, times), default=None)
        state.store(session, self.trigger.id)

    def _note_waiting(self, reason: str, count: int) -> None:
        if count > 0:
            self._count.waiting[reason] = self._count.waiting.get(reason, 0) + count

    def _summary(self, raised: Sequence[LooseEnd], spoke: bool) -> str:
        count = self._count
        amounts = {"the rules settled": count.by_rules, "the model settled": count.by_model}
        parts = [f"it raised {in_words([end.kind for end in raised])}{'' if spoke else ' for a digest'}"] * bool(raised)
        parts += [f"{who} {sum(counts.values()):,}" for who, counts in amounts.items() if counts]
        parts += [f"{many:,} {'waits' if many == 1 else 'wait'} {why}" for why, many in count.waiting.items()]
        left_out = [f"{counted(len(count.left_out), 'channel')} left out"] * bool(count.left_out)
        return "; ".join([*(parts or [NOTHING_DUE]), *left_out])


def _is_due(row: Sifted, now: datetime) -> bool:
    return row.due_at is not None and row.due_at <= now


def _order(row: Sifted) -> tuple[datetime | None, str, str]:
    return row.due_at, row.channel, row.ts
