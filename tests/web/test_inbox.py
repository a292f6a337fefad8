"""Cards, questions and links in the Inbox and on a thread's page."""

from collections import Counter
from datetime import timedelta

import pytest
from sqlmodel import delete

from bot.delivery import outbox
from bot.operations.reply import reply_in_inbox
from bot.runs.ending import cancel_runs
from bot.store.tables import Approval, Message, Run
from bot.web import threads
from bot.web.pages import inbox
from tests.harness import ME
from tests.web.configs import BACKLOG, DIGEST, with_a_card


def ids(page):
    found = Counter(each["id"] for _, each in page.tags if "id" in each)
    assert [id for id, count in found.items() if count > 1] == []
    return set(found)


def links(page):
    return [each["href"] for tag, each in page.tags if tag == "a"]


def buttons(page):
    return [each["value"] for tag, each in page.tags if tag == "button" and "value" in each]


def follow(dashboard, page, part):
    return dashboard.get(next(link for link in links(page) if part in link))


def dead_links(dashboard, page):
    paths = {link.partition("#")[0] for link in links(page) if link.startswith(("/inbox", "/runs", "/approvals"))}
    return [path for path in paths if dashboard.get(path).status != 200]


def erase(bench, table):
    with bench.db.write() as session:
        session.exec(delete(table))


def test_a_card_with_a_reply_stands_once_with_its_buttons_and_its_replies(dashboard, bench):
    bench.model.queue("It is the mail queue.")
    with_a_card(dashboard).post("/inbox", text="Which queue?", to=1)
    bench.drain()
    for path in ("/inbox", "/inbox/1", "/inbox/2"):
        page = dashboard.get(path)
        assert "approval-1" in ids(page) and page.text.count("emails holds 1200 jobs") == 1
        assert buttons(page) == ["approve", "reject", "acknowledge post:1", "snooze_alert post:1", "mute 1"]
        assert "/runs/1" in links(page)
        assert all(words in page.text for words in ("Which queue?", "It is the mail queue.", "left today"))


def test_a_card_whose_action_failed_has_no_tick_and_tells_its_result_once(dashboard, bench):
    with_a_card(dashboard).bench.feed("restart", {"error": "no such worker"}, status=400)
    dashboard.post("/press", button="approve 1")
    bench.drain()
    for path in ("/inbox", "/inbox/1"):
        page = dashboard.get(path)
        assert "It failed." in page.text and "✅" not in page.text and "icons.svg#green" not in page.html
        assert page.text.count("no such worker") == 1
    for number in range(3):  # the result's reply is now among those that the list leaves out
        bench.clock.advance(timedelta(seconds=1))
        reply_in_inbox(bench.ambient, ME, f"Question {number}", 1)
    page = dashboard.get("/inbox")
    assert "2 earlier replies" in page.text and page.text.count("no such worker") == 1


def test_a_card_that_an_edit_replaced_decides_nothing_and_leads_to_the_new_one(dashboard, bench):
    with_a_card(dashboard).post("/approvals/1/edit", **{"revision": 0, "param:note": "Gently"})
    bench.drain()
    listed, old = dashboard.get("/inbox"), dashboard.get("/inbox/1")
    assert {"approval-1", "message-1"} <= ids(listed) and buttons(listed).count("approve") == 1
    assert buttons(old) == [] and "decides nothing any more" in old.text
    new = follow(dashboard, old, "/inbox/2")
    assert "Gently" in new.text and "From backlog" in new.text


def test_every_waiting_card_can_be_reached(dashboard, bench, monkeypatch):
    monkeypatch.setattr(inbox, "APPROVALS_SHOWN", 2)
    monkeypatch.setattr(threads, "PAGE", 1)
    bench.feed("queue", [{"name": f"queue {number}", "depth": 1200} for number in range(5)])
    dashboard.start(BACKLOG).bench.run_for("1m")
    first = dashboard.get("/inbox")
    second = follow(dashboard, first, "cards_after=2")
    third = follow(dashboard, second, "cards_after=4")
    assert "2 of 5" in first.text and "3 more cards" in first.text and "more card" not in third.text
    assert {"approval-3", "approval-4"} <= ids(second) and "approval-5" in ids(third)
    assert "approval-1" in ids(dashboard.get("/inbox?cards_after=5"))


def test_every_question_can_be_reached_however_many_wait(dashboard, bench):
    dashboard.start(DIGEST).bench.run_until("09:01")
    for number in range(threads.PAGE + 4):
        reply_in_inbox(bench.ambient, ME, f"Question {number}?")
    first = dashboard.get("/inbox")
    second = follow(dashboard, first, "before=")
    assert [(first.text + second.text).count(f"Question {number}?") for number in range(34)] == [1] * 34
    assert "message-1" in ids(second) and "Older messages" not in second.text


def test_a_long_thread_can_be_read_whole(dashboard, bench, monkeypatch):
    monkeypatch.setattr(threads, "MAX_LINES", 2)
    dashboard.start().post("/inbox", text="The first")
    for text in ("The second", "The third"):
        dashboard.post("/inbox", text=text, thread=1)
    page = dashboard.get("/inbox/threads/1")
    assert "The first" not in page.text and "The first" in follow(dashboard, page, "whole").text


