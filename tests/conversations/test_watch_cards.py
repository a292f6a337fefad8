"""A watch's trial and card: mistakes, places, limits, and what a ✅ stores."""

from datetime import timedelta

import pytest

from bot.conversations.watches import proposal
from bot.operations.ambient import Refused
from bot.operations.decide import decide
from bot.operations.reply import reply_in_inbox
from bot.runs.replay import Replay, Spoke
from bot.store.tables import Approval, Trigger
from tests.conversations.conftest import actor
from tests.conversations.watching import CONFIG, DEEP, approve, ask, card, error, posts, posts_after, start, watch
from tests.harness import ME
from tests.standins.model import tool_call
from tests.standins.slack_workspace import APPROVER, GENERAL, MEMBER, OWNER

PAID = {"source": "payroll", "when": "item.salary > 100000"}
MISTAKES = [
    ({"source": "queu"}, "did you mean 'queue'"),
    ({"source": None}, "or a pasted link as `url`. These can be watched here: queue, errors"),
    ({"when": "queue.depth = 5"}, "compare with =="),
    ({"when": "queue.dpeth > 5"}, "did you mean 'depth'? A text needs quotes."),
    ({"when": "queue.id == 'other' and queue.size > 5"}, "Its fields are: id, depth, tags"),
    ({"when": "errors.depth > 5"}, "reads errors, but the source is queue"),
    ({"when": "count(errors) > 5"}, "counts errors, but the source is queue"),
    ({"when": "queue.depth > count(nothing)"}, "no source named nothing. These can be watched here: queue, errors"),
    ({"when": "queue.depth > 99 and queue.id > 5"}, "'mail' is not a number"),
    ({"when": "queue.tags == 'eu'"}, "compares a list"),
    ({"when": "queue.depth"}, "not a condition"),
    ({"when": "true"}, "reads no field"),
    ({"when": None, "field": "state"}, "has the field 'state'"),
    ({"every": "30s"}, "1m or more"),
    ({"until": "2020-01-01"}, "has passed"),
    ({"select": "#price"}, "only with `url`"),
    ({"prompt": "x" * 2001}, "limit of 2,000"),
]


@pytest.fixture
def talk(idle):
    return start(idle)


def test_a_mistake_goes_back_to_the_model_with_what_mends_it(talk, bench):
    bench.feed("queue", [{"id": "mail", "depth": 12, "tags": ["eu"]}])
    for changes, words in MISTAKES:
        assert words in ask(talk, **DEEP | changes), changes
    assert '"depth":12' in ask(talk, source="queue", when="size > 1").replace(" ", "")
    bench.web.fail("/queue")
    assert "queue could not be read" in ask(talk, **DEEP)
    assert bench.rows(Approval) == []


def test_a_field_that_comes_only_later_is_taken_if_asked_about_and_the_card_says_so(talk):
    assert "No item has the field fixed_at yet" in watch(talk, source="errors", when="has(item.fixed_at)")
    [post] = posts_after(talk, "errors", [error(1, "Login timed out", fixed_at="today")])
    assert "Login timed out" in post


def test_the_card_says_what_last_week_would_have_been(talk, bench):
    class Kept(Replay):
        def speaks(self, entry, shared, audience):
            days, calls = (2, 3) if "prompt" in entry else (7, 0)
            return Spoke(bench.clock.now() - timedelta(days=days), 3, calls, calls * 10_000)

    talk.ambient.services.replay = Kept()
    ask(talk, **DEEP)
    assert "Last week: it would have spoken 3 times.\n" in card(talk).shown
    ask(talk, prompt="Why?", **DEEP)
    assert "at most 3 times, with 3 model calls for about $0.03 since Sat 2 Jan" in card(talk).shown


def test_one_in_a_channel_posts_there_links_back_and_may_be_decided_by_an_approver(talk, bench):
    ask(talk, MEMBER, "#general", until="2027-01-08", **DEEP)
    assert "Posts: in #general" in card(talk).shown and "Fri 8 Jan 2027 at 23:59 (Asia/Tokyo)" in card(talk).shown
    [shown] = bench.slack.messages("#general", containing="Exactly")
    approve(talk, APPROVER)
    [row] = bench.rows(Trigger)
    assert (row.maker, row.person, row.spec["channel"]) == (MEMBER, None, GENERAL)
    assert row.origin.endswith(f"/archives/{GENERAL}/p{shown.thread_ts.replace('.', '')}")
    posts_after(talk, "queue", [{"id": "mail", "depth": 1200}], "2m")
    [alert] = bench.slack.messages("#general", containing="1200")
    assert alert.thread_ts is None


def test_one_in_a_dm_is_that_persons_to_decide_and_a_no_stores_nothing(talk, bench):
    ask(talk, MEMBER, **DEEP)
    with pytest.raises(Refused):
        decide(talk.ambient, actor(APPROVER), card(talk).id, True)
    assert decide(talk.ambient, actor(MEMBER), card(talk).id, False).taken and bench.rows(Trigger) == []


