import json
from datetime import timedelta

import pytest

from tests.paths import CASES, needs_cases

FEED = "/api/v2/incidents.json"


def test_an_incident_has_its_updates_oldest_first(desk, web, clock):
    page = web.statuspage()
    incident = page.open("Errors", "Looking.", impact="major", components=["API", "API"])
    clock.advance(timedelta(minutes=5))
    page.update(incident, "Found it.")
    page.resolve(incident, "Fixed.")
    [item] = desk.items("anthropic-status")
    assert [update["body"] for update in item.pop("updates")] == ["Looking.", "Found it.", "Fixed."]
    assert item == {
        "id": incident,
        "name": "Errors",
        "status": "resolved",
        "impact": "major",
        "open": False,
        "url": f"{web.url}/incidents/{incident}",
        "components": ["API"],
        "created_at": "2027-01-04T08:00:00Z",
        "resolved_at": "2027-01-04T08:05:00Z",
    }


@pytest.mark.parametrize("tail", ["", "/", "/api/v2", "/api/v2/summary.json", "/api/v2/incidents/unresolved.json"])
def test_any_address_of_the_page_will_do(desk, web, tail):
    web.statuspage().open("Errors")
    assert desk.ids({"type": "statuspage", "url": web.url + tail}) == ["incident1"]


def test_fields_that_pages_leave_out_are_not_needed(desk, web):
    update = {"id": "u", "status": "investigating", "affected_components": [{"name": "CDN"}]}
    incident = {"id": "a", "name": "Slow", "status": "investigating", "shortlink": None, "incident_updates": [update]}
    web.route(FEED, {"incidents": [incident]})
    [item] = desk.items("anthropic-status")
    assert (item["open"], item["components"], item["url"]) == (True, ["CDN"], f"{web.url}/incidents/a")


def test_a_healthy_page_may_have_no_list(desk, web):
    web.route(FEED, {"page": {"id": "p"}})
    assert desk.items("anthropic-status") == []


@pytest.mark.parametrize("body", ["<!DOCTYPE html><h1>Back soon</h1>", "{}", '{"error": "maintenance"}', "[]", ""])
def test_anything_else_that_answers_200_is_a_failure_and_not_all_clear(desk, web, body):
    web.route(FEED, text=body)
    assert desk.failure("anthropic-status").retry_at is None


@needs_cases
def test_recorded_pages_read_as_expected(desk, web):
    for name, expected in json.loads((CASES / "statuspage" / "expected.json").read_text()).items():
        web.route(FEED, text=(CASES / "statuspage" / name).read_bytes())
        items = desk.items("anthropic-status")
        assert len(items) == expected["incidents"]
        assert [item["id"] for item in items if item["open"]] == expected["unresolved"]
        assert {item["id"]: item["updates"][-1]["status"] for item in items} == expected["latest_status"]