def test_a_thread_has_one_draft_and_one_form_at_all_its_addresses_before_and_after_its_answer(dashboard, bench):
    def form(path):
        page = dashboard.get(path)
        [draft] = [each["data-draft"] for tag, each in page.tags if tag == "textarea"]
        return draft, page.fields.get("to"), page.fields.get("thread")

    dashboard.start().post("/inbox", text="One")
    dashboard.post("/inbox", text="Two")
    before, listed = form("/inbox/threads/1"), dashboard.get("/inbox")
    assert dead_links(dashboard, listed) == [] and "/inbox/threads/1#reply" in links(listed)
    bench.drain()
    assert before == form("/inbox/threads/1") == form("/inbox/1") and ids(listed) <= ids(dashboard.get("/inbox"))
    assert len({before[0], form("/inbox/2")[0], form("/inbox")[0]}) == 3
    assert form("/inbox") == form("/inbox?show=everywhere")
    assert "no thread 9" in dashboard.post("/inbox", text="Three", thread=9).text


def test_a_question_says_what_it_waits_for(dashboard, bench):
    bench.model.fail("overloaded", times=None)
    dashboard.start().post("/inbox", text="Anybody there?")
    assert "working on an answer" in dashboard.get("/inbox").text
    bench.clock.advance(timedelta(minutes=1))
    assert "The answer waits: no worker is running." in dashboard.get("/inbox").text
    bench.drain()
    dashboard.post("/inbox", text="Hello?", thread=1)
    text, reason = dashboard.get("/inbox").text, bench.runs()[0].reason
    assert "will try again" in reason and f"The answer waits: {reason}" in text and "working on" not in text
    assert "the message before it is answered first" in text


@pytest.mark.parametrize(
    ("options", "words"), [({"model": False}, "ANTHROPIC_API_KEY"), ({"AMBIENT_CHAT_DAILY_CAP_USD": "0"}, "$0.00")]
)
def test_a_question_with_no_key_or_no_money_is_told_so(dashboard, bench, options, words):
    dashboard.start(**options).post("/inbox", text="Anybody there?")
    bench.drain()
    text = dashboard.get("/inbox/threads/1").text.partition("Anybody there?")[2]
    assert words in text and "working on" not in text


def test_a_question_whose_run_failed_or_was_cancelled_stays(dashboard, bench):
    dashboard.start().post("/inbox", text="The cancelled one")
    with bench.db.write() as session:
        cancel_runs(session, bench.ambient.services, "somebody stopped it")
    bench.model.fail("bad_request")
    dashboard.post("/inbox", text="The failed one")
    bench.drain()
    text = dashboard.get("/inbox").text
    assert "The cancelled one The answer was cancelled: somebody stopped it." in text
    assert "The failed one" in text and "I could not answer that" in text and "The answer failed" not in text


def test_a_reply_that_has_not_landed_stands_in_its_thread(dashboard, bench):
    dashboard.start()
    with bench.db.write() as session:
        outbox.post(session, bench.clock.now(), "Nowhere to go", to="C0GONE", kind="reply", thread_ts="1.0")
    assert "Nowhere to go" in dashboard.get("/inbox/1").text
    assert "Nowhere to go" in dashboard.get("/inbox?show=everywhere").text


def test_no_link_or_button_is_left_for_what_was_pruned_or_removed(dashboard, bench):
    with_a_card(dashboard).post("/inbox", text="Which queue?", to=1)
    bench.drain()
    bench.reload("[]")
    for table in (Run, Approval):
        erase(bench, table)
    for path in ("/inbox", "/inbox/1"):
        page = dashboard.get(path)
        assert "emails holds" in page.text and buttons(page) == [] and dead_links(dashboard, page) == []
    erase(bench, Message)
    page = dashboard.get("/inbox")
    assert "Which queue?" in page.text and dead_links(dashboard, page) == []
    assert dashboard.get("/press").status == dashboard.get("/inbox/1/resend").status == 200


@pytest.mark.parametrize(
    ("action", "state"), [("mute", "Muted by the owner"), ("snooze", "Snoozed until 09:01 tomorrow")]
)
def test_mute_and_snooze_are_undone_where_they_were_pressed(dashboard, bench, action, state):
    dashboard.start(DIGEST).bench.run_until("09:01")
    dashboard.post("/press", button=f"{action} 1")
    for path in ("/inbox", "/inbox/1"):
        page = dashboard.get(path)
        assert state in page.text and "Unmute" in page.text and buttons(page) == [f"un{action} 1"]
    dashboard.post("/press", button=f"un{action} 1")
    assert buttons(dashboard.get("/inbox")) == ["snooze 1", "mute 1", "less 1"]
    bench.run_for("1d")
    assert bench.outcomes("digest") == ["posted", "posted"]


def test_a_card_keeps_its_unmute_once_it_is_settled(dashboard):
    with_a_card(dashboard).post("/press", button="mute 1")
    dashboard.post("/press", button="reject 1")
    assert buttons(dashboard.get("/inbox")) == ["unmute 1"]
