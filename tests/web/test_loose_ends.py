"""The page of loose ends, and its API."""

import pytest

CONFIG = """
sources: {sites: {type: http, url: "${WEB}/sites"}}
triggers:
  - {name: down, type: threshold, watch: sites.ok == false, message: "{{ item.id }} is down"}
"""


@pytest.fixture
def dashboard(dashboard):
    dashboard.bench.feed("sites", [{"id": "<b>shop</b>", "ok": False}])
    dashboard.start(CONFIG).bench.run_for("1m")
    return dashboard


def test_the_page_shows_an_alert_as_text_and_takes_it(dashboard):
    assert "<b>shop</b> is down" in dashboard.get("/loose-ends").text
    dashboard.post("/press", button="acknowledge 1")
    assert "has it" in dashboard.get("/loose-ends").text and "Acknowledged by" in dashboard.get("/inbox").text
    dashboard.bench.feed("sites", [{"id": "<b>shop</b>", "ok": True}])
    dashboard.bench.run_for("1m")
    assert "Nothing is open" in dashboard.get("/loose-ends").text
    assert "recovered" in dashboard.get("/loose-ends?closed=true").text


def test_the_api_does_what_the_command_does(dashboard):
    api = dashboard.api
    assert "takes only: acknowledge" in api.post("/api/loose-ends/1/done").json()["error"]
    assert api.post("/api/loose-ends/2/done").status_code == 404
    assert api.post("/api/loose-ends/1/acknowledge").status_code == 200
    (end,) = api.get("/api/loose-ends?all=true").json()
    assert end.items() >= {"id": 1, "kind": "alert", "status": "acknowledged", "url": None}.items()
