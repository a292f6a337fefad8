import pytest

from bot.operations import inbox
from bot.operations.access import NotAllowed, NotFound, Reader
from bot.operations.ambient import Refused
from bot.operations.decide import decide, edit
from bot.operations.press import press
from bot.operations.reactions import react
from bot.operations.why import why
from bot.store.tables import Approval, Tally
from tests.operations.people import APPROVER, MEMBER, OWNER, TEAM

BACKLOG = """
sources:
  queue: {type: http, url: "${WEB}/queue", id: name}
actions:
  drain: {type: http, method: POST, url: "${WEB}/drain", json: {queue: "{{ queue }}"}, params: {queue: string}}
triggers:
  - name: backlog
    type: threshold
    watch: queue.depth >= 1000
    channel: "#ops"
    message: Deep
    propose: {action: drain, with: {queue: "{{ item.name }}"}}
"""


@pytest.fixture
def card(bench):
    bench.feed("queue", [{"name": "mail", "depth": 5000}])
    bench.feed("drain", {"ok": True})
    return bench.start(BACKLOG, **TEAM).messages("card")[0]


def drained(bench):
    bench.drain()
    return len(bench.web.requests_to("/drain"))


def test_the_first_decision_wins_and_the_record_says_whose_it_was(bench, card):
    assert react(bench.ambient, APPROVER, card.channel, card.ts, "white_check_mark") is None
    assert react(bench.ambient, OWNER, card.channel, card.ts, "white_check_mark") is None
    assert "Approved by Ada" in react(bench.ambient, OWNER, card.channel, card.ts, "x")
    with pytest.raises(Refused, match="already settled"):
        press(bench.ambient, OWNER, "approve", str(card.approval_id))
    assert drained(bench) == 1
    assert "Approved by Ada. Result: HTTP 200" in why(bench.ambient, "backlog").text


def test_only_an_approver_decides_or_edits(bench, card):
    with pytest.raises(NotAllowed):
        react(bench.ambient, MEMBER, card.channel, card.ts, "white_check_mark")
    with pytest.raises(NotAllowed):
        press(bench.ambient, MEMBER, "reject", str(card.approval_id))
    with pytest.raises(NotAllowed):
        edit(bench.ambient, MEMBER, card.approval_id, {"queue": "all"}, 0)
    assert (drained(bench), bench.rows(Approval)[0].status) == (0, "pending")
    assert not inbox.approvals(bench.ambient, Reader(MEMBER.id, [card.channel]))
    assert len(inbox.approvals(bench.ambient, Reader(APPROVER.id, [card.channel]))) == 1


def test_other_reactions_decide_nothing_and_are_counted(bench, card):
    assert react(bench.ambient, APPROVER, card.channel, card.ts, "+1::skin-tone-2") is None
    assert "decided nothing" in react(bench.ambient, APPROVER, card.channel, card.ts, "heavy_check_mark")
    assert react(bench.ambient, APPROVER, card.channel, "1.0", "white_check_mark") is None
    assert drained(bench) == 0
    assert bench.rows(Tally, Tally.name == "backlog")[0].reactions == 2


def test_a_card_for_one_person_is_not_the_approvers_to_decide(bench, card):
    with bench.db.write() as session:
        approval = session.get(Approval, card.approval_id)
        approval.person = approval.private_to = MEMBER.id
    with pytest.raises(NotAllowed):
        decide(bench.ambient, OWNER, card.approval_id, True)
    assert not inbox.approvals(bench.ambient)
    assert decide(bench.ambient, MEMBER, card.approval_id, True).taken


def test_a_yes_to_the_text_before_an_edit_approves_nothing(bench, card):
    with bench.db.write() as session:
        session.get(Approval, card.approval_id).editable = True
    assert edit(bench.ambient, OWNER, card.approval_id, {"queue": "billing"}, 0).taken
    assert "has been edited" in react(bench.ambient, APPROVER, card.channel, card.ts, "white_check_mark")
    with pytest.raises(Refused, match="has been edited"):
        press(bench.ambient, APPROVER, "approve", str(card.approval_id))
    assert drained(bench) == 0


@pytest.mark.parametrize("number", [0, -1, 99, 2**70])
def test_an_unknown_card_is_refused(bench, card, number):
    with pytest.raises(NotFound):
        decide(bench.ambient, OWNER, number, True)
