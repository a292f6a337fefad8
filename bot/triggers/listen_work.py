"""A run of a `listen` trigger: have the model judge what its look has left, read Slack again, and raise."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sqlmodel import Session

from bot.agent import availability
from bot.agent.ask import Answer, Ask
from bot.agent.persona import NO_AGENT
from bot.listening import fresh, heard, judging, raising, siftings
from bot.listening.sifter import Sifter, Terms
from bot.listening.verdict import Outcome as Judged
from bot.listening.verdict import Verdict
from bot.loose_ends.telling import in_words
from bot.runs.job import Job
from bot.runs.record import Heard
from bot.runs.stop import Fault, Stop, posted
from bot.runs.work import Reply
from bot.sources.errors import SourceError
from bot.store.tables import Fate, HeardMessage, LooseEnd, Outcome, Run, Sifted, Trigger
from bot.triggers.base import TriggerWork
from bot.triggers.listen_channels import Channels
from bot.triggers.listen_look import ListenLook
from bot.triggers.listen_plan import ListenPlan, Place, is_due
from bot.triggers.listen_posts import ListenPosts
from bot.triggers.listen_retries import Retries
from bot.triggers.listen_state import ListenState
from bot.units import counted

if TYPE_CHECKING:
    from bot.triggers.listen import ListenSpec

MOST_RAISED = 40  # in one look, as each may take a request to Slack
NOTHING_DUE = "no question or promise is due"
RAISED_BEFORE = Verdict(Judged.NOT_ONE, "it had been raised already")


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
        self._count = self.job.record.heard = Heard()
        look = ListenLook(self.job, self._terms, self.looks.at, self._tells, self._count)
        choice, sifter = look.choose(self._channels, by_hand=self._by_hand), look.sifter
        plan = self.plan(
            self._ask(choice.batch) if choice.batch else None,
            state=look.state,
            rows=list(sifter.rows.values()),
            closed=sifter.closed,
            keeps_failures=True,
            **choice._asdict(),
        )
        plan.retry_until = None  # a later look asks again, with what has been said by then
        if not choice.batch:
            self._look_again(sifter, plan)
        return plan

    def check(self, plan: ListenPlan, ask: Ask, answer: Answer) -> Answer:
        """None of the model's words reach people. What it leaves open is read again, since it took its time."""
        self._look_again(self._judged(plan, answer, Heard()), plan)
        return answer

    def finish(self, session: Session, run: Run, plan: ListenPlan, answer: Reply) -> Stop:
        if self._fresh or plan.closed or plan.batch:
            self.row(session)  # first, as a poll has locked it already
            heard.lock(session)  # so that nothing is heard between the last glance and the post
        sifter, state = self._judged(plan, answer, self._count), plan.state.model_copy(deep=True)
        retries = Retries(self.trigger, self.spec.every, self.job.now, self._count)
        failure = retries.put_off(session, plan, answer, sifter, state.pace) if answer else None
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
        rows = [row for row in rows if row.fate == Fate.PENDING and is_due(row, job.now)][:MOST_RAISED]
        if not rows:
            return
        with job.services.db.read() as session:
            messages = [each for row in rows if (each := session.get(HeardMessage, (row.channel, row.ts)))]
        try:
            messages = messages if job.dry else fresh.look_again(job.services, messages)
        except SourceError as error:
            self._slack_trouble = error
            self._count.note_waiting("for Slack to answer", len(rows))
            return
        for message in messages:
            self._tells.prepare(sifter.rows[message.channel, message.ts], message)
        self._fresh = [(row.channel, row.ts) for row in rows]

    def _raise(self, session: Session, sifter: Sifter) -> list[tuple[Sifted, LooseEnd]]:
        """Those that are still open by all that is stored now. New words leave one to the next look."""
        rows, raised = [sifter.rows[place] for place in self._fresh], []
        sifter.read(session, rows)
        for row in sorted(rows, key=lambda row: row.written_at):
            if not (found := sifter.by_rules(row)):
                continue
            if sifter.is_edited(row, found):
                sifter.sift(found.message, row, row.written_at)
                self._count.note_waiting("to be looked at again, after an edit", 1)
            elif sifter.needs_verdict(row, found):
                self._count.note_waiting("to be looked at again, as more has been said", 1)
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
        is_behind = any(is_due(row, now) for row in rows)
        again_at = (plan.again_at if not plan.ready else None) or now
        times = again_at if is_behind else None, siftings.next_due(session, self.trigger.id, now)
        state.next_at = min(filter(None, times), default=None)
        state.store(session, self.trigger.id)

    def _summary(self, raised: Sequence[LooseEnd], spoke: bool) -> str:
        count = self._count
        amounts = {"the rules settled": count.by_rules, "the model settled": count.by_model}
        parts = [f"it raised {in_words(raised)}{'' if spoke else ' for a digest'}"] * bool(raised)
        parts += [f"{who} {sum(counts.values()):,}" for who, counts in amounts.items() if counts]
        parts += [f"{many:,} {'waits' if many == 1 else 'wait'} {why}" for why, many in count.waiting.items()]
        left_out = [f"{counted(len(count.left_out), 'channel')} left out"] * bool(count.left_out)
        return "; ".join([*(parts or [NOTHING_DUE]), *left_out])
