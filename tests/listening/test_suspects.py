"""Which messages may be questions or promises, and when a promise falls due. The examples are model-labelled."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.listening.suspects import could_be_one, suspect
from tests.listening.scripts import ZONE, at, said, shown

QUESTIONS = [
    "How do I reset a customer's password?",
    "anyone know why staging is so slow",
    "Hi all, does anybody have the VPN config",
    "can someone look at the failing build",
    "hey team - could somebody review my PR please",
    "is there a way to export invoices as CSV",
    "where's the runbook for the queue",
    "is staging down",
    "I can't log in, please help",
    "who owns the billing service",
    "how do i get access to grafana",
    "any idea why the cron didn't run",
    "quick question: which region do we deploy to",
    "I was wondering if anyone has the slides",
    "The export fails with a 500. Any pointers appreciated",
    "The build is red. Is that expected? Thanks!",
    "*Is the API down?*",
    "is prod down?!",
    "is prod down? :thinking_face:",
    "Why?? is it down for you too",
    "ETA on the hotfix?",
    "Can you open https://example.com/a?b=1?",
    "what does `foo?.bar` do?",
    "> the deploy failed\nwhich one?",
    'What does "quota exceeded" mean?',
    "Is the ticket (https://example.com/t?id=4) still open?",
    "デプロイは終わりましたか？",
    "谁有权限？谢谢",
    "هل الخادم يعمل؟",
    "¿Alguien sabe dónde está el informe",
    "Weiß jemand, wo der Bericht liegt?",
    "Will you send it Thursday?",
    "Should I send it Thursday?",
    "any update on the invoice export?",
    "Thanks! And how do I rotate the key?",
    "@ben can you check the logs",
    "<!here> is anyone using the test cluster",
]
NEITHER = [
    *("", "?", "???", "？", "?!", "huh?", "what?", "wait, what?", "really?", "lol seriously??", "ok?"),
    *("bump", "Bump?", "any update?", "Any updates on this?", "anyone?", "@ben ?", "@ben any news?", "+1", "same here"),
    "https://example.com/search?q=why&page=2",
    "see the docs (https://example.com/a?b=1) for more",
    "dashboards: grafana.example.com/d/abc?orgId=1&from=now",
    "https://example.com/what?",
    "GET /api/users?id=3 returns 200 again",
    "use `a ? b : c` here",
    "```\nSELECT * FROM t WHERE id = ?\n```",
    "```\nnever closed, is it?",
    "> is prod down?\nit was, for a minute",
    'The customer wrote "where is my order?" and I replied',
    "(Forwarded message)\nCan anyone help?",
    "~is prod down?~",
    "it broke on Tuesday (I think?) and is fine now",
    "Anyone can join the call",
    "If anyone needs me I'm in the kitchen",
    "let me know if anyone has trouble",
    "What a day",
    "How we deploy is in the wiki",
    "When the build is green we ship",
    "Who knew?",
    "Morning all, how's it going?",
    "what could possibly go wrong?",
    "Will is on call",
    "Do it now",
    "Have a good weekend",
    "I'll be out Thursday",
    "I’ll be OOO next week",
    "I'll be back at 3pm",
    "I'll be there in 10 minutes",
    "I will be working from home tomorrow",
    "I'll take Friday off",
    "I'll see you tomorrow",
    "I'm going to Berlin on Thursday",
    "I'm going to the dentist tomorrow",
    "I'll miss standup tomorrow",
    "I won't send it Thursday",
    "I will not have it by Friday",
    "I'll never finish this today",
    "I don't think I'll have it by Friday",
    "maybe I'll look tomorrow",
    "I'll take a look",
    "I'll send it, but I'm out Thursday",
    "I sent it Thursday",
    "It broke on Monday, I'll take a look",
    "I'll check what happened last Friday",
    "I'll look at Monday's logs",
    "Ben will send it Thursday",
    "It will rain tomorrow",
    'She said "I\'ll send it Thursday"',
    "> I'll send it Thursday",
    "~I'll send it Thursday~",
    "I'll do it in 300 days",
    "I'll send it on Feb 30",
    "feeling ill today",
    "I'll bump it to 3 replicas",
]
PROMISES = {  # written on Monday 4 January at 10:00
    "I'll send it Thursday": "Thu 07 Jan 18:00",
    "Ill send it thurs": "Thu 07 Jan 18:00",
    "will do by EOD": "Mon 04 Jan 18:00",
    "Sure, will fix today": "Mon 04 Jan 18:00",
    "@ben will send the numbers tomorrow": None,
    "I’ll have it tomorrow morning": "Tue 05 Jan 12:00",
    "I'll get back to you first thing tomorrow": "Tue 05 Jan 12:00",
    "I'll do it in the morning": "Tue 05 Jan 12:00",
    "I'll push the fix this afternoon": "Mon 04 Jan 18:00",
    "I'll finish it tonight": "Mon 04 Jan 23:59",
    "I'll have it by 3pm": "Mon 04 Jan 15:00",
    "I'll have it by 3": "Mon 04 Jan 15:00",
    "I'll have it by 11": "Mon 04 Jan 11:00",
    "I'll have it by 9am": "Tue 05 Jan 09:00",
    "I'll have it by 3:30 p.m. tomorrow": "Tue 05 Jan 15:30",
    "I'll have it Wednesday at 14:15": "Wed 06 Jan 14:15",
    "I'll have it by 12pm": "Mon 04 Jan 12:00",
    "I'll have it by noon Friday": "Fri 08 Jan 12:00",
    "I'll have it by 3pm PT": "Tue 05 Jan 00:00",
    "I'll look in an hour": "Mon 04 Jan 11:00",
    "I'll look in half an hour": "Mon 04 Jan 10:30",
    "I'll look in 20 mins": "Mon 04 Jan 10:20",
    "I'll look in ~2h": "Mon 04 Jan 12:00",
    "I'll reply within 2-3 days": "Thu 07 Jan 18:00",
    "I'll reply in 5 business days": "Mon 11 Jan 18:00",
    "I'll write it up in two weeks": "Mon 18 Jan 18:00",
    "I'll write it up next week": "Fri 15 Jan 18:00",
    "I'll write it up by end of next week": "Fri 15 Jan 18:00",
    "I'll write it up Tuesday next week": "Tue 12 Jan 18:00",
    "I'll write it up next Thursday": "Thu 14 Jan 18:00",
    "I'll write it up Monday": "Mon 11 Jan 18:00",
    "I'll write it up by end of week": "Fri 08 Jan 18:00",
    "I'll write it up by the end of the month": "Sun 31 Jan 18:00",
    "I'll write it up today or tomorrow": "Tue 05 Jan 18:00",
    "I'll write it up the day after tomorrow": "Wed 06 Jan 18:00",
    "I'll pay it on Jan 5": "Tue 05 Jan 18:00",
    "I'll pay it by 12th February": "Fri 12 Feb 18:00",
    "I'll pay it by the 3rd": "Wed 03 Feb 18:00",
    "I'll pay it on 2027-01-20": "Wed 20 Jan 18:00",
    "I'll pay it by 1/15": "Fri 15 Jan 18:00",
    "I'll pay it by 15/1": "Fri 15 Jan 18:00",
    "I'm going to draft the plan tomorrow": "Tue 05 Jan 18:00",
    "We will ship the patch on Wednesday": "Wed 06 Jan 18:00",
    "You'll have it by Friday": "Fri 08 Jan 18:00",
    "Let me get back to you tomorrow": "Tue 05 Jan 18:00",
    "Tomorrow I'll clean up the alerts": "Tue 05 Jan 18:00",
    "I'll be sending the contract on Friday": "Fri 08 Jan 18:00",
    "I can't today, but I'll send it Wednesday": "Wed 06 Jan 18:00",
    "I'm out Friday so I'll send it Thursday": "Thu 07 Jan 18:00",
    "I'll send it Thursday, I'm out Friday": "Thu 07 Jan 18:00",
    "I'll send it Tuesday instead of Thursday": "Tue 05 Jan 18:00",
    "I'll prepare the Friday demo by Wednesday": "Wed 06 Jan 18:00",
    "I'll send it Thursday for the Monday meeting": "Thu 07 Jan 18:00",
    "I'll have it ready for Friday": "Fri 08 Jan 18:00",
    "Expect the draft by Friday": "Fri 08 Jan 18:00",
    "I'll send Friday's notes tomorrow": "Tue 05 Jan 18:00",
    "I'll send it ~Friday~ Wednesday": "Wed 06 Jan 18:00",
    "I'll send it Thursday, ok?": "Thu 07 Jan 18:00",
    "I'll send it Thursday. Does that work for legal?": "Thu 07 Jan 18:00",
    "I'll draft it tomorrow. I'll publish it Friday.": "Fri 08 Jan 18:00",
}


@pytest.mark.parametrize("text", QUESTIONS)
def test_a_question_is_found(text):
    found = suspect(said(text), ZONE)
    assert found and (found.kind, found.due_at) == ("question", None)


@pytest.mark.parametrize("text", NEITHER)
def test_other_words_are_neither(text):
    assert suspect(said(text), ZONE) is None


@pytest.mark.parametrize("text", PROMISES)
def test_a_promise_falls_due_when_its_time_is_over(text):
    found = suspect(said(text), ZONE)
    assert (found and (found.kind, found.waits_on, shown(found.due_at))) == (
        PROMISES[text] and ("promise", "ana", PROMISES[text])
    )


@pytest.mark.parametrize(
    ("text", "waits_on"),
    [
        ("@ben can you check the logs?", "ben"),
        ("Is the report final, @cat? cc @ben", "cat"),
        ("Is the report final? cc @ben", None),
        ("Did anyone review @ben's PR?", None),
        ("> @ben said so\nis that right?", None),
        ("<!here> is the report final?", None),
    ],
)
def test_a_question_waits_on_whom_it_addresses(text, waits_on):
    assert suspect(said(text), ZONE).waits_on == waits_on


@pytest.mark.parametrize("how", [{"by_bot": True}, {"to_bot": True}, {"person": None}])
@pytest.mark.parametrize("text", ["Is prod down?", "I'll send it Thursday"])
def test_only_what_people_say_to_each_other_counts(text, how):
    assert could_be_one(said(text))
    assert suspect(said(text, **how), ZONE) is None


@pytest.mark.parametrize(
    ("written", "zone", "text", "due"),
    [
        ("2027-01-05T02:00", "America/Los_Angeles", "tomorrow", "2027-01-06T02:00"),  # it is Monday there
        ("2027-01-04T20:00", "Asia/Tokyo", "tomorrow", "2027-01-06T09:00"),  # and Tuesday there
        ("2027-03-27T09:00", "Europe/Berlin", "tomorrow at 9am", "2027-03-28T07:00"),  # the clocks go forward
        ("2027-03-28T00:30", "Europe/Berlin", "in 2 hours", "2027-03-28T02:30"),
        ("2026-12-31T09:00", "UTC", "on Jan 5", "2027-01-05T18:00"),
        ("2027-01-04T19:00", "UTC", "by EOD", "2027-01-04T23:59"),
        ("2027-01-04T01:00", "UTC", "in the morning", "2027-01-04T12:00"),
        ("2027-01-09T10:00", "UTC", "this week", "2027-01-15T18:00"),  # on a Saturday
        ("2027-01-07T10:00", "UTC", "in 2 days", "2027-01-11T18:00"),  # not on a Saturday
    ],
)
def test_its_time_is_in_its_writers_zone(written, zone, text, due):
    message = said(f"I'll send it {text}", when=datetime.fromisoformat(written).replace(tzinfo=UTC))
    assert suspect(message, ZoneInfo(zone)).due_at == datetime.fromisoformat(due).replace(tzinfo=UTC)


def test_a_time_that_was_over_at_the_edit_counts_from_the_edit():
    assert suspect(said("I'll send it tomorrow", edited_at=at("Mon 10:05")), ZONE).due_at == at("Tue 18:00")
    assert suspect(said("I'll send it tomorrow", edited_at=at("Thu 09:00")), ZONE).due_at == at("Fri 18:00")
