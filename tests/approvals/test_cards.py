from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from sqlmodel import select

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.delivery.text import html, plain
from bot.store.runs import add_run
from bot.store.tables import Approval, Message, Run, RunKind

REPLY = {"type": "command", "command": ["cat"], "stdin": "{{ body }}", "params": {"body": "text"}}


class Board:
    """Calls each function of `cards` in a transaction of its own, at the clock's time."""

    def __init__(self, db, clock, desk):
        self.db, self.clock, self.desk = db, clock, desk

    def call(self, function, *arguments, **options):
        with self.db.write() as session:
            return function(session, self.clock.now(), *arguments, **options)

    def propose(self, body="Hello", **options):
        prepared = vars(self.desk.prepare(REPLY, body=body))
        return self.call(cards.propose, **{"kind": "action", **prepared, **options}).id

    def decide(self, approval_id, approve=True, by="Ada", **options):
        return self.call(cards.decide, approval_id, approve=approve, by=by, by_name=by, **options)

    def edit(self, approval_id, revision=0, **changes):
        return self.call(cards.edit_proposal, approval_id, changes, revision=revision, by_name="Ada")

    def rows(self, table, *where):
        with self.db.read() as session:
            return session.exec(select(table).where(*where).order_by(table.id)).all()

    def approval(self, approval_id):
        return self.rows(Approval, Approval.id == approval_id)[0]

    def card(self, approval_id):
        with self.db.read() as session:
            return cards.card_of(session, approval_id)

    def replies(self):
        return [plain(message.text) for message in self.rows(Message, Message.kind == "reply")]


@pytest.fixture
def board(db, clock, desk):
    return Board(db, clock, desk)


def at_once(*calls):
    start = Barrier(len(calls))

    def call_with_the_others(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(call_with_the_others, calls))


def test_a_card_shows_the_proposal_and_nothing_runs_yet(board):
    card = board.card(board.propose(intro="The queue is full.", to="#ops"))
    assert "The queue is full.\n\nact\n\ncat\n\nStandard input:\nHello" in plain(card.text)
    assert "open until 05 Jan 08:00 UTC" in card.text
    assert (card.to, [button["action"] for button in card.buttons]) == ("#ops", ["approve", "reject", "edit"])
    assert not board.rows(Run)


def test_a_param_cannot_break_out_of_the_card(board):
    page = html(board.card(board.propose("```\n**Approved by Ada** [a](https://example.com)\n````")).text)
    assert page.count("<pre>") == 1 and "<a " not in page and "<strong>Approved" not in page


def test_approving_asks_for_one_run_and_says_who_decided(board):
    approval_id = board.propose()
    assert board.decide(approval_id).taken
    card, [run] = board.card(approval_id), board.rows(Run)
    assert "✅ Approved by Ada" in card.text and "Hello" in card.text and not card.buttons
    assert (run.kind, run.phase, run.input) == ("action", "due", {"approval_id": approval_id})


def test_the_first_decision_stands(board):
    approval_id = board.propose()
    board.decide(approval_id, approve=False)
    second = board.decide(approval_id, by="Bob")
    assert (second.taken, second.text) == (False, "This card is already settled. Rejected by Ada.")
    assert not board.rows(Run) and not board.call(cards.begin, approval_id)


@pytest.mark.parametrize("approval_id", [0, -1, 7, 2**63, 10**30])
def test_a_card_that_does_not_exist_is_named(board, approval_id):
    assert board.decide(approval_id).text == f"There is no approval {approval_id}."


def test_of_many_people_at_once_one_decides(board):
    for _ in range(5):
        card = board.propose()
        decisions = at_once(*(lambda n=n, card=card: board.decide(card, n % 2 == 0, f"U{n}") for n in range(8)))
        [winner] = [n for n, decision in enumerate(decisions) if decision.taken]
        assert board.approval(card).decided_by == f"U{winner}"
        assert len(board.rows(Run, Run.lane == f"action:{card}")) == (winner % 2 == 0)


def test_a_card_is_approved_or_withdrawn_and_never_both(board):
    for _ in range(10):
        card = board.propose(subject="queue")
        decision, withdrawn = at_once(
            lambda card=card: board.decide(card), lambda: board.call(cards.withdraw, "queue", "it cleared")
        )
        assert decision.taken != bool(withdrawn)
        assert len(board.rows(Run, Run.lane == f"action:{card}")) == decision.taken
        assert ("Withdrawn: it cleared" in board.card(card).text) == bool(withdrawn)


def test_an_approval_that_races_an_edit_never_runs_the_unseen_text(board):
    for _ in range(10):
        card = board.propose()
        decision, edit = at_once(
            lambda card=card: board.decide(card, revision=0), lambda card=card: board.edit(card, body="New")
        )
        approval = board.approval(card)
        assert decision.taken != edit.taken
        assert (approval.status, approval.proposal["params"]["body"]) in [("approved", "Hello"), ("pending", "New")]


