from datetime import UTC, date, datetime, timedelta
from urllib.parse import quote

from bot.agent import memory
from bot.operations.ambient import Actor
from bot.operations.budget import Account, Budget, DayTotal, Point
from bot.operations.reply import reply
from bot.store.tables import Fact
from bot.web import charts
from tests.standins.slack import MEMBER, OWNER
from tests.web.configs import DIGEST, MARKUP, with_a_card
from tests.web.pages import crawl

TEAM = """\
sources:
  down: {type: http, url: "${WEB}/down"}
agents:
  lead: {description: Runs marketing., team: [writer]}
  writer:
    toolsAllowed: [look]
    heartbeats:
      - {name: ideas, every: 1m, preFilter: down, prompt: Any ideas}
      - {name: daily, daily: "08:01", prompt: Hi.}
triggers: []
"""


def test_every_link_works_nothing_loads_from_elsewhere_and_text_stays_text(dashboard, bench):
    bench.model.queue(f"{MARKUP} [x](javascript:alert(1))")
    with_a_card(dashboard, MARKUP).post("/inbox", text=MARKUP)
    bench.drain()
    pages = crawl(dashboard)
    assert {"/approvals/1", "/runs/1", "/inbox/1", "/agents/default", "/editor/heartbeat", "/api/docs"} <= set(pages)
    assert MARKUP in pages["/"].text and MARKUP in pages["/inbox"].text
    for path, page in pages.items():
        assert page.status == 200 and "default-src 'none'" in page.response.headers["content-security-policy"], path
        for tag, attributes in page.tags:
            address = attributes.get("src") or attributes.get("href") or "/"
            assert tag != "img" and address[0] in "/#" and not address.startswith("//"), (path, tag)


def test_a_name_with_any_characters_has_its_page_and_can_be_woken(dashboard, bench):
    name = "ops/wake ?#%2F <b>é"
    dashboard.start(DIGEST.replace("digest", f"'{name}'"))
    path = f"/triggers/{quote(name, safe='')}"
    assert ("a", {"class": "name", "href": path}) in dashboard.get("/triggers").tags
    assert "It would ask the model" in dashboard.post(f"{path}/dry-run").text and bench.model.requests == []
    dashboard.post(f"{path}/wake")
    bench.drain()
    assert "Posted" in dashboard.get(path).text


def test_a_trigger_links_to_its_lines_in_the_editor(dashboard):
    page = dashboard.start(DIGEST).get("/triggers/digest")
    assert ("a", {"href": "/editor/triggers?entry=digest"}) in page.tags and "triggers.yaml, line 2" in page.text
    assert "digest, lines 2–6" in dashboard.get("/editor/triggers?entry=digest").text


def test_a_dry_run_shows_the_message_and_a_reason_keeps_the_case_of_a_name(dashboard, bench):
    with_a_card(dashboard)
    assert "queue.depth >= 1000: 1 item" in dashboard.get("/activity").text
    bench.feed("queue", [{"name": "exports", "depth": 5000}])
    bench.clock.advance(timedelta(minutes=1))
    assert "exports holds 5000 jobs." in dashboard.post("/triggers/backlog/dry-run").text


def test_a_disabled_trigger_comes_first_and_can_be_re_enabled(dashboard, bench):
    dashboard.start(TEAM).bench.run_for("6m")
    overview = dashboard.get("/").text
    assert overview.index("ideas · Disabled after 5 failures") < overview.index("Today's budget")
    assert "ideas" in dashboard.get("/triggers?show=disabled").text
    assert "No trigger is failing" in dashboard.get("/triggers?show=failing").text
    assert "Re-enable" in dashboard.get("/triggers/ideas").text
    dashboard.post("/triggers/ideas/resume")
    assert "Nothing needs you" in dashboard.get("/").text


def test_activity_is_filtered_and_opens_on_the_record(dashboard, bench):
    dashboard.start(TEAM).bench.run_for("2m")
    failed = dashboard.get("/activity?outcome=failed").text
    assert "ideas" in failed and "daily" not in failed
    assert "did you mean 'daily'" in dashboard.get("/activity?trigger=dayly").text
    assert "The prompt" in dashboard.get(f"/runs/{bench.runs('daily')[0].id}").text


def test_the_switch_pauses_everything(dashboard, bench):
    assert "Resume everything" in dashboard.start(DIGEST).post("/pause").text
    bench.run_until("10:00")
    assert bench.posts() == []
    assert "Pause everything" in dashboard.post("/resume").text


def test_a_reply_in_the_inbox_is_answered_in_its_thread(dashboard, bench):
    bench.model.queue("Two things wait.", "The second is the launch.")
    dashboard.start(DIGEST).bench.run_until("09:01")
    dashboard.post("/inbox", text="What is the second?", to=1)
    assert "working on an answer" in dashboard.get("/inbox/1").text
    bench.drain()
    for path in ("/inbox", "/inbox/2"):
        text = dashboard.get(path).text
        assert text.index("Two things wait.") < text.index("What is the second?") < text.index("is the launch.")
    assert "Two things wait." in bench.model.requests[1].text


