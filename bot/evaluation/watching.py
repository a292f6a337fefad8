"""Cases that ask for a watch. Its card is approved at once, and the watch is judged by what it then does."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.evaluation.labels import WantedWatch
from bot.evaluation.performance import MadeWatch
from bot.operations.decide import decide
from bot.runs.record import Record
from bot.simulation.stage import Stage
from bot.store.tables import Approval, Message, Run, Trigger
from bot.units import in_utc

IN_TIME = timedelta(hours=1)  # after a change


class ApprovingStage(Stage):
    """Whoever asks for a watch says yes to its card."""

    def drain(self) -> list[Run]:
        runs = super().drain()
        with self.db.read() as session:
            waiting = session.exec(select(Approval).where(Approval.kind == "watch", Approval.status == "pending")).all()
        for card in waiting:
            decide(self.ambient, self.cast.actor(card.person or ""), card.id, True)
        return runs + super().drain() if waiting else runs


def made(session: Session, stage: Stage) -> list[MadeWatch]:
    watches = session.exec(select(Trigger).where(col(Trigger.maker).is_not(None)).order_by(col(Trigger.id))).all()
    specs = [(each, stage.ambient.services.catalog.spec(each)) for each in watches]
    return [
        MadeWatch(_spoke_at(session, each), spec.needs_model, spec.once or spec.until is not None)
        for each, spec in specs
    ]


def _spoke_at(session: Session, watch: Trigger) -> list[datetime]:
    """Waking a model counts, whatever its stand-in answered. A recovery in an alert's thread does not."""
    posted = set(session.exec(select(Message.run_id).where(Message.kind == "post")))
    runs = session.exec(select(Run).where(Run.trigger_id == watch.id).order_by(col(Run.id)))
    return [run.scheduled_for for run in runs if run.id in posted or Record.of(run).requests]


def timing_faults(wanted: WantedWatch, watches: Sequence[MadeWatch], zone: ZoneInfo) -> list[str]:
    spoke, faults = sorted(each for watch in watches for each in watch.spoke_at), []
    for change in (in_utc(each, zone) for each in wanted.speaks_at):
        if (answer := next((each for each in spoke if change <= each <= change + IN_TIME), None)) is None:
            faults.append(f"it was silent at the change of {change.astimezone(zone):%a %H:%M}")
        else:
            spoke.remove(answer)
    if spoke:
        more = f", and {len(spoke) - 1} more times" if spoke[1:] else ""
        faults.append(f"it spoke with no need on {spoke[0].astimezone(zone):%a %H:%M}{more}")
    return faults
