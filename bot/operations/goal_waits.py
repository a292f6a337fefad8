"""What an active goal waits for."""

from collections.abc import Iterator
from typing import Literal

from sqlmodel import Session, col, select

from bot.agent import availability
from bot.config.triggers import TriggerSpec
from bot.goals import outcomes
from bot.goals.rounds import Pursuit
from bot.operations.access import spec_of
from bot.operations.ambient import Ambient
from bot.operations.views import Time, View
from bot.runs.state import State
from bot.runs.stop import WILL_RETRY
from bot.store.runs import UNFINISHED
from bot.store.tables import Approval, Goal, Outcome, Phase, Run, Trigger
from bot.triggers import health

_SETBACKS = {
    "model": "It waits for the model, as its last try got no usable answer",
    "measure": "It waits for its measure, as its last look failed",
    "failure": "It waits for another try, as its last one failed",
}


class GoalWait(View):
    cause: Literal["pause", "resume", "card", "action", "budget", "key", "model", "measure", "failure", "turn", "look"]
    text: str  # a plain sentence
    until: Time | None = None  # when it next tries, or its card expires
    approval: int | None = None


class ActiveGoal:
    """An active goal, with its unfinished runs."""

    def __init__(self, ambient: Ambient, session: Session, goal: Goal, trigger: Trigger) -> None:
        self._ambient, self._session, self._goal, self._trigger = ambient, session, goal, trigger
        self._pursuit, self._off = Pursuit.of(goal), health.all_off(session, ambient.settings)
        self._today = ambient.now.astimezone(ambient.people.zone(goal.private_to)).date()
        self._runs = session.exec(select(Run).where(Run.lane == trigger.lane, UNFINISHED).order_by(col(Run.id))).all()

    def waits(self) -> list[GoalWait]:
        """Never empty: a goal that nothing holds up waits for its next look."""
        switches, for_cards = list(self._switches()), list(self._cards())
        if switches or for_cards:
            return [*switches, *for_cards]
        return [self._held_run() or self._lack() or self._turn() or self._setback() or self._next_look()]

    def mark_step_under_way(self, pursuit: Pursuit) -> None:
        """Gives that step what has become of it so far, which is stored only when its run ends."""
        step = pursuit.under_way(self._today)
        for run in self._runs:
            if step and (progress := State.of(run).progress):
                outcomes.record(step, outcomes.deeds_of(self._session, self._goal, run, progress), "running")
                step.outcome = "waiting" if step.outcome == "waiting" else "running"

    def what_happens_now(self, *, was_achieved: bool = False) -> str:
        """For a goal that has just been told to look."""
        goal, pursuit = self._goal, self._pursuit
        if self._off:
            return f"It cannot carry on yet, because {self._off}. It will as soon as that ends."
        if goal.deadline and goal.deadline <= self._ambient.now:
            return "Its deadline has passed, so it is judged now, and ends."
        if was_achieved and goal.measure:
            return "It reads its measure now, and is achieved again if that holds."
        if held := next(self._cards(), None) or self._held_run() or self._lack():
            return held.text
        if pursuit.round:
            return f"Its round carries on now, at the {pursuit.round.phase} phase."
        if not pursuit.planned or pursuit.due(self._today):
            return f"It starts a round now, {'as a step is due' if pursuit.planned else 'to make a plan'}."
        return f"It looks now, for free, and starts a round only if {self._news}."

    @property
    def _news(self) -> str:
        return "its measure has moved" if self._goal.measure else "somebody has written in its thread"

    def _switches(self) -> Iterator[GoalWait]:
        trigger = self._trigger
        if self._off:
            yield GoalWait(cause="pause", text=f"It waits for everything to be resumed: {self._off}.")
        if trigger.paused_by or health.snoozed(trigger, self._ambient.now):
            why = f"paused by {trigger.paused_by}" if trigger.paused_by else "snoozed"
            until = None if trigger.paused_by else trigger.snoozed_until
            yield GoalWait(cause="resume", text=f"It waits to be resumed: its trigger was {why}.", until=until)
        elif trigger.disabled_at and trigger.next_fire_at is None:
            why = f"it failed {health.DISABLED_AT} times in a row: {trigger.last_error}"
            yield GoalWait(cause="resume", text=_sentence("It waits to be resumed", why))

    def _cards(self) -> Iterator[GoalWait]:
        for card in self._approvals():
            if card.status == "pending":
                text = _sentence("It waits for a decision on a card", outcomes.title_of(card, self._goal))
                yield GoalWait(cause="card", text=text, until=card.due_at, approval=card.id)

    def _approvals(self) -> list[Approval]:
        of_its_runs = select(Approval).where(col(Approval.run_id).in_([run.id for run in self._runs]))
        return list(self._session.exec(of_its_runs.order_by(col(Approval.id)))) if self._runs else []

    def _held_run(self) -> GoalWait | None:
        """A run that has had a turn, and waits for another."""
        now = self._ambient.now
        for run in self._runs:
            if run.phase == Phase.ACTIVE or not run.reason or (run.due_at and run.due_at <= now):
                continue
            if run.reason.endswith(WILL_RETRY):
                text = _sentence("It waits for the model", run.reason.removesuffix(WILL_RETRY))
                return GoalWait(cause="model", text=text, until=run.due_at)
            if run.due_at is None:
                return GoalWait(cause="action", text="It waits for the result of an approved action.")
            # Money that is only reserved keeps the lane, and an approved executor waits with its progress.
            if run.outcome == Outcome.DEFERRED or run.phase == Phase.DUE or State.of(run).progress:
                return GoalWait(cause="budget", text=_sentence("It waits for budget", run.reason), until=run.due_at)
        return None

    def _lack(self) -> GoalWait | None:
        """What it can do no round without, if it needs one. A failing measure comes before that."""
        pursuit, spec = self._pursuit, spec_of(self._ambient, self._trigger)
        cause = pursuit.setback.cause if pursuit.setback else None
        if cause == "measure":
            return None
        meanwhile = " Until then it only reads its measure." if self._goal.measure else ""
        if spec and not spec.needs_model:
            return GoalWait(cause="budget", text=f"It waits for budget: its budgetUsd is 0.{meanwhile}")
        needs_round = cause == "key" or pursuit.round or not pursuit.planned or pursuit.due(self._today)
        if needs_round and (reason := self._missing_key(spec)):
            return GoalWait(cause="key", text=f"It waits for a key: {reason}. Set it, and restart Ambient.{meanwhile}")
        return None

    def _missing_key(self, spec: TriggerSpec | None) -> str | None:
        """Its own model's, or the one that its last round lacked for a teammate or an objection, if it still does."""
        services, setback = self._ambient.services, self._pursuit.setback
        settings, shared = services.settings, services.catalog.shared(self._session)
        own = availability.model_of(settings, shared, spec) if spec else settings.model
        others = filter(None, [settings.model, settings.fast_model, *(each.model for each in shared.agents.values())])
        if setback and setback.reason in (availability.missing(services, each) for each in others):
            return setback.reason
        return availability.missing(services, own)

    def _turn(self) -> GoalWait | None:
        if not self._runs:
            return None
        what = f"Its {self._pursuit.round.phase} phase" if self._pursuit.round else "A look"
        running = any(run.phase == Phase.ACTIVE for run in self._runs)
        return GoalWait(cause="turn", text=f"{what} {'is under way' if running else 'is about to start'}.")

    def _setback(self) -> GoalWait | None:
        setback, trigger = self._pursuit.setback, self._trigger
        if setback and setback.cause in _SETBACKS:
            text = _sentence(_SETBACKS[setback.cause], setback.reason)
            return GoalWait(cause=setback.cause, text=text, until=trigger.next_fire_at)
        if trigger.failures:  # of an earlier release, which kept no cause
            text = _sentence(_SETBACKS["failure"], trigger.last_error or "")
            return GoalWait(cause="failure", text=text, until=trigger.next_fire_at)
        return None

    def _next_look(self) -> GoalWait:
        pursuit = self._pursuit
        if pursuit.round:
            then = ", to carry on with its round"
        elif pursuit.setback or not pursuit.planned or pursuit.due(self._today):
            then = ", to start a round"
        else:
            then = ""
        return GoalWait(cause="look", text=f"It waits for its next look{then}.", until=self._trigger.next_fire_at)


def _sentence(head: str, reason: str) -> str:
    return f"{head}: {reason}" + ("" if reason.endswith((".", "?")) else ".")
