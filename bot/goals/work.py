"""One run of a goal: a free look at its measure and, if a round is due or under way, one phase of that round."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, ClassVar, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import model_validator
from sqlmodel import Session, select

from bot.agent.ask import OF_NO_USE, Answer, Ask, Cause, NoAnswer
from bot.agent.check.answer import checked_words
from bot.agent.data import clip
from bot.agent.memory import DEFAULT_AGENT
from bot.approvals import cards
from bot.config.expressions import Expression
from bot.config.fields import Interval
from bot.config.secrets import scrub
from bot.config.triggers import CronText
from bot.delivery.text import aside, literal
from bot.goals import lifecycle, outcomes, thread
from bot.goals.measure import Measured, evidence, measure
from bot.goals.prompts import CRITIC, PROMPTS, plan_schema, read_plan
from bot.goals.rounds import MAX_DEBATERS, MAX_RUNS, GoalPhase, Pursuit, Round, Setback, SetbackCause, Step, StepOutcome
from bot.money import micros
from bot.runs.job import Job
from bot.runs.record import Record
from bot.runs.state import State
from bot.runs.stop import Fault, Stop, failed, posted
from bot.runs.work import Ending, Gate, Reply, Work
from bot.schedule import Cron, Every, Schedule
from bot.store.tables import Goal, Json, Outcome, Phase, Run, RunKind, Trigger
from bot.triggers import health
from bot.triggers.base import TriggerPlan, TriggerWork
from bot.triggers.scheduling import add_trigger_run
from bot.triggers.spec import TriggerType

MAX_KEPT_BYTES = 2_000  # of one answer or reply, since later phases pay to read it
WHILE_PAUSED = timedelta(minutes=1)  # between checks of whether everything is still paused

_SETBACKS: dict[Fault, SetbackCause] = {Fault.SOURCE: "measure", Fault.MODEL: "model", Fault.ACCOUNT: "model"}
_LACKS: dict[Cause, SetbackCause] = {Cause.NO_MODEL: "key", Cause.CAP: "failure"}


class GoalSpec(TriggerType):
    """The cadence of a goal. The product stores these; files cannot hold them."""

    run_kind: ClassVar[RunKind] = RunKind.GOAL
    most_runs_a_look: ClassVar[int] = MAX_RUNS  # a look may start a round

    type: Literal["goal"] = "goal"
    goal: int
    every: Interval = timedelta(days=1)
    schedule: CronText | None = None

    @model_validator(mode="after")
    def _one_cadence(self) -> Self:
        self._at_most_one("every", "schedule")
        return self

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        return Cron(self.schedule, self.zone(user_zone)) if self.schedule else Every(self.every)

    @property
    def is_polled(self) -> bool:
        return False

    def work(self, job: Job, trigger: Trigger) -> Work[Any]:
        return GoalWork(job, trigger, self)


class GoalPlan(TriggerPlan):
    measured: Measured
    today: date
    ends: str | None = None  # achieved or missed
    round: Round | None = None
    speaker: str = ""


class GoalWork(TriggerWork[GoalSpec, GoalPlan]):
    plan_type = GoalPlan

    def __init__(self, job: Job, trigger: Trigger, spec: GoalSpec) -> None:
        super().__init__(job, trigger, spec)
        with job.services.db.read() as session:
            self.goal = session.get_one(Goal, spec.goal)  # as it was when the turn began
            self.replies = thread.replies(session, self.goal, trigger)
        # Its progress may reach any digest, so a shared goal sees nothing private even when it posts to a DM.
        job.audience = replace(job.audience, reader=self.goal.private_to, asker=self.goal.person or job.audience.asker)
        # As in the file, the owner has named both the source and the place.
        if self.goal.measure and (self.goal.vision or job.services.people.is_owner(self.goal.person or "")):
            job.audience = replace(job.audience, own_sources=Expression(self.goal.measure).sources)
        self.lead = self.goal.agent or DEFAULT_AGENT
        agents = job.shared.agents
        self.team = [slug for slug in agents[self.lead].team if slug != self.lead] if self.lead in agents else []

    def gates(self) -> Sequence[Gate]:
        return self.active, *super().gates(), self.alone

    def active(self) -> Stop | None:
        return None if self.goal.status == "active" else Stop(Outcome.SKIPPED, f"its goal is {self.goal.status}")

    def paused(self) -> Stop | None:
        """A round outlasts a pause of everything, or it would stand still until its next look."""
        job, stop = self.job, super().paused()
        if stop and job.run.woke_by in ("round", lifecycle.CARRY_ON) and not job.consumed:
            with job.services.db.read() as session:
                if health.all_off(session, job.services.settings):
                    return Stop(Outcome.WAITING, stop.reason, job.now + WHILE_PAUSED)
        return stop

    def alone(self) -> Stop | None:
        """A run that waits for a card frees its lane, but its step is not for another run to do."""
        others = select(Run).where(Run.lane == self.trigger.lane, Run.phase == Phase.WAITING, Run.id != self.job.run.id)
        with self.job.services.db.read() as session:
            busy = next((run for run in session.exec(others) if State.of(run).progress), None)
        overdue = self.goal.deadline is not None and self.goal.deadline <= self.job.now
        return Stop(Outcome.SKIPPED, f"its round is held up: {busy.reason}") if busy and not overdue else None

    def gather(self) -> GoalPlan:
        goal, pursuit, today = self.goal, Pursuit.of(self.goal), self.job.now.astimezone(self.zone).date()
        with self.job.services.db.read() as session:
            outcomes.catch_up(session, pursuit.steps)
        measured = self._measure()
        if measured.met or (goal.deadline and goal.deadline <= self.job.now):
            return self.plan(None, measured=measured, today=today, ends="achieved" if measured.met else "missed")
        if pursuit.round is None and (why := self._why(pursuit, measured, today)):
            pursuit.round = Round(why=why)
        if pursuit.round is None:
            return self.plan(None, measured=measured, today=today)
        pursuit.round.asked += self.texts
        if pursuit.round.phase is GoalPhase.EXECUTE:  # the day may have gone back, with the clock or the zone
            pursuit.go_on(today)
        speaker = self._speaker(pursuit, pursuit.round, today)
        ask = self._ask(pursuit, pursuit.round, speaker, measured, today) if self.spec.needs_model else None
        return self.plan(ask, measured=measured, today=today, round=pursuit.round, speaker=speaker)

    def finish(self, session: Session, run: Run, plan: GoalPlan, answer: Reply) -> Stop:
        goal, now = session.get_one(Goal, self.goal.id), self.job.now
        lifecycle.lock(session, goal)
        self.mark_read(session, plan, used_notes=isinstance(answer, Answer))
        measured = plan.measured
        if measured.words != goal.reading:
            goal.reading = measured.words
            lifecycle.note(goal, now, "measured", measured.words, value=measured.value)
        if plan.ends == "missed" and goal.deadline != self.goal.deadline:
            return Stop(Outcome.QUIET, "its deadline was moved while it looked")
        if plan.ends:
            return self._end(session, run, goal, plan.ends)
        if plan.round is None:
            still = "its measure has not moved" if goal.measure else "nobody has written in its thread"
            return Stop(Outcome.QUIET, f"{still}, and no step is due")
        if isinstance(answer, NoAnswer) and answer.cause in OF_NO_USE and not self.job.consumed:
            return failed(answer)
        if isinstance(answer, NoAnswer):
            self._set_back(session, goal, answer)
        if not isinstance(answer, Answer):
            return self._without_model(session, run, goal, measured, answer.reason if answer else "its budget is 0")
        return self._end_phase(session, run, goal, plan, plan.round, answer)

    @classmethod
    def ended(cls, ending: Ending) -> None:
        super().ended(ending)
        session, run, progress = ending.session, ending.run, ending.state.progress
        goal = session.exec(select(Goal).where(Goal.trigger_id == run.trigger_id)).one()
        if trigger := lifecycle.lock(session, goal):
            lifecycle.look_at_deadline(goal, trigger, ending.now)
        pursuit, today = Pursuit.of(goal), ending.now.astimezone(ending.services.people.zone(goal.private_to)).date()
        outcomes.catch_up(session, pursuit.steps)
        if progress and (step := pursuit.under_way(today)):
            deeds = outcomes.deeds_of(session, goal, run, progress)
            if progress.acted or cards.any_approved(session, run):  # beginning it again would act again
                outcomes.record(step, deeds, "interrupted")
                pursuit.interrupt(today)
            else:
                outcomes.record(step, deeds, "failed" if ending.stop.outcome == Outcome.FAILED else None)
        if ending.stop.outcome == Outcome.FAILED:
            pursuit.setback = Setback(cause=_SETBACKS.get(ending.stop.fault, "failure"), reason=ending.stop.reason)
        elif ending.stop.outcome in (Outcome.POSTED, Outcome.QUIET) and not Record.of(run).without_model:
            pursuit.setback = None
        pursuit.store(goal)

    def _measure(self) -> Measured:
        """With no measure, its thread is all that can move."""
        if self.goal.measure is None:
            heeded = [each.id for each in self.replies if self.job.services.people.is_user(each.person or "")]
            return Measured(mark=str(max(heeded, default="")))
        measured = measure(Expression(self.goal.measure), self.looks)
        return measured.model_copy(update={"words": scrub(measured.words, self.job.shared.secrets)})

    def _why(self, pursuit: Pursuit, measured: Measured, today: date) -> str | None:
        """Why a new round is worth its money, if it is."""
        if self.texts:
            return "a person asked for it"
        if not pursuit.planned:
            return "it has no plan for this aim yet"
        if measured.mark != pursuit.reviewed:
            return "its measure moved" if self.goal.measure else "somebody wrote in its thread"
        return "a step is due" if pursuit.due(today) else None

    def _speaker(self, pursuit: Pursuit, round: Round, today: date) -> str:
        if round.phase is GoalPhase.DEBATE:
            return next(iter(self._yet_to_object(round)), CRITIC)
        step = pursuit.due(today) if round.phase is GoalPhase.EXECUTE else None
        return step.agent if step and step.agent in self.team else self.lead

    def _yet_to_object(self, round: Round) -> list[str]:
        debaters = [slug for slug in self.team if not self._is_program(slug)][:MAX_DEBATERS] or [CRITIC]
        return [slug for slug in debaters if slug not in round.objections]

    def _is_program(self, slug: str) -> bool:
        """Each run of a command-line agent needs a ✅, so it is given steps, and never asked for an opinion."""
        return slug in self.job.shared.agents and self.job.shared.agents[slug].executor is not None

    def _ask(self, pursuit: Pursuit, round: Round, speaker: str, measured: Measured, today: date) -> Ask:
        goal, spec, phase = self.goal, self.spec, round.phase
        agent = speaker if speaker in self.team else self.lead
        step = pursuit.due(today) if phase is GoalPhase.EXECUTE else None
        added = [f"For this round, a person adds: {text}" for text in round.asked]
        return Ask(
            prompt="\n\n".join([PROMPTS[phase].format(task=step and step.task), *added]),
            findings=evidence(self.looks) if phase is GoalPhase.ASSESS else [],
            context=self._context(pursuit, round, measured),
            answer_schema=plan_schema([self.lead, *self.team]) if phase is GoalPhase.PLAN else None,
            agent=DEFAULT_AGENT if self._is_program(agent) and not step else agent,
            fast=phase is GoalPhase.DEBATE,
            tools=step is not None,
            budget=micros(spec.budget_usd),
            daily_budget=None if spec.daily_budget_usd is None else micros(spec.daily_budget_usd),
            reader=goal.private_to,
            about=[goal.person] if goal.person else [],
            to=thread.place_of(self.trigger),
            parent_id=goal.opener_id,
        )

    def _context(self, pursuit: Pursuit, round: Round, measured: Measured) -> Json:
        goal, agents, people = self.goal, self.job.shared.agents, self.job.services.people
        earlier = [f"{each['at'][:10]}: {each['text']}" for each in lifecycle.readings(goal)]
        context = {
            "goal": goal.title,
            "measure": goal.measure,
            "now": measured.words,
            "readings": earlier[-5:],
            "deadline": goal.deadline and goal.deadline.astimezone(self.zone).isoformat(" ", "minutes"),
            "background": pursuit.background,
            "thread": [f"{people.name(each.person)}: {clip(each.text, MAX_KEPT_BYTES)}" for each in self.replies],
            "last_note": goal.progress,
            "steps": [_for_the_model(step) for step in pursuit.steps],
            "agents": {slug: agents[slug].description for slug in (self.lead, *self.team) if slug in agents},
            "woken_because": round.why,
            "assessment": round.assessment,
            "objections": round.objections if round.phase is GoalPhase.PLAN else None,
        }
        return {key: value for key, value in context.items() if value}

    def _end_phase(self, session: Session, run: Run, goal: Goal, plan: GoalPlan, round: Round, answer: Answer) -> Stop:
        pursuit, speaker, today = Pursuit.of(goal), plan.speaker, plan.today
        pursuit.round, phase = round, round.phase
        text = clip("\n\n".join(filter(None, [answer.text, aside(answer.caveat)])), MAX_KEPT_BYTES)
        if phase is GoalPhase.ASSESS:
            round.assessment, round.phase = text, GoalPhase.DEBATE
        elif phase is GoalPhase.DEBATE:
            round.objections[speaker] = text
            round.phase = GoalPhase.DEBATE if self._yet_to_object(round) else GoalPhase.PLAN
        elif phase is GoalPhase.PLAN:
            steps = read_plan(answer.text, [self.lead, *self.team], today)
            for each in steps:
                each.task = checked_words(self.job, plan.ask, each.task)
            pursuit.replan(steps)
            pending = [step for step in pursuit.steps if step.status == "pending"]
            text = (
                "\n".join(f"- {step.due}, {literal(f'{step.agent}: {step.task}')}" for step in pending) or "No steps."
            )
            pursuit.go_on(today)
        elif phase is GoalPhase.EXECUTE:
            if step := pursuit.due(today):
                self._report(session, run, goal, step, answer, text)
                text += "" if step.outcome in ("done", "reported") else f"\n\n{aside(f'Outcome: {step.outcome}')}"
            round.executed += 1
            pursuit.go_on(today)
        else:
            goal.progress, pursuit.round, pursuit.reviewed = text, None, plan.measured.mark
        pursuit.store(goal)
        self.job.state.progress = None  # its step is over, and not to be taken for interrupted
        lifecycle.note(goal, self.job.now, phase, text, by=speaker)
        spoke = self._introduce(session, run, goal)
        if pursuit.round is None:
            self._post(session, run, goal, "\n\n".join(filter(None, [text, aside(goal.reading)])))
            return posted(f"review: its round began because {round.why}")
        self._queue_next(session)
        return Stop(Outcome.POSTED if spoke else Outcome.QUIET, f"{phase} by {speaker}; {round.phase} is next")

    def _report(self, session: Session, run: Run, goal: Goal, step: Step, answer: Answer, text: str) -> None:
        progress = self.job.progress
        step.status, step.result = "reported", text
        did: StepOutcome = "done" if progress.acted or progress.done else "reported"
        outcomes.record(
            step, outcomes.deeds_of(session, goal, run, progress), "unfinished" if answer.unfinished else did
        )

    def _set_back(self, session: Session, goal: Goal, refusal: NoAnswer) -> None:
        pursuit = Pursuit.of(goal)
        if refusal.cause is Cause.HALTED:  # nothing went wrong, so the round goes on as soon as it may
            pursuit.setback = None
            self._queue_next(session)
        else:
            pursuit.setback = Setback(cause=_LACKS.get(refusal.cause, "model"), reason=refusal.reason)
        pursuit.store(goal)

    def _without_model(self, session: Session, run: Run, goal: Goal, measured: Measured, why: str) -> Stop:
        """The measure is still followed. The round waits for a model."""
        spoke = self._introduce(session, run, goal)
        if goal.measure and not spoke and measured.words != self.goal.reading:
            self._post(session, run, goal, f"{literal(measured.words)}\n\n{aside(f'Written without a model: {why}')}")
            spoke = True
        return Stop(Outcome.POSTED if spoke else Outcome.QUIET, f"only its measure was read: {why}")

    def _end(self, session: Session, run: Run, goal: Goal, status: str) -> Stop:
        lifecycle.set_status(session, self.job.services, goal, self.row(session), status, sparing=run)
        head = "🎉 **Achieved:**" if status == "achieved" else "⌛ **The deadline has passed:**"
        self._post(
            session, run, goal, "\n\n".join(filter(None, [f"{head} {literal(goal.title)}", aside(goal.reading)]))
        )
        return posted("its measure is met" if status == "achieved" else "its deadline has passed")

    def _introduce(self, session: Session, run: Run, goal: Goal) -> bool:
        if thread.opener_of(session, goal):
            return False
        self._post(session, run, goal, thread.heading(goal, self.zone))
        return True

    def _post(self, session: Session, run: Run, goal: Goal, text: str) -> None:
        thread.post(session, self.job.now, goal, self.trigger, text, run, self.posts.options(session, run)["footer"])

    def _queue_next(self, session: Session) -> None:
        """Any run of the goal does whichever phase is next, so one in line is enough."""
        in_line = select(Run.id).where(Run.lane == self.trigger.lane, Run.phase == Phase.DUE)
        if session.exec(in_line).first() is None:
            add_trigger_run(session, self.job.now, self.trigger, "round")


def _for_the_model(step: Step) -> Json:
    return step.model_dump(mode="json", exclude={"deeds"}, exclude_none=True)
