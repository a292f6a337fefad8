"""What every form and parameter shares: done once, and refused in plain words."""

from concurrent.futures import ThreadPoolExecutor

from bot.web import once
from tests.web.configs import DIGEST, with_a_card


def chats(dashboard):
    return len(dashboard.api.get("/api/runs?kind=chat").json())


def test_a_form_that_arrives_many_times_at_once_is_done_once(dashboard):
    fields = dashboard.start(DIGEST).get("/inbox").fields | {"text": "What is due?"}
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda _: dashboard.post("/inbox", **fields), range(4)))
    assert ([page.status for page in pages], chats(dashboard)) == ([200] * 4, 1)
    dashboard.post("/inbox", **fields | {"text": "What is due today?"})
    assert chats(dashboard) == 2


def test_a_form_that_was_refused_is_tried_again(dashboard, bench):
    dashboard.start()
    assert dashboard.post("/triggers/digest/wake", once="a").status == 404
    bench.reload(DIGEST)
    assert ["Woke digest." in dashboard.post("/triggers/digest/wake", once="a").text for _ in range(2)] == [True, True]
    assert [run["woke_by"] for run in dashboard.api.get("/api/runs").json()].count("wake") == 1


def test_a_form_that_broke_off_is_repeated_only_after_a_warning(dashboard, monkeypatch):
    dashboard.start(DIGEST)
    monkeypatch.setattr(once, "WAIT_SECONDS", 0)
    with monkeypatch.context() as broken:
        broken.setattr(once, "keep_answer", lambda *_: 1 / 0)
        assert dashboard.api.post("/inbox", data={"text": "Hello", "once": "a"}).status_code == 500
    assert "may have been done" in dashboard.post("/inbox", text="Hello", once="a").text
    assert chats(dashboard) == 1
    dashboard.post("/inbox", text="Hello", once="a")
    assert chats(dashboard) == 2


def test_approve_with_no_script_compares_the_texts_and_the_revision(dashboard, bench):
    def approve(revision, note):
        return dashboard.post("/approvals/1/decide", choice="approve", revision=revision, **{"param:note": note}).text

    with_a_card(dashboard).api.post("/api/approvals/1/edit", json={"revision": 0, "texts": {"note": "One\ntwo"}})
    assert "edited since you saw it" in approve(0, "Restart emails")
    assert "Nothing was approved" in approve(1, "One\r\nthree")
    assert dashboard.get("/approvals/1/decide").response.url.path == "/approvals/1"
    assert "Approved: restart" in approve(1, "One\r\ntwo")
    bench.drain()
    assert [request.json for request in bench.web.requests_to("/restart")] == [{"note": "One\ntwo"}]


def test_a_confirmation_too_long_for_a_cookie_is_cut_and_says_so(dashboard):
    with_a_card(dashboard).api.post("/api/approvals/1/edit", json={"revision": 0, "texts": {"note": "é" * 900}})
    page = dashboard.post("/approvals/1/decide", choice="approve", revision=1)
    assert page.text.endswith("éé…") and len(page.response.history[0].headers["set-cookie"]) < 4096


def test_a_wrong_parameter_is_named_in_plain_words(dashboard):
    api = dashboard.start(DIGEST).api
    answers = {
        "'run_id' must be a whole number.": api.get("/runs/abc"),
        "'limit' must be at least 1.": api.get("/api/runs?limit=0"),
        "'when' must be 'now' or 'next'.": api.post("/triggers/digest/wake", data={"when": "soon"}),
        "'text' is missing. 'txet' is not a key that is known here.": api.post("/api/inbox", json={"txet": "a"}),
        "'text' must be text.": api.post("/api/inbox", json={"text": 3}),
        "The body must be a JSON object.": api.post("/api/inbox", json=[1]),
        "The body is not valid JSON.": api.post(
            "/api/inbox", content="{", headers={"Content-Type": "application/json"}
        ),
    }
    assert "nothing at this address" in dashboard.get("/runs/abc").text
    assert [(each.status_code, each.json()["error"]) for each in answers.values()] == [(422, text) for text in answers]
