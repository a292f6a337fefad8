"""Reading the ledger, and keeping what helps to explain a breach."""

import time
from contextlib import closing
from pathlib import Path

from sqlmodel import func, select

from bot.delivery.escalations import ESCALATION
from bot.store.database import Database
from bot.store.tables import Approval, Day, Event, LooseEnd, Message, Run, Trigger
from chaos.judge import Account
from tests.standins.slack import SlackServer


def ledger(url: str) -> dict[Account, int]:
    """Micro-dollars spent or still reserved."""
    with closing(Database(url)) as db, db.read() as session:
        return {(row.day, row.cap): row.spent + row.reserved for row in session.exec(select(Day))}


def escalations_withdrawn(url: str) -> int:
    """A figure, by which nothing is judged."""
    with closing(Database(url)) as db, db.read() as session:
        return session.exec(select(func.count()).where(Message.kind == ESCALATION, Message.status == "withdrawn")).one()


def keep_tables(url: str, path: Path) -> None:
    with closing(Database(url)) as db, db.read() as session, path.open("w") as log:
        for table in (Trigger, Run, Message, Approval, LooseEnd, Event):
            log.writelines(f"{table.__name__} {row.model_dump_json()}\n" for row in session.exec(select(table)))


def keep_slack_log(slack: SlackServer, path: Path) -> None:
    with path.open("w") as log:
        for call in list(slack.calls):
            at, text = time.strftime("%d %X", time.gmtime(call.at)), str(call.args.get("text", ""))[:200]
            place = call.args.get("channel"), call.args.get("ts") or call.args.get("thread_ts")
            fate = call.fault and call.fault.kind, call.error or (call.reply or {}).get("ts")
            log.write(f"{at} {call.method} {place} {fate} {text!r}\n")