def test_one_asked_for_in_the_terminal_posts_to_the_inbox(idle, bench):
    bench.feed("payroll", [{"id": "ana", "salary": 1}])
    bench.start(CONFIG)
    idle.answers.append(tool_call("watch", **PAID))
    reply_in_inbox(bench.ambient, ME, "tell me when")
    bench.drain()
    decide(bench.ambient, ME, card(idle).id, True)
    posts_after(idle, "payroll", [{"id": "ana", "salary": 200000}], "2m")
    assert [each.channel for each in bench.messages("post")] == ["inbox"]


def test_a_source_that_a_channel_may_not_read_is_refused_there_unread_and_the_dm_is_offered(talk, bench):
    group = bench.slack.workspace.group_dm([OWNER, MEMBER])
    refusal = ask(talk, OWNER, "#general", **PAID)
    assert 'readers: ["#general"]' in refusal and "`dm`: true" in refusal
    assert "may not be read in a group DM" in ask(talk, OWNER, group.id, **PAID)
    assert "may not be read" in ask(talk, OWNER, "#general", source="queue", when="depth > count(payroll)")
    assert "`dm`" not in ask(talk, MEMBER, "#general", **PAID)
    assert "may not be read" in ask(talk, MEMBER, "#general", dm=True, **PAID)
    assert bench.web.requests_to("/payroll") == [] and bench.rows(Approval) == []

    assert "a card in their DM" in ask(talk, OWNER, "#general", dm=True, **PAID)
    approve(talk)
    assert bench.rows(Trigger)[0].person == OWNER and bench.slack.messages(OWNER, containing="98765")
    assert not any("salary" in each.visible for each in bench.slack.messages("#general"))


def test_once_an_answer_has_moved_to_the_dm_its_watch_is_there_too(talk, bench):
    talk.answers.append(tool_call("look", source="payroll"))
    ask(talk, OWNER, "#general", name="over 98765", **DEEP)
    approve(talk)
    assert "Posts: as a DM" in card(talk).shown and bench.rows(Trigger)[0].person == OWNER
    assert not bench.slack.messages("#general", containing="98765")


def test_an_open_source_is_not_open_to_another_organisation(talk, bench):
    bench.slack.workspace.channels[GENERAL].shared = True
    assert "may not be read in #general" in ask(talk, OWNER, "#general", **DEEP)


def test_a_persons_own_items_are_read_for_the_maker_and_the_card_says_whose_they_are(idle, bench):
    bench.web.route("/mine", handler=lambda request: [{"id": request.query["who"]}])
    config = f"""
        people: {{me: {{slack: {OWNER}, desk: boss}}, ana: {{slack: {MEMBER}, desk: ana}}}}
        sources: {{mine: {{type: http, url: "${{WEB}}/mine?who={{{{ person.desk }}}}", readers: users}}}}
        triggers: []
    """
    talk = start(idle, config)
    ask(talk, MEMBER, "#general", source="mine")
    assert "Whose: These items were read for" in card(talk).shown
    approve(talk, APPROVER)
    assert posts(talk, "6m") == []
    assert {each.query["who"] for each in bench.web.requests_to("/mine")} == {"ana"}


def test_cards_that_wait_count_towards_a_persons_limit_and_nothing_is_proposed_twice(talk, bench, monkeypatch):
    monkeypatch.setattr(proposal, "MAX_EACH", 2)
    watch(talk, **DEEP)
    assert "the very same already, as the watch “queue depth”" in ask(talk, name="again", **DEEP)
    ask(talk, source="errors")
    assert "the very same already, as approval 2" in ask(talk, source="errors")
    assert "A person can have 25 watches" in ask(talk, source="queue")
    assert "waits for approval" in ask(talk, MEMBER, source="queue")
    assert "I am watching" in approve(talk, approval=bench.rows(Approval)[1])


def test_a_call_that_is_repeated_in_one_run_posts_one_card(talk, bench):
    talk.answers.append(tool_call("watch", **DEEP))
    assert "waits for approval" in ask(talk, **DEEP) and len(bench.rows(Approval)) == 1


def test_a_name_that_is_taken_gets_a_number(talk, bench):
    watch(talk, **DEEP)
    ask(talk, source="queue", when="queue.depth > 2000")
    assert "It is called “queue depth 2”" in approve(talk)


def test_a_yes_stores_nothing_that_could_no_longer_work_and_says_why(talk, bench):
    ask(talk, until=(bench.clock.now() + timedelta(minutes=5)).isoformat(), **DEEP)
    bench.run_for("10m")
    assert "its end came while the card waited" in approve(talk)
    ask(talk, source="errors")
    bench.reload("triggers: []\n")
    assert "the source errors was removed" in approve(talk) and bench.rows(Trigger) == []


def test_the_card_counts_posts_on_the_history_that_another_trigger_left(idle, bench):
    reader = "triggers: [{name: q, type: threshold, watch: queue.depth > 9999, every: 30m, budgetUsd: 0}]"
    talk = start(idle, CONFIG.replace("triggers: []", reader))
    for depth in (1200, 5, 1300):
        posts_after(talk, "queue", [{"id": "mail", "depth": depth}], "1h")
    ask(talk, source="queue", when="item.depth > 1000", once=True)
    assert "Last week: it would have spoken 1 time since" in card(talk).shown
    ask(talk, source="queue")
    assert "Last week: it would have spoken 3 times since" in card(talk).shown
    ask(talk, **DEEP)
    assert "Last week: it would have spoken 2 times since" in card(talk).shown  # a recovery does not count
