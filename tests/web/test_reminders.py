"""Reminders, schedules and follow-ups in the Inbox and in "Next 24 hours"."""

import re

import pytest

from bot.store.tables import Trigger
from bot.web import agenda
from tests.conversations.conftest import Talk
from tests.standins.model import tool_call
from tests.standins.slack import MEMBER, OWNER
from tests.web.configs import MARKUP
from tests.web.test_inbox import buttons, dead_links, follow, ids, links

GENERATED = re.compile(r"(reminder|schedule)-\d+-[0-9a-f]{4}")


@pytest.fixture
def talk(bench):
    return Talk(bench)


def ask(dashboard, talk, tool="remind", **arguments):
    talk.answers.append(tool_call(tool, **arguments))
    dashboard.post("/inbox", text="Would you, please?")
    dashboard.bench.drain()


def part(page, id):
    """The words of the section with that id."""
    return page.html.partition(f'id="{id}"')[2].partition("</section>")[0]


def test_a_reminder_is_listed_by_its_text_with_its_thread_and_can_be_deleted(dashboard, bench, talk):
    ask(dashboard.start(), talk, text=f"call {MARKUP}", at="2027-01-04T15:00")
    for path in ("/", "/inbox"):
        page = dashboard.get(path)
        assert f"call {MARKUP} Reminder" in page.text and "15:00" in page.text and not GENERATED.search(page.text)
        assert "Would you, please?" in follow(dashboard, page, "/inbox/threads/").text
        assert "reminder-1" in ids(page) and buttons(page) == ["schedule_delete 1"]
    assert "Deleted the reminder “call <img" in dashboard.post("/press", button="schedule_delete 1").text
    assert "already deleted" in dashboard.post("/press", button="schedule_delete 1").text
    assert "is gone" in dashboard.post("/press", button="schedule_delete 9").text
    bench.run_until("16:00")
    assert bench.messages("post") == [] and buttons(dashboard.get("/inbox")) == []


def test_a_reminder_that_has_fired_goes_by_its_text_and_says_so_when_deleted(dashboard, bench, talk):
    ask(dashboard.start(), talk, text="stretch", at="2027-01-04T09:00")
    bench.run_until("09:01")
    assert "has already run" in dashboard.post("/press", button="schedule_delete 1").text
    for path in ("/inbox", f"/inbox/{bench.messages('post')[0].id}"):
        page = dashboard.get(path)
        assert '<b class="name">stretch</b>' in page.html and not GENERATED.search(page.html)
    assert "<h1>stretch</h1>" in page.html


def test_a_frequent_reminder_and_a_schedule_have_rows_and_a_muted_one_stays_in_the_inbox(dashboard, bench, talk):
    ask(dashboard.start(), talk, text="drink water", cron="0 * * * *")
    ask(dashboard, talk, "schedule", prompt="Sum up my week", cron="0 17 * * 5")
    dashboard.post("/press", button="approve 1")
    overview, inbox = dashboard.get("/"), dashboard.get("/inbox")
    assert "drink water" in part(overview, "next") and "Sum up my week" not in overview.text
    assert buttons(inbox) == ["schedule_delete 1", "schedule_delete 2"] and not GENERATED.search(inbox.text)
    assert "Paused “drink water”." in dashboard.post("/press", button="mute 1").text
    assert "drink water" not in part(dashboard.get("/"), "next") and "unmute 1" in buttons(dashboard.get("/inbox"))


def test_a_follow_up_is_listed_with_its_thread_a_snooze_and_a_delete(dashboard, bench, talk):
    talk.insights.append({"outcome": "partial", "next_check_at": "2027-01-04T16:00Z", "reason": "whether it ran"})
    dashboard.start().post("/inbox", text="How do I migrate?")
    bench.run_for("31m")
    [pending] = talk.pending()
    for path in ("/inbox", "/"):
        page = dashboard.get(path)
        assert "Whether it ran" in page.text and f"follow-up-{pending.id}" in ids(page)
        assert "How do I migrate?" in follow(dashboard, page, "/inbox/threads/").text
        assert buttons(page)[-2:] == [f"follow_up_snooze {pending.id}", f"follow_up_cancel {pending.id}"]
    bench.run_until("16:01")
    assert "has already gone out" in dashboard.post("/press", button=f"follow_up_cancel {pending.id}").text


def test_a_teammates_reminder_and_follow_up_show_no_text_and_no_thread(dashboard, bench, talk):
    dashboard.start(slack=True, AMBIENT_OWNER=OWNER, AMBIENT_USERS=MEMBER)
    talk.answers.append(tool_call("remind", text="confidential", at="2027-01-04T15:00", timezone="UTC"))
    talk.insights.append({"outcome": "partial", "next_check_at": "2027-01-04T16:00Z", "reason": "confidential"})
    talk.say(MEMBER, "A confidential wish")
    bench.run_for("31m")
    name, [trigger] = bench.ambient.people.name(MEMBER), bench.rows(Trigger)
    for path in ("/", "/inbox"):
        page = dashboard.get(path)
        assert f"{name}'s private reminder" in page.text and f"{name}'s private follow-up" in page.text
        assert "confidential" not in page.html.lower() and not any("/threads/" in link for link in links(page))
        assert "schedule_delete 1" not in buttons(page) and dead_links(dashboard, page) == []
    assert dashboard.get("/inbox/threads/1").status == dashboard.post("/inbox", text="Hi", thread=1).status == 404
    assert "not yours" in dashboard.post("/press", button="schedule_delete 1").text
    assert bench.trigger(trigger.name).removed_at is None


def test_the_next_24_hours_account_for_every_wake(dashboard, monkeypatch):
    monkeypatch.setattr(agenda, "WAKES_FOLDED", 3)
    often = [f"- {{name: often {n}, type: cron, schedule: '*/20 * * * *', message: Hi}}" for n in range(51)]
    daily = [f"- {{name: daily {n}, type: cron, schedule: '{n} 12 * * *', message: Hi}}" for n in range(13)]
    page = dashboard.start("\n".join(often + daily)).get("/")
    assert {f"wake-daily%20{n}" for n in range(11)} <= ids(page)
    assert "5 more 12:08 daily 8" in page.text and "The other 2 are under" in page.text
    assert "and 45 more" in page.text