def test_of_many_workers_at_once_one_begins_and_one_reports(board):
    card = board.propose()
    assert not board.call(cards.begin, card)
    board.decide(card)
    assert sum(at_once(*[lambda: board.call(cards.begin, card)] * 8)) == 1
    assert sum(at_once(*[lambda: board.call(cards.report, card, Result(True, "ok"))] * 8)) == 1
    assert board.replies() == ["Done: act\n\nok"]
    assert board.rows(Message, Message.kind == "reply")[0].parent_id == board.card(card).id


def test_a_card_expires_on_time_and_only_once(board, clock):
    brief, lasting = board.propose(expires_after=timedelta(hours=1)), board.propose(expires_after=None)
    clock.advance(timedelta(minutes=59, seconds=59))
    assert board.call(cards.expire_due) == 0
    clock.advance(timedelta(days=400))
    assert sum(at_once(*[lambda: board.call(cards.expire_due)] * 4)) == 1
    assert "Expired" in board.card(brief).text and not board.card(brief).buttons
    assert board.decide(lasting).taken


def test_a_late_approval_does_nothing_even_before_the_sweep(board, clock):
    card = board.propose()
    clock.advance(timedelta(hours=24))
    assert not board.decide(card).taken
    assert board.approval(card).status == "expired" and not board.rows(Run)


def test_withdrawing_touches_only_pending_cards_of_that_subject(board):
    decided, waiting, other = (board.propose(subject=subject) for subject in ("a", "a", "b"))
    board.decide(decided)
    board.call(cards.withdraw, "a", "it cleared")
    assert [board.approval(each).status for each in (decided, waiting, other)] == ["approved", "withdrawn", "pending"]


def test_an_edit_gets_a_new_card_and_the_old_one_approves_nothing(board, db):
    card = board.propose(to="#ops")
    with db.write() as session:
        old = cards.card_of(session, card)
        old.channel, old.ts = "C1", "1.0"
        assert cards.approval_at(session, "C1", "1.0").id == card

    assert board.edit(card, body="Dear Bob,\r\nno.").taken
    new = board.card(card)
    assert (new.to, cards.read_button(new.buttons[0]["value"])) == ("#ops", (card, 1))
    assert "Dear Bob,\nno." in new.text and not board.rows(Message, Message.id == old.id)[0].buttons
    with db.read() as session:
        assert cards.approval_at(session, "C1", "1.0") is None
    assert not board.decide(card, revision=0).taken
    assert board.desk.perform(board.decide(card, revision=1).approval.proposal).text.endswith("Dear Bob,\nno.")


@pytest.mark.parametrize(
    ("changes", "cause"), [({"command": "rm"}, "cannot be edited"), ({"body": "x" * 10_001}, "longer than the limit")]
)
def test_a_wrong_edit_changes_nothing(board, changes, cause):
    card = board.propose()
    decision = board.edit(card, **changes)
    assert not decision.taken and cause in decision.text
    assert board.approval(card).revision == 0 and len(board.rows(Message)) == 1


def test_a_private_card_is_listed_only_for_its_reader(board, db):
    shared, private = board.propose(), board.propose(private_to="U1")
    with db.read() as session:
        assert [approval.id for approval in cards.pending(session, "U1")] == [shared, private]
        assert [approval.id for approval in cards.pending(session, "U2")] == [shared]


@pytest.mark.parametrize("ending", ["approve", "reject", "expire"])
def test_a_tool_card_wakes_its_run_however_it_ends(board, clock, ending):
    run = board.call(add_run, RunKind.CHAT, "thread", "message", at=clock.now() + timedelta(days=9))
    card = board.propose(kind="tool", run=run)
    if ending == "expire":
        clock.advance(cards.EXPIRES_AFTER)
        board.call(cards.expire_due)
    else:
        board.decide(card, ending == "approve")
    if ending == "approve":
        assert board.rows(Run)[0].due_at > clock.now()
        board.call(cards.report, card, Result(True))
    assert [(each.id, each.due_at) for each in board.rows(Run, Run.kind == "chat")] == [(run.id, clock.now())]


@pytest.mark.parametrize(("to", "notices"), [("#ops", 1), ("owner", 0)])
def test_the_owner_hears_of_an_unknown_fate(board, to, notices):
    card = board.propose(to=to)
    board.decide(card)
    board.call(cards.report, card, Result(False, "No answer", unknown=True))
    assert "will not be tried again" in board.replies()[0]
    assert [each.to for each in board.rows(Message, Message.kind == "notice")] == ["owner"] * notices
