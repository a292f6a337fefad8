"""Triggers, Activity and a run's page: what they list, what they call it, and where they lead."""

import re
from urllib.parse import quote

from bot.operations.wake import wake
from bot.store.tables import Run
from bot.triggers.scheduling import add_trigger, add_trigger_run
from bot.web.render import trigger_path
from tests.conversations.conftest import Talk
from tests.harness import ME
from tests.standins.model import tool_call
from tests.standins.slack import MEMBER, OWNER
from tests.web.configs import DIGEST, MARKUP
from tests.web.pages import crawl

GENERATED = re.compile(r"(reminder|schedule)-\d+-[0-9a-f]{4}")
DOWN = """\
sources:
  down: {type: http, url: "${WEB}/down"}
triggers:
  - {name: often, type: heartbeat, preFilter: down, budgetUsd: 0, every: 1m}
  - {name: seldom, type: threshold, watch: down.depth > 1, every: 1h}
"""


def fixed(*names, keys=""):
    return "".join(f"- {{name: '{name}', type: cron, schedule: '@daily', message: Hi., {keys}}}\n" for name in names)


def woken(dashboard, *names):
    dashboard.start(fixed(*names))
    for name in names:
        dashboard.bench.wake(name)
    return dashboard


def names_in(page):
    return set(re.findall(r'<a class="name" href="/(?:runs|triggers)/[^>]*>([^<]*)</a>', page.html))


def link(page, words):
    return re.search(f'href="([^"]*)">{words}<', page.html)[1].replace("&amp;", "&")


def dead_links(dashboard):
    return {path: page.status for path, page in crawl(dashboard).items() if page.status != 200}


def test_each_list_holds_what_its_name_says_and_a_search_denies_nothing(dashboard, bench):
    dashboard.start(DOWN).bench.run_for("2m")
    assert names_in(dashboard.get("/triggers?show=failing")) == {"often"}
    assert names_in(dashboard.get("/triggers?show=stumbling")) == {"seldom"}
    searched = dashboard.get("/triggers?show=failing&q=seldom").text
    assert "Failing 1" in searched and "No name here contains" in searched and "No trigger is" not in searched
    bench.run_for("3m")
    page = dashboard.get("/triggers?show=failing").text
    assert "No trigger is failing. 1 is stumbling. 1 is disabled." in page and "1 failing" not in page
    dashboard.post("/pause")
    assert "1 disabled 1 off" in dashboard.get("/").text and dashboard.api.get("/api/status").json()["stumbling"] == 0


def test_a_futile_wake_is_refused_on_the_page_and_explained_by_the_api(dashboard, bench):
    dashboard.start(DIGEST, model=False)
    refused = dashboard.post("/triggers/digest/wake", text="Mind the gap")
    assert refused.status == 400 and "no model would get your text" in refused.text and bench.runs() == []
    kept = dashboard.api.post("/api/triggers/digest/wake", json={"text": "Mind the gap", "next": True})
    assert kept.status_code == 202 and "no model will get it" in kept.json()["message"]
    dashboard.post("/triggers/digest/pause")
    assert "digest was not woken: it was paused" in dashboard.post("/triggers/digest/wake").text
    asked = dashboard.api.post("/api/triggers/digest/wake")
    assert (asked.status_code, asked.json()["id"]) == (202, 1) and "will not run" in asked.json()["message"]


def test_activity_takes_part_of_a_name_and_all_its_runs_stays_exact(dashboard, bench):
    woken(dashboard, "digest", "digest_2", "digests", "100% Éclair", "gone")
    bench.reload(fixed("digest", "digest_2", "digests", "100% Éclair"))
    for part, names in {
        "GES": {"digest", "digest_2", "digests"},
        "digest": {"digest", "digest_2", "digests"},
        "t_": {"digest_2"},
        "%": {"100% Éclair"},
        " éCL ": {"100% Éclair"},
        "gon": {"gone"},
        "\0": set(),
    }.items():
        assert names_in(dashboard.get(f"/activity?q={quote(part)}")) == names, part
    assert names_in(dashboard.get("/activity?trigger=gon")) == {"gone"}
    alone = dashboard.get(link(dashboard.get("/triggers/digest"), "All its runs"))
    assert names_in(alone) == {"digest"} and alone.fields["trigger"] == "digest"
    assert len(names_in(dashboard.get(link(alone, "All triggers")))) == 5
    assert [run["trigger"] for run in dashboard.api.get("/api/runs?trigger=digest").json()] == ["digest"]
    assert dashboard.api.get("/api/runs?trigger=ges").status_code == 404


