"""Every figure that stands on two pages, read from the pages, in a state where none of them is zero."""

import re
from decimal import Decimal
from html.parser import HTMLParser

from bot.operations.goals import goals
from tests.standins.slack import OWNER

CONFIG = """\
sources:
  down: {type: http, url: "${WEB}/down"}
  queue: {type: http, url: "${WEB}/queue", id: name}
actions:
  restart: {type: http, method: POST, url: "${WEB}/down"}
agents:
  ops: {description: Keeps things up.}
triggers:
  - {name: dead, agent: ops, type: heartbeat, preFilter: down, every: 1m}
  - {name: red, agent: ops, type: threshold, watch: down.depth > 1, every: 4m}
  - {name: red_too, type: threshold, watch: down.depth > 1, every: 4m}
  - {name: amber, agent: ops, type: threshold, watch: down.depth > 1, every: 1h}
  - {name: digest, agent: ops, type: cron, schedule: "58 23 * * *", sources: [], prompt: Brief me.}
  - {name: beat, type: heartbeat, every: 3m, prompt: Anything new}
  - {name: poor, type: cron, schedule: "1,2,3,4,5 0 * * *", dailyBudgetUsd: 0.03, priority: low, prompt: More.}
  - {name: backlog, type: threshold, watch: queue.depth > 1, every: 1h, message: Too deep., propose: restart}
  - {name: lost, type: cron, schedule: "4 0 * * *", channel: "#ops", message: Hello.}
  - {name: asleep, type: cron, schedule: "@daily", enabled: false}
"""
MONEY = r"\$([0-9,.]*[0-9])"
LAST_PLACE = Decimal("0.0001")
VOID = {"input", "meta", "link", "br", "hr"}


class Texts(HTMLParser):
    """The words within each element that has an id, and within the title and the heading."""

    def __init__(self, page):
        super().__init__()
        self._open, self._words = [], {}
        self.feed(page.html)

    def handle_starttag(self, tag, attrs):
        if tag not in VOID:
            in_head = tag == "title" and "title" not in self._words
            self._open.append(dict(attrs).get("id") or (tag if in_head or tag == "h1" else None))

    def handle_endtag(self, tag):
        if tag not in VOID:
            self._open.pop()

    def handle_data(self, data):
        for name in filter(None, self._open):
            self._words.setdefault(name, []).append(data)

    def __getitem__(self, name):
        return " ".join(" ".join(self._words[name]).split())

    def rows(self, kind):
        return {int(name.rpartition("-")[2]): self[name] for name in self._words if re.fullmatch(rf"{kind}-\d+", name)}


def number(pattern, text):
    found = re.search(pattern, text)
    assert found, (pattern, text)
    return Decimal(found[1].replace(",", ""))


def amounts(text):
    return [Decimal(each.replace(",", "")) for each in re.findall(MONEY, text)]


def same(*figures):
    return len(set(figures)) == 1 and figures[0] > 0


def make_up(whole, parts):
    """Each was rounded by itself, to cents from ten cents on."""
    slack = sum(Decimal("0.005") if each >= Decimal("0.1") else LAST_PLACE for each in (whole, *parts))
    return whole > 0 and abs(whole - sum(parts)) <= slack


def a_busy_night(dashboard, bench):
    bench.clock.set(bench.clock.now().replace(hour=23, minute=55))
    bench.feed("queue", [{"name": name, "depth": 5} for name in ("mail", "video", "search")])
    bench.slack.kick("#ops")
    dashboard.start(CONFIG, slack=True, AMBIENT_OWNER=OWNER)
    dashboard.api.post("/api/approvals/1/approve")
    dashboard.api.post("/api/goals", json={"title": "Stay up", "agent": "ops"})
    bench.run_for("5m")
    dashboard.post("/inbox", text="How are we?")
    bench.wake("digest")
    bench.model.worst_case = True
    bench.run_for("5m30s")