def test_what_runs_is_the_edited_card_and_a_stale_button_does_nothing(dashboard, bench):
    with_a_card(dashboard).post("/approvals/1/edit", **{"revision": 0, "param:note": "Gently,\r\nplease"})
    assert "has been edited" in dashboard.post("/press", button="approve 1:0").text
    dashboard.post("/press", button="approve 1:1")
    bench.drain()
    assert [request.json for request in bench.web.requests_to("/restart")] == [{"note": "Gently,\nplease"}]


def test_an_undelivered_message_is_shown_and_can_be_sent_again(dashboard, bench):
    refusal = bench.slack.fail(
        "chat.postMessage", "not_in_channel", times=None, when=lambda call: "Brief" in str(call.args)
    )
    config = DIGEST.replace("prompt:", 'channel: "#ops"\n    message:')
    dashboard.start(config, slack=True, AMBIENT_OWNER=OWNER).bench.wake("digest")
    assert "1 message could not be delivered" in dashboard.get("/").text
    assert "Send again" in dashboard.get("/inbox?show=undelivered").text
    refusal.release()
    dashboard.post("/inbox/1/resend")
    bench.drain()
    assert bench.outcomes("digest") == ["posted"]


def test_somebody_elses_dm_shows_nowhere(dashboard, bench):
    facts = {"user_model_updates": {MEMBER: ["confidential fact"]}, "reason": "confidential reason"}
    bench.model.queue("A confidential answer.", {"outcome": "partial", "next_check_at": "2027-01-05T10:00Z", **facts})
    dashboard.start(slack=True, AMBIENT_OWNER=OWNER, AMBIENT_USERS=MEMBER)
    place = {
        "channel": bench.slack.workspace.dm(MEMBER).id,
        "ts": "1.0",
        "thread_ts": None,
        "direct": True,
        "mentioned": False,
    }
    reply(bench.ambient, Actor(MEMBER, "A member"), text="A confidential question", **place)
    bench.run_for("1h")
    assert bench.rows(Fact) and dashboard.api.get("/api/follow-ups").json()
    pages = crawl(dashboard)
    assert "/runs/1" in pages and dashboard.get("/inbox/1").status == 404
    paths = ("runs", "runs/1", "runs/2", "inbox?everywhere=true", "follow-ups", "sources/threads", "sources/memory")
    shown = {path: page.html for path, page in pages.items()} | {p: dashboard.api.get(f"/api/{p}").text for p in paths}
    assert [path for path, text in shown.items() if "confidential" in text] == []


def test_an_agent_has_its_routines_spend_and_memory(dashboard, bench):
    dashboard.start(TEAM).bench.run_for("2m")
    with bench.db.write() as session:
        fact = memory.remember(session, bench.clock.now(), "Short titles do best.", agent="writer")
    writer, lead, _ = dashboard.api.get("/api/agents").json()
    assert (writer["failing"], writer["tools"], writer["cost_usd"]) == (1, ["look"], bench.model.bill / 1e6)
    assert (lead["team"], lead["triggers"], lead["cost_usd"]) == (["writer"], [], 0)
    assert "Short titles do best." in dashboard.get("/agents/writer").text
    assert dashboard.post(f"/agents/lead/facts/{fact.id}/forget").status == 404
    dashboard.post(f"/agents/writer/facts/{fact.id}/forget")
    assert bench.rows(Fact) == []


def day_of(cap, **amounts):
    noon = datetime(2027, 1, 4, 12, tzinfo=UTC)
    amounts = dict.fromkeys(("spent", "reserved", "remaining", "held_back", "forecast", "wanted"), 0) | amounts
    chat = Account(cap=0, spent=0, reserved=0, remaining=0)
    budget = Budget(cap=cap, deferred=0, resets_at=datetime(2027, 1, 5, tzinfo=UTC), chat=chat, **amounts)
    return charts.burndown(budget, [Point(at=noon, spent=budget.spent)], noon)


def test_the_forecast_reaches_the_floor_when_the_money_would_run_out():
    chart = day_of(100, spent=40, reserved=10, held_back=20, forecast=100, wanted=150)
    assert (chart.now_x, chart.now_y, chart.reserved_y, chart.held_y) == (50, 40, 50, 80)
    assert chart.forecast == "M50.0 50.0L75.0 100.0H100"


def test_a_cap_of_nothing_or_one_lowered_below_the_spend_still_draws():
    assert day_of(0).now_y == day_of(10, spent=40, forecast=40, wanted=40).now_y == 100
    days = [DayTotal(day=date(2027, 1, day), spent=spent, chat=0) for day, spent in ((1, 0), (2, 1), (3, 400))]
    assert [bar.height for bar in charts.bars(days, 0).bars] == [0, 2.5, 100]
