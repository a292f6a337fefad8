"""One life cycle for every run: queues, polls, versioned marks, privacy as a column, and typed state."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]

REFUSAL = "the model declined to answer"
MARKS = "private-answers:"


def upgrade() -> None:
    _add_columns()
    tables = sa.MetaData()
    tables.reflect(op.get_bind(), only=["runs", "triggers", "approvals", "turns", "kept_values"])
    runs, triggers, approvals, turns, values = (
        tables.tables[name] for name in ("runs", "triggers", "approvals", "turns", "kept_values")
    )
    op.execute(runs.update().where(runs.c.kind.in_(["chat", "draft"])).values(queue="asked"))
    op.execute(runs.update().where(runs.c.kind == "action").values(queue="urgent"))
    _mark_private_turns(turns, values)
    _mark_refused_turns(turns, runs)
    _name_channels(approvals)
    unfinished = sa.select(runs, triggers.c.spec).outerjoin(triggers, triggers.c.id == runs.c.trigger_id)
    for run in op.get_bind().execute(unfinished.where(runs.c.phase != "done")).all():
        state = _state_of(run, approvals)
        # One that waits for a card gets a turn, in which it consumes its news before another run can look.
        waits = run.due_at is None and run.phase == "waiting" and "progress" in state
        due_at = run.updated_at if waits else run.due_at
        op.get_bind().execute(runs.update().where(runs.c.id == run.id).values(state=state, due_at=due_at))


def _add_columns() -> None:
    op.add_column("runs", sa.Column("queue", sa.String(), nullable=False, server_default="ambient"))
    op.create_index("ix_runs_queue_due", "runs", ["queue", "due_at"])
    op.add_column("triggers", sa.Column("polled_by", sa.String(), nullable=True))
    op.create_index("ix_triggers_polled_by", "triggers", ["polled_by"])
    op.add_column("cursors", sa.Column("version", sa.BigInteger(), nullable=False, server_default="0"))
    for name in ("versions", "absences"):
        op.add_column("cursors", sa.Column(name, sa.JSON(), nullable=False, server_default="{}"))
    for table, name in (("turns", "private"), ("turns", "refused"), ("messages", "refused")):
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    for name in ("place", "returned"):
        op.add_column("approvals", sa.Column(name, sa.JSON(), nullable=True))


def _mark_private_turns(turns: sa.Table, values: sa.Table) -> None:
    """They were known by a hash of their first characters, kept for each reader."""
    connection, kept = op.get_bind(), values.c.key.startswith(MARKS)
    for key, marks in connection.execute(sa.select(values.c.key, values.c.value).where(kept)).all():
        theirs = sa.select(turns.c.id, turns.c.text).where(turns.c.private_to == key.removeprefix(MARKS))
        for turn_id, text in connection.execute(theirs).all():
            if hashlib.sha256(json.dumps(text[:200]).encode()).hexdigest()[:24] in marks:
                connection.execute(turns.update().where(turns.c.id == turn_id).values(private=True))
    connection.execute(values.delete().where(kept))


def _mark_refused_turns(turns: sa.Table, runs: sa.Table) -> None:
    connection = op.get_bind()
    refused = sa.select(runs.c.input).where(runs.c.kind == "chat", runs.c.reason == REFUSAL)
    for given in connection.execute(refused).scalars().all():
        connection.execute(turns.update().where(turns.c.id == given["turn"]).values(refused=True))
    said_so = turns.c.role == "assistant", turns.c.text.startswith(f"I could not answer that: {REFUSAL}")
    connection.execute(turns.update().where(*said_so).values(refused=True))


def _name_channels(approvals: sa.Table) -> None:
    """The card of a `notify` named its channel only in its title."""
    connection = op.get_bind()
    open_tools = approvals.select().where(approvals.c.kind == "tool", approvals.c.finished_at.is_(None))
    for card in connection.execute(open_tools).all():
        if card.proposal.get("type") == "notify":
            proposal = card.proposal | {"channel": card.title.removeprefix("Send this to ")}
            connection.execute(approvals.update().where(approvals.c.id == card.id).values(proposal=proposal))


def _state_of(run: Any, approvals: sa.Table) -> Json:
    """What steered a run was partly in its record."""
    state: Json = {}
    if deferrals := [wait["until"] for wait in run.record.get("waits", []) if wait["outcome"] == "deferred"]:
        state["deferred_until"] = deferrals[-1]
    if run.record.get("looked_twice"):
        state["looked_again"] = True
    if "thinking" in run.state and "brief" in run.state:
        state |= {"plan": _plan_of(run.state["brief"], run.spec), "progress": run.state["thinking"]}
        for frame, call in _calls_in(state["progress"]["frame"]):
            if call.pop("started") and call["result"] is None and call["approval"] is None:
                call["approval"] = _grant(run, state["plan"]["ask"], frame, call, approvals)
    return state


def _plan_of(brief: Json, entry: Json | None) -> Json:
    plan = {key: value for key, value in (brief | brief["data"]).items() if key != "data" and value is not None}
    if isinstance(plan.get("seen"), dict):  # a trigger's moves and news; a follow-up's is the id of a turn
        plan |= plan.pop("seen")
    for move in plan.get("moves", []):
        move["version"] = int(datetime.fromisoformat(move["read_at"]).timestamp() * 1000)
        if "replies" in plan:  # a threshold's: all but its alerts are for later looks to find, which may have done so
            move["put"], move["drop"], plan["replies"], plan["cleared"] = {}, [], [], []
    if entry is None:
        return plan
    return {"unreadable": None, "later": [], "entry": entry} | plan


def _calls_in(frame: Json | None) -> Iterator[tuple[Json, Json]]:
    for call in frame["calls"] if frame else ():
        yield frame or {}, call
        yield from _calls_in(call["teammate"])


def _grant(run: Any, ask: Json, frame: Json, call: Json, approvals: sa.Table) -> int:
    """An action that Auto Pilot had begun had no approval. It gets one that says so, and is not begun again."""
    row = {
        "kind": "tool",
        "title": f"{frame['agent']} used {call['name']}",
        "intro": "",
        "shown": json.dumps(call["arguments"], ensure_ascii=False),
        "proposal": {"params": call["arguments"]},
        "run_id": run.id,
        "trigger": run.trigger,
        "private_to": ask["reader"],
        "place": {key: ask[key] for key in ("to", "thread_ts", "parent_id")} | {"private_to": ask["reader"]},
        "editable": False,
        "revision": 0,
        "status": "approved",
        "decided_by": "Auto Pilot",
        "verdict": "Approved by Auto Pilot",
        **dict.fromkeys(("created_at", "decided_at", "started_at"), run.updated_at),
    }
    return int(op.get_bind().execute(approvals.insert().values(row).returning(approvals.c.id)).scalar_one())