def test_every_figure_that_is_on_two_pages_is_the_same_on_both(dashboard, bench):
    a_busy_night(dashboard, bench)

    def read(path):
        return Texts(dashboard.get(path))

    overview, triggers, agents, inbox, activity = map(read, ("/", "/triggers", "/agents", "/inbox", "/activity"))
    team = {slug: read(f"/agents/{slug}") for slug in ("ops", "default")}
    rows, runs = triggers.rows("trigger"), activity.rows("run")
    assert "Older runs" not in activity["runs"]

    # How the triggers stand
    for word in ("failing", "stumbling", "disabled", "off"):
        counts = [
            number(rf"(\d+) {word}\b", overview["overview"]),
            number(rf"{word.title()} (\d+)", triggers["lists"]),
            len(read(f"/triggers?show={word}").rows("trigger")),
        ]
        if word != "off":
            counts.append(sum(number(rf"{word.title()} (\d+)", page["agent"]) for page in team.values()))
            counts.append(sum(map(int, re.findall(rf"(\d+) {word}", agents["agents"]))))
        assert same(*counts), word
    tally = re.findall(r"(\d+) (?:healthy|stumbling|failing|disabled|off)\b", overview["overview"])
    assert same(len(rows), sum(map(int, tally)), number(r"All (\d+)", triggers["lists"]))

    # What needs the owner
    waiting, failed = len(overview.rows("approval")), len(overview.rows("failed-action"))
    assert same(waiting, len(re.findall("Approve Reject", inbox["cards"]))) and failed == 1
    listed = re.findall(r"<li\b", dashboard.get("/").html.partition('id="troubles"')[2].partition("</section>")[0])
    for page in (overview, triggers, agents, inbox, activity, *team.values()):
        assert same(number(r"\((\d+)\)", page["title"]), number(r"(\d+) things", overview["h1"]), len(listed) + waiting)
        assert same(number(r"(\d+) waiting", page["side"]), waiting)
        assert same(number(r"(\d+) failing", page["side"]), number(r"Failing (\d+)", triggers["lists"]))
    assert same(
        number(r"(\d+)", overview["undelivered"]),
        number(r"Undelivered (\d+)", inbox["lists"]),
        read("/inbox?show=undelivered")["messages"].count("Send again"),
    )
    assert same(number(r"(\d+)", overview["deferred"]), len(read("/activity?outcome=deferred").rows("run")))

    # Money
    (left, cap, spent, reserved, held_back, forecast), chat = (
        amounts(overview["today"])[:6],
        amounts(overview["chat"])[0],
    )
    month, month_main, month_chat = amounts(overview["totals"])
    assert left + spent + reserved == cap and 0 < held_back < left and spent < forecast < cap
    assert make_up(spent, amounts(overview["spenders"])) and same(month, month_main + month_chat)
    assert spent < month_main and same(chat, month_chat)
    assert make_up(spent + chat, [amounts(page["spent-today"])[0] for page in team.values()])
    assert make_up(month, [amounts(page["spent-month"])[0] for page in team.values()])
    assert make_up(month, [amounts(row)[-1] for row in runs.values()])

    # Each agent, and each trigger
    for slug, page in team.items():
        tile, routines = agents[f"agent-{slug}"], page.rows("trigger")
        assert same(amounts(page["spent-month"])[0], amounts(tile)[0])
        assert same(len(routines), number(r"Routines (\d+)", page["agent"]), number(r"(\d+) routine", tile))
        assert routines == {id: rows[id] for id in routines}
        assert amounts(page["spent-month"])[0] >= max(amounts(row)[-1] for row in routines.values()) > 0
    for view in dashboard.api.get("/api/triggers").json():
        page, row = read(f"/triggers/{view['name']}"), rows[view["id"]]
        labelled = r"Next run (.*) Last run (.*) Last OK (.*) Cost, 30 days (.*) Needed a model (.*) Posts"
        next_run, last_run, last_ok, cost, looks = re.match(labelled, page["figures"]).groups()
        assert row.endswith(f"{next_run} {cost} {last_run} {last_ok} {cost} {looks.removesuffix(' of 0 looks')}")
        its_runs = {id: amounts(each)[-1] for id, each in page.rows("run").items()}
        assert its_runs == {id: amounts(runs[id])[-1] for id in read(f"/activity?trigger={view['name']}").rows("run")}
        assert make_up(amounts(cost)[0], its_runs.values()) or not (view["cost_usd"] or any(its_runs.values()))
    assert "23:58 digest" in overview["next"] and "in 24h" in rows[bench.trigger("digest").id]

    # Each run, and the goal
    for id, row in runs.items():
        assert amounts(row)[-1] == amounts(read(f"/runs/{id}")["figures"])[0]
    board, (goal,) = read("/goals"), goals(bench.ambient)
    assert same(
        number(r"Active (\d+)", board["board"]), len(board.rows("goal")), team["ops"]["halves"].count("· active")
    )
    assert f"Pursues {goal.title}" in read(f"/triggers/{goal.trigger}")["summary"]
