"""A calendar routine's `sources`: background for its meetings."""

import os
import threading
from zoneinfo import ZoneInfo

import pytest

from bot.agent.data import as_json
from bot.operations.wake import wake_for_webhook
from bot.runs.record import Record
from bot.sources.http import HttpSource
from bot.triggers import calendar as routines
from bot.triggers.relevance import MAX_BYTES, bearing_on
from tests.conftest import START
from tests.standins.slack_workspace import MEMBER, OWNER
from tests.triggers.test_calendar import calendar, event, times  # noqa: F401

ANA = "ATTENDEE;CN=Ana Ruiz:mailto:ana@acme.example"
MAIL = [
    {"id": "1", "subject": "Lunch menu", "from": "cook@example.com", "date": "2027-01-03T09:00:00Z"},
    {"id": "2", "subject": "Term sheet", "from": "ana@acme.example", "date": "2027-01-01T09:00:00Z"},
]


def config(routine="pre_meeting", keys="every: 30m", mail='{type: http, url: "${WEB}/mail"}', team=""):
    return f"""
        sources:
          team: {{type: ics, url: "${{WEB}}/team.ics", {team}}}
          mail: {mail}
        triggers: [{{name: meetings, type: calendar, source: team, routine: {routine}, sources: [mail], {keys}}}]
    """


@pytest.fixture
def board(bench, calendar):  # noqa: F811
    calendar(event("Board", "1000", ANA))
    bench.feed("mail", MAIL)
    return calendar


def reads(bench):
    return bench.web.requests_to("/mail")


def test_a_prep_knows_the_last_mail_which_is_read_only_for_it_and_is_no_news(bench, board):
    bench.start(config()).run_until("12:00")
    (request,) = bench.model.requests
    prompt = request.prompt
    assert prompt.index("Board") < prompt.index("Term sheet") < prompt.index("Lunch menu")
    assert len(reads(bench)) == 1 and '"change"' not in prompt
    assert times(bench) == ["09:45"] and "Lunch" not in bench.posts()[0]
    (run,) = [run for run in bench.runs() if run.outcome == "posted"]
    assert [(saw.source, saw.count) for saw in Record.of(run).saw] == [("team", 1), ("mail", 2)]


def test_the_follow_up_knows_the_minutes(bench, board):
    for name, text, age in (("board.md", "Ana sends the deck", 0), ("hiring.md", "Two offers", 86_400 * 3)):
        (bench.directory / "minutes").mkdir(exist_ok=True)
        bench.write(text, f"minutes/{name}")
        os.utime(bench.directory / "minutes" / name, (START.timestamp() - age,) * 2)
    bench.start(config("follow_up", "", "{type: file, path: minutes/}")).run_until("19:00")
    (request,) = bench.model.requests
    assert request.prompt.index("Ana sends the deck") < request.prompt.index("Two offers")
    assert "what was decided" in request.prompt and "do not know what was said" not in request.text


def test_with_no_minutes_the_follow_up_does_not_claim_any(bench, board):
    bench.feed("mail", [])
    bench.start(config("follow_up", "")).run_until("19:00")
    assert "do not know what was said" in bench.model.requests[0].prompt


def test_when_money_is_short_background_gives_way_to_every_meeting(bench, board):
    board(*(event(f"Topic{hour}", f"{hour}00", ANA) for hour in range(10, 16)))
    bench.feed("mail", [MAIL[1] | {"id": n, "body": "word " * 300} for n in range(20)])
    bench.start(config("morning_brief", "at: '09:00', budgetUsd: 0.05")).run_until("10:00")
    (request,) = bench.model.requests
    assert all(f"Topic{hour}" in request.prompt for hour in range(10, 16))
    assert 0 < request.prompt.count("Term sheet") < 19


def test_an_unreadable_source_is_said_and_costs_no_prep(bench, board):
    bench.feed("mail", [], status=503)
    bench.start(config()).run_until("11:00")
    assert times(bench) == ["09:45"] and "Could not read mail" in bench.posts()[0]
    assert "503" in bench.model.requests[0].prompt and bench.trigger("meetings").failures == 0


