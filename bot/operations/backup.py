"""Backing an installation up, and restoring one so that its work carries on and as little as possible is done twice."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, func
from sqlmodel import Session, col, select, update

from bot.approvals import cards
from bot.engine import rescue
from bot.operations.ambient import Refused
from bot.store import backups, transfer
from bot.store.database import Database
from bot.store.schema import migrate, revision_of
from bot.store.tables import Approval, Day, Message, Phase, Run, Worker
from bot.store.tables.messages import OutboxPosition
from bot.units import counted

WORKERS = str(Worker.__tablename__)  # they belong to the database that they run on, not to the installation


@dataclass(frozen=True)
class Restored:
    rows: dict[str, int]  # by table
    unfinished_runs: int
    waiting_cards: list[int]
    was_running: bool  # when the backup was taken, so things may have happened that it does not know of
    replaced: Path | None  # a backup of what the database held before


def back_up(database_url: str, path: Path, *, overwrite: bool = False) -> dict[str, int]:
    """Write the installation as it is at one moment, and return the number of rows by table. Raises Refused."""
    with closing(Database(database_url)) as db:
        if not _is_in_use(db):
            raise Refused("there is nothing to back up: Ambient has not used the database that DATABASE_URL names")
        _refuse_own_file(db, path)
        if not path.parent.is_dir():
            raise Refused(f"there is no directory {path.parent}")
        if path.exists() and not (overwrite and path.is_file()):
            raise Refused(f"{path} exists already. Name another file, or replace it with --overwrite")
        migrate(db)
        with transfer.snapshot(db) as source:
            backups.write(source, path)
            return transfer.count_rows(source)


def restore(database_url: str, path: Path, now: datetime, *, keep_replaced: Path | None = None) -> Restored:
    """In one transaction, whether or not processes are running on the database. Raises Refused.

    A database that holds anything is replaced only when `keep_replaced` names a new file to back it up to.
    """
    with backups.read(path) as source, closing(Database(database_url)) as db:
        _refuse_own_file(db, path)
        migrate(db)
        with db.write() as session:
            target = session.connection()
            transfer.exclude_writers(target)
            replaced = _set_aside(target, keep_replaced)
            known = _Known.of(session)
            transfer.replace_rows(source, target, but=[WORKERS])
            was_running = source.execute(select(Worker.executor)).first() is not None
            _carry_on(session, now, was_running)
            if replaced:
                known.apply(session, now)
            unfinished = session.exec(select(func.count()).where(Run.phase != Phase.DONE)).one()
            waiting = session.exec(select(Approval.id).where(Approval.status == "pending").order_by(col(Approval.id)))
            return Restored(transfer.count_rows(source), unfinished, list(waiting), was_running, replaced)


def summary(rows: dict[str, int]) -> str:
    some = ", ".join(counted(rows[f"{noun}s"], noun) for noun in ("trigger", "run", "message"))
    return f"{some}, {counted(sum(rows.values()) - rows[WORKERS], 'row')} in all"


def _is_in_use(db: Database) -> bool:
    if db.is_sqlite and not Path(db.url.database or "").exists():  # connecting would make the file
        return False
    with db.engine.connect() as connection:
        return revision_of(connection) is not None


def _refuse_own_file(db: Database, path: Path) -> None:
    own = Path(db.url.database or "").resolve()
    if db.is_sqlite and str(path.resolve()) in (str(own), f"{own}-wal", f"{own}-shm"):
        raise Refused(f"{path} is the database that DATABASE_URL names")


def _set_aside(present: Connection, path: Path | None) -> Path | None:
    rows = transfer.count_rows(present)
    if not any(count for name, count in rows.items() if name != WORKERS):
        return None
    if path is None:
        raise Refused(f"the database is not empty: it holds {summary(rows)}. --replace backs that up, and replaces it")
    if path.exists():
        raise Refused(f"{path} exists already, so what would be replaced cannot be kept there")
    backups.write(present, path)
    return path


def _carry_on(session: Session, now: datetime, was_running: bool) -> None:
    """Treat the backup's moment as a crash of every process, which may have gone on for a while before it fell."""
    rescue.requeue(session, now)
    unsent = col(Message.status) != "sent", col(Message.due_at).is_not(None)
    first_try = func.coalesce(Message.tried_at, Message.created_at)
    session.exec(update(Message).where(*unsent).values(in_doubt=True, tried_at=first_try))
    if was_running:  # an approved action starts within moments, so it will have run
        for approval_id in session.exec(select(Approval.id).where(Approval.status == "approved")).all():
            cards.begin(session, now, approval_id)


@dataclass(frozen=True)
class _Known:
    """What must outlast the rows that a restore replaces, or a promise would be broken."""

    days: list[Day]
    decided: list[Approval]
    fence: int
    turn: int
    position: OutboxPosition | None

    @classmethod
    def of(cls, session: Session) -> "_Known":
        def highest(column: int) -> int:
            return session.exec(select(func.max(column))).one() or 0

        known = cls(
            days=list(session.exec(select(Day))),
            decided=list(session.exec(select(Approval).where(Approval.status != "pending"))),
            fence=max(highest(Run.fence), highest(Message.fence)),
            turn=highest(Run.turn),
            position=session.exec(select(OutboxPosition)).first(),
        )
        session.expunge_all()
        return known

    def apply(self, session: Session, now: datetime) -> None:
        self._keep_spend(session)
        self._keep_decisions(session, now)
        # Running processes still hold claims on the old rows, and the queue knows their turns.
        unfinished = update(Run).where(col(Run.phase) != Phase.DONE)
        session.exec(unfinished.values(fence=Run.fence + self.fence + 1, turn=Run.turn + self.turn))
        session.exec(update(Message).values(fence=Message.fence + self.fence + 1))
        if self.position:  # they also follow the outbox from where they were
            restored = session.get(OutboxPosition, self.position.id) or self.position
            session.merge(OutboxPosition(id=restored.id, last=max(restored.last, self.position.last)))

    def _keep_spend(self, session: Session) -> None:
        for old in self.days:
            day = session.get(Day, (old.day, old.cap)) or Day(day=old.day, cap=old.cap)
            day.spent = max(day.spent, old.spent + old.reserved)
            session.add(day)

    def _keep_decisions(self, session: Session, now: datetime) -> None:
        for old in self.decided:
            approval = session.get(Approval, old.id)
            if approval is None or approval.created_at != old.created_at:
                continue
            if approval.status == "pending":
                cards.withdraw_one(session, now, old.id, f"it was {old.status} before an earlier backup was restored")
            elif old.started_at:
                cards.begin(session, now, old.id)