def test_a_reminder_and_a_schedule_go_by_their_texts(dashboard, bench):
    talk = Talk(bench)
    dashboard.start()
    for tool, words in (("remind", {"text": f"call {MARKUP}"}), ("schedule", {"prompt": "Sum up my week"})):
        talk.answers.append(tool_call(tool, at="2027-01-04T09:00", **words))
        dashboard.post("/inbox", text="Would you, please?")
        bench.drain()
    dashboard.api.post("/api/approvals/1/approve")
    bench.run_until("09:01")
    reminder, schedule = dashboard.api.get("/api/triggers").json()
    assert GENERATED.fullmatch(reminder["name"]) and reminder["label"] == f"call {MARKUP}"
    own, run = f"/triggers/{reminder['name']}", f"/runs/{bench.runs(reminder['name'])[0].id}"
    lists = ["/triggers", "/triggers?q=CALL", "/activity", "/activity?q=CALL", f"/activity?trigger={reminder['name']}"]
    for page in [*map(dashboard.get, [*lists, own, run]), dashboard.post(f"{own}/dry-run")]:
        assert f"call {MARKUP}" in page.text and not GENERATED.search(page.text), page.response.url
    assert f"Sum up my week ${schedule['cost_usd']:.2f}" in dashboard.get("/").text
    assert "it posts a fixed message" in dashboard.post(f"{own}/wake", text="Louder").text


def test_somebody_elses_reminder_is_neither_shown_nor_found_by_its_text(dashboard, bench):
    dashboard.start(slack=True, AMBIENT_OWNER=OWNER, AMBIENT_USERS=MEMBER)
    raw = {
        "name": "reminder-7-abcd",
        "type": "cron",
        "at": "2027-01-04T09:00Z",
        "prompt": "confidential",
        "sources": [],
    }
    with bench.db.write() as session:
        add_trigger(session, bench.clock.now(), raw, bench.ambient.people.zone(), person=MEMBER)
    bench.run_until("09:01")
    pages = crawl(dashboard)
    assert [path for path, page in pages.items() if "confidential" in page.html or page.status != 200] == []
    assert all("A reminder for " in pages[path].text for path in ("/", "/triggers", "/activity", "/runs/1"))
    assert names_in(dashboard.get("/activity?q=confid")) == names_in(dashboard.get("/triggers?q=confid")) == set()


def test_odd_names_copies_and_removed_triggers_leave_no_dead_link(dashboard, bench):
    odd = ("..", "a/../b", "what?#x", "v1.2.", "ops/dry-run", "gone")
    people = f"people: {{ana: {{slack: {MEMBER}}}, ben: {{slack: {OWNER}}}}}\ntriggers:\n"
    dashboard.start(people + fixed(*odd) + fixed("day", keys="forEach: people"), slack=True, AMBIENT_OWNER=OWNER)
    for name in odd:
        bench.wake(name)
    assert dashboard.api.post("/api/triggers/day/wake").json()["message"] == "Woke day."
    bench.reload(people + fixed(*odd[:-1]) + fixed("day", keys="forEach: [ana]"))
    assert dead_links(dashboard) == {}
    assert "Its trigger has been removed" in dashboard.get(f"/runs/{bench.runs('gone')[0].id}").text
    for name in odd[:-1]:
        for end in ("", "/dry-run", "/wake"):
            assert f"{name} · Ambient" in dashboard.get(trigger_path(name) + end).text


def test_the_link_to_a_run_outlasts_its_merging_and_its_pruning(dashboard, bench):
    bench.feed("down", [])
    dashboard.start(DOWN)
    with bench.db.write() as session:
        add_trigger_run(session, bench.clock.now(), bench.trigger("seldom"), "schedule")
    under_way = link(dashboard.get("/activity"), "seldom")
    bench.drain()
    (merged,) = bench.runs("seldom")
    assert merged.count == 2 and dashboard.get(under_way).response.url.path == f"/runs/{merged.id}"
    wake(bench.ambient, ME, "seldom")
    with bench.db.write() as session:
        session.delete(session.get(Run, merged.id))
    assert "no longer kept" in dashboard.get(f"/runs/{merged.id}").text
    assert dashboard.get("/runs/999").status == 404