def test_a_slow_source_does_not_hold_up_a_prep(bench, board, monkeypatch):
    answer = threading.Event()
    monkeypatch.setattr(routines, "PREP_WAITS_SECONDS", 0.05)
    monkeypatch.setattr(HttpSource, "read", lambda *_: answer.wait(20) and [])
    bench.start(config()).run_until("11:00")
    answer.set()
    assert times(bench) == ["09:45"] and "Could not read mail: it did not answer within 0.05s" in bench.posts()[0]


def test_a_last_run_source_serves_each_prep(bench, board):
    board(event("Board", "1000", ANA), event("Deal", "1100", ANA))
    bench.start(config(mail='{type: http, url: "${WEB}/mail?since={{ last_run }}"}')).run_until("12:00")
    assert [each.query["since"] for each in reads(bench)] == ["2027-01-03T09:45:00Z", "2027-01-03T10:45:00Z"]


def test_the_calendars_fields_hide_from_the_model_and_not_from_the_routine(bench, board):
    board(event("Board", "1000", ANA, "LOCATION:Room 4"), event("Off", "1100", "STATUS:CANCELLED"))
    bench.start(config(team="fields: [summary]")).run_until("12:00")
    (request,) = bench.model.requests
    assert "10:00–10:30" in request.prompt and "Room 4" not in request.prompt and "Ruiz" not in request.prompt
    assert request.prompt.index("Term sheet") < request.prompt.index("Lunch menu")


def test_an_event_of_a_background_source_wakes_no_routine(bench, board):
    bench.start(config("morning_brief", "at: '09:00'", "{type: webhook, secret: long-enough}"))
    wake_for_webhook(bench.ambient, "mail", {"authorization": "Bearer long-enough"}, b'{"title": "Board pack"}')
    bench.run_until("10:00")
    assert times(bench) == ["09:00"] and "Board pack" in bench.model.requests[0].prompt


def test_each_person_gets_their_own_background(bench, board):
    people = f"    people: {{me: {{slack: {OWNER}, box: mine}}, ben: {{slack: {MEMBER}}}}}"
    mail = '{type: http, url: "${WEB}/mail?box={{ person.box }}"}'
    bench.start(config(keys="every: 30m, forEach: people", mail=mail) + people, slack=True, AMBIENT_OWNER=OWNER)
    bench.run_until("11:00")
    assert [each.query["box"] for each in reads(bench)] == ["mine"]
    assert sorted("Term sheet" in request.prompt for request in bench.model.requests) == [False, True]
    assert sum("has no box account" in post for post in bench.posts()) == 1


MEETING = {
    "id": "m",
    "summary": "Board call",
    "start": "2027-01-04T10:00:00Z",
    "attendees": ["Ana Ruiz <ana@acme.example>", "me@example.com"],
}


def chosen(**items):
    return bearing_on([MEETING], items, ["me@example.com"], ZoneInfo("Asia/Tokyo"))


def test_what_bears_on_the_meeting_comes_first_and_then_the_newest():
    items = [
        {"id": "older", "to": "me@example.com", "at": "2026-12-01T00:00:00Z"},
        {"id": "newer", "text": "a manager's keyboard", "at": "2026-12-02T00:00:00Z"},
        {"id": "that day", "at": "2027-01-03T20:00:00Z"},
        {"id": "earlier mail", "from": "ANA@acme.example", "at": "2026-11-01T00:00:00Z"},
        {"id": "last mail", "author": "Ana Ruiz", "at": "2026-11-02T00:00:00Z"},
        {"id": "minutes", "name": "2027-01-04-board-call.md"},
    ]
    order = ["minutes", "last mail", "earlier mail", "that day", "newer", "older"]
    assert [each.item["id"] for each in chosen(it=items)] == order


def test_sources_share_a_bounded_room():
    large = [{"id": str(n), "text": "Board call " * 600} for n in range(40)]
    found = chosen(notes=large, mail=[{"id": str(n), "from": "ana@acme.example"} for n in range(3)])
    assert sum(each.source == "mail" for each in found) == 3
    assert MAX_BYTES / 2 < sum(len(as_json(each.item)) for each in found) <= MAX_BYTES
