"""One run of a goal: a free look at its measure and, if a round is due or under way, one phase of that round."""

from collections.abc import Sequence
from datetime import date

from sqlmodel import Session, select

from bot.agent.ask import Answer, Ask
from bot.agent.data import clip
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.think import has_progress
from bot.config.expressions import Expression
from bot.config.secrets import scrub
from bot.config.triggers import GoalSpec
from bot.delivery.text import literal
from bot.goals import lifecycle, thread
from bot.goals.measure import Measured, evidence, measure
from bot.goals.prompts import CRITIC, PROMPTS, plan_schema, read_plan
from bot.goals.rounds import MAX_DEBATERS, GoalPhase, Pursuit, Round
from bot.money import micros
from bot.runs.job import Job
from bot.runs.work import Brief, Gate, Stop, posted
from bot.store.tables import Goal, Json, Outcome, Phase, Run, Trigger
from bot.triggers.base import TriggerWork
from bot.triggers.looks import Looks
from bot.triggers.news_work import Reply, aside
from bot.triggers.scheduling import add_trigger_run, needs_model

MAX_KEPT_BYTES = 2_000  # of one answer or reply, since later phases pay to read it


class GoalWork(TriggerWork[GoalSpec]):
    def __init__(self, job: Job, trigger: Trigger, spec: GoalSpec) -> None:
        super().__init__(job, trigger, spec)
        with job.services.db.read() as session:
            self.goal = session.get_one(Goal, spec.goal)  # as it was when the turn began
            self.replies = thread.replies(session, self.goal, trigger)
        # Its progress may reach any digest, so a shared goal sees nothing private even when it posts to a DM.
        self.looks = Looks(job, trigger, self.zone, self.goal.private_to)
        self.lead = self.goal.agent or DEFAULT_AGENT
        agents = job.shared.agents
        self.team = [slug for slug in agents[self.lead].team if slug != self.lead] if self.lead in agents else []

    def gates(self) -> Sequence[Gate]:
        return self.active, *super().gates(), self.alone

    def active(self) -> Stop | None:
        return None if self.goal.status == "active" else Stop(Outcome.SKIPPED, f"its goal is {self.goal.status}")

    def alone(self) -> Stop | None:
        """A run that waits for a card frees its lane, but its step is not for another run to do."""
        others = select(Run).where(Run.lane == self.trigger.lane, Run.phase == Phase.WAITING, Run.id != self.job.run.id)
        with self.job.services.db.read() as session:
            busy = next((run for run in session.exec(others) if has_progress(run.state)), None)
        overdue = self.goal.deadline is not None and self.goal.deadline <= self.job.now
        return Stop(Outcome.SKIPPED, f"its round is held up: {busy.reason}") if busy and not overdue else None

    def gather(self) -> Brief:
        goal, pursuit, today = self.goal, Pursuit.of(self.goal), self.job.now.astimezone(self.zone).date()
        measured = self._measure()
        data: Json = {"measured": measured.model_dump(), "today": today.isoformat()}
        if measured.met or (goal.deadline and goal.deadline <= self.job.now):
            return self.brief(None, data | {"ends": "achieved" if measured.met else "missed"})
        if pursuit.round is None and (why := self._why(pursuit, measured, today)):
            pursuit.round = Round(why=why)
        if pursuit.round is None:
            return self.brief(None, data)
        pursuit.round.asked += self.texts
        if pursuit.round.phase is GoalPhase.EXECUTE:  # the day may have gone back, with the clock or the zone
            pursuit.go_on(today)
        self.job.record["goal"] = {"id": goal.id, "phase": pursuit.round.phase, "why": pursuit.round.why}
        speaker = self._speaker(pursuit, pursuit.round, today)
        ask = self._ask(pursuit, pursuit.round, speaker, measured, today) if needs_model(self.spec) else None
        return self.brief(ask, data | {"round": pursuit.round.model_dump(mode="json"), "speaker": speaker})

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        goal, now = session.get_one(Goal, self.goal.id), self.job.now
        lifecycle.lock(session, goal)
        self.finished(session, brief, used_notes=isinstance(answer, Answer))
        measured = Measured.model_validate(brief.data["measured"])
        if measured.words != goal.reading:
            goal.reading = measured.words
            lifecycle.note(goal, now, "measured", measured.words, value=measured.value)
        if "ends" in brief.data:
            return self._end(session, run, goal, brief.data["ends"])
        if "round" not in brief.data:
            still = "its measure has not moved" if goal.measure else "nobody has written in its thread"
            return Stop(Outcome.QUIET, f"{still}, and no step is due")
        if not isinstance(answer, Answer):
            return self._without_model(session, run, goal, measured, answer.reason if answer else "its budget is 0")
        return self._end_phase(session, run, goal, brief, answer)

    def stopped(self, session: Session, run: Run, stop: Stop) -> None:
        super().stopped(session, run, stop)
        goal = session.get_one(Goal, self.goal.id)
        if trigger := lifecycle.lock(session, goal):
            lifecycle.look_at_deadline(goal, trigger, self.job.now)
        if stop.outcome != Outcome.WAITING:
            lifecycle.abandon(goal, run, self.job.now, self.zone)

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
        earlier = [f"{each['at'][:10]}: {each['text']}" for each in goal.history if each["event"] == "measured"]
        context = {
            "goal": goal.title,
            "measure": goal.measure,
            "now": measured.words,
            "readings": earlier[-5:],
            "deadline": goal.deadline and goal.deadline.astimezone(self.zone).isoformat(" ", "minutes"),
            "background": pursuit.background,
            "thread": [f"{people.name(each.person)}: {clip(each.text, MAX_KEPT_BYTES)}" for each in self.replies],
            "last_note": goal.progress,
            "steps": [step.model_dump(mode="json") for step in pursuit.steps],
            "agents": {slug: agents[slug].description for slug in (self.lead, *self.team) if slug in agents},
            "woken_because": round.why,
            "assessment": round.assessment,
            "objections": round.objections if round.phase is GoalPhase.PLAN else None,
        }
        return {key: value for key, value in context.items() if value}

    def _end_phase(self, session: Session, run: Run, goal: Goal, brief: Brief, answer: Answer) -> Stop:
        pursuit, speaker, today = Pursuit.of(goal), brief.data["speaker"], date.fromisoformat(brief.data["today"])
        round = pursuit.round = Round.model_validate(brief.data["round"])
        phase = round.phase
        text = clip("\n\n".join(filter(None, [answer.text, aside(answer.caveat)])), MAX_KEPT_BYTES)
        if phase is GoalPhase.ASSESS:
            round.assessment, round.phase = text, GoalPhase.DEBATE
        elif phase is GoalPhase.DEBATE:
            round.objections[speaker] = text
            round.phase = GoalPhase.DEBATE if self._yet_to_object(round) else GoalPhase.PLAN
        elif phase is GoalPhase.PLAN:
            pursuit.replan(read_plan(answer.text, [self.lead, *self.team], today))
            pending = [step for step in pursuit.steps if step.status == "pending"]
            text = (
                "\n".join(f"- {step.due}, {literal(f'{step.agent}: {step.task}')}" for step in pending) or "No steps."
            )
            pursuit.go_on(today)
        elif phase is GoalPhase.EXECUTE:
            if step := pursuit.due(today):
                step.status, step.result = "reported", text
            round.executed += 1
            pursuit.go_on(today)
        else:
            goal.progress, pursuit.round, pursuit.reviewed = text, None, brief.data["measured"]["mark"]
        pursuit.store(goal)
        lifecycle.note(goal, self.job.now, phase, text, by=speaker)
        spoke = self._introduce(session, run, goal)
        if pursuit.round is None:
            self._post(session, run, goal, "\n\n".join(filter(None, [text, aside(goal.reading)])))
            return posted(f"review: its round began because {round.why}")
        self._queue_next(session)
        return Stop(Outcome.POSTED if spoke else Outcome.QUIET, f"{phase} by {speaker}; {round.phase} is next")

    def _without_model(self, session: Session, run: Run, goal: Goal, measured: Measured, why: str) -> Stop:
        """The measure is still followed. The round waits for a model."""
        spoke = self._introduce(session, run, goal)
        if goal.measure and not spoke and measured.words != self.goal.reading:
            self._post(session, run, goal, f"{literal(measured.words)}\n\n{aside(f'Written without a model: {why}')}")
            spoke = True
        return Stop(Outcome.POSTED if spoke else Outcome.QUIET, f"only its measure was read: {why}")

    def _end(self, session: Session, run: Run, goal: Goal, status: str) -> Stop:
        lifecycle.set_status(session, self.job.now, goal, self.row(session), status, self.zone, sparing=run)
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
