"""When a `listen` trigger asks the model again, after a request that failed or left some without a verdict."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import Session

from bot.agent.ask import Answer, Cause, NoAnswer
from bot.delivery import notices
from bot.delivery.text import literal
from bot.listening import judging
from bot.listening.pace import Pace
from bot.listening.sifter import MOST_TRIES, Sifter
from bot.runs.record import Heard
from bot.runs.stop import Fault, Stop, failed
from bot.store.tables import LooseEndKind, Trigger
from bot.triggers import health
from bot.triggers.listen_plan import ListenPlan


class Retries:
    def __init__(self, trigger: Trigger, every: timedelta, now: datetime, count: Heard) -> None:
        self._trigger, self._every, self._now, self._count = trigger, every, now, count

    def put_off(
        self, session: Session, plan: ListenPlan, answer: Answer | NoAnswer, sifter: Sifter, pace: Pace
    ) -> Stop | None:
        """Put off what got no verdict. Returns the failure, if the request was one."""
        now, every, rows = self._now, self._every, [sifter.rows[each.channel, each.ts] for each in plan.batch]
        if (
            isinstance(answer, NoAnswer)
            and plan.on_budget == "plain"
            and (answer.cause is Cause.CAP or answer.too_dear)
        ):
            for row in rows:
                row.tries = MOST_TRIES if row.kind == LooseEndKind.QUESTION else row.tries
            pace.failed(now, every, answer.reason, None)
            self._count.note_waiting(f"for the model: {answer.reason}", len(rows))
            return None
        if isinstance(answer, Answer):
            verdicts = judging.verdicts(answer, plan.batch)[: answer.findings_sent]
            self._count.note_waiting("for room in a later request", len(rows) - len(verdicts))
            lacking = [row for row, verdict in zip(rows, verdicts, strict=False) if verdict is None]
            refusal = None if any(verdicts) else NoAnswer(Cause.UNUSABLE, "the model gave no verdict", by_model=True)
        else:
            lacking, refusal = rows if answer.by_model or answer.cause is Cause.REFUSED else [], answer
        for row in lacking:  # it was paid for, so each pause is four times the last
            row.tries += 1
            is_last = row.kind == LooseEndKind.QUESTION and row.tries >= MOST_TRIES
            row.due_at = max(row.due_at or now, now if is_last else now + every * 4 ** min(row.tries, 10) / 2)
        self._count.note_waiting("to be judged again, as the model gave no verdict", len(lacking))
        notice = f"unjudged:{self._trigger.id}"
        if refusal is None:
            pace.answered(now)
            notices.clear(session, notice)
            return None
        pace.failed(now, every, refusal.reason, refusal.retry_at)
        if pace.failures >= health.RED_AT and refusal.cause is not Cause.ACCOUNT:  # that has its own notice
            text = f"**{literal(self._trigger.name)}** cannot judge what it hears: {literal(refusal.reason)}"
            notices.tell(session, now, notice, f"{text}\n\nIts questions and promises wait, and I keep trying.")
        stop = failed(refusal)
        return replace(stop, fault=Fault.MODEL) if stop.fault is Fault.OTHER else stop  # disabled, it would go deaf
