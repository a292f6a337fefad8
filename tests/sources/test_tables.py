from datetime import timedelta

import pytest

from bot.sources import tables
from bot.store.tables import Approval, Fact, Goal, Skill, Thread, Trigger


def add(db, *rows):
    with db.write() as session:
        session.add_all(rows)


def trigger(name, now, **fields):
    return Trigger(name=name, type="cron", spec={}, created_at=now, **fields)


ROWS = {
    "skill_drafts": lambda at, who: Skill(name="s", description="", body="", private_to=who, created_at=at),
    "threads": lambda at, who: Thread(
        channel="C", thread_ts=f"{who}", private_to=who, last_message_at=at, created_at=at
    ),
    "approvals": lambda at, who: Approval(kind="action", title="t", proposal={}, private_to=who, created_at=at),
    "runs": lambda at, who: trigger(f"of {who}", at, failures=1, person=who),
    "memory": lambda at, who: Fact(agent="default", text="t", private_to=who, created_at=at),
    "goals": lambda at, who: Goal(title="t", private_to=who, created_at=at, updated_at=at),
}


@pytest.mark.parametrize("name", ROWS)
def test_a_private_row_reaches_only_its_person(desk, db, clock, name):
    add(db, ROWS[name](clock.now(), None), ROWS[name](clock.now(), "U1"))
    counts = [len(desk.items(name, reader=reader, fresh_since=clock.now())) for reader in ("U1", "U2", None)]
    assert counts == [2, 1, 1]


@pytest.mark.parametrize("name", ROWS)
def test_time_passing_changes_no_tracked_field(desk, db, clock, name):
    add(db, ROWS[name](clock.now(), None))
    before = desk.look(name)
    clock.advance(timedelta(days=3))
    [after] = desk.items(name)
    assert [after[field] for field in before.track] == [before.items[0][field] for field in before.track]


def test_a_draft_counts_the_whole_days_that_it_has_waited(desk, db, clock):
    made = clock.now()
    add(
        db, ROWS["skill_drafts"](made, None), Skill(name="a", description="", body="", status="active", created_at=made)
    )
    clock.advance(timedelta(days=3, seconds=-1))
    assert [item["pending_days"] for item in desk.items("skill_drafts")] == [2]
    clock.advance(timedelta(seconds=1))
    assert [item["pending_days"] for item in desk.items("skill_drafts")] == [3]


def test_runs_lists_only_triggers_in_trouble(desk, db, clock):
    now = clock.now()
    add(
        db,
        trigger("well", now, last_run_at=now),
        trigger("failing", now, failures=2, last_error="no route"),
        trigger("disabled", now, failures=5, disabled_at=now),
        trigger("paused", now, failures=2, paused_by="Olive"),
        trigger("removed", now, failures=2, removed_at=now),
    )
    look = desk.look("runs")
    assert {item["id"]: item["status"] for item in look.items} == {"disabled": "disabled", "failing": "failing"}
    assert look.track == ["status"]


def test_runs_lists_a_trigger_that_was_edited_and_has_not_looked_since(desk, db, clock):
    add(db, trigger("edited", clock.now(), failures=0, last_error="no route"))
    assert [(item["id"], item["status"]) for item in desk.items("runs")] == [("edited", "failing")]


@pytest.mark.parametrize("name", ROWS)
def test_a_table_that_is_cut_is_not_complete(desk, db, clock, monkeypatch, name):
    monkeypatch.setattr(tables, "MAX_ITEMS", 1)
    add(db, ROWS[name](clock.now(), None))
    assert desk.look(name, reader="U1").complete
    add(db, ROWS[name](clock.now(), "U1"))
    look = desk.look(name, reader="U1")
    assert (len(look.items), look.complete) == (1, False)
