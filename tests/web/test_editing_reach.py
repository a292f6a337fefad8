"""Safe editing cannot add or widen `people`, `readers`, `forEach`, `web` or a `listen` trigger."""

import pytest

from bot.operations.ambient import Refused
from bot.store.tables import Fact
from tests.web.test_editing_rules import added, open_document, through_form
from tests.web.test_editor import send

TEAM = """\
people:
  ana: {slack: U0ANA0001, github: ana-dev, dailyChatUsd: 0.50}
  ben: {slack: ben@example.com, github: bholt, token: ben-secret-1}
  cy: {slack: U0CY00001, dailyChatUsd: 1}
  dee: U0DEE0001
  pager: U0PAGER01
channels:
  pager: json://127.0.0.1:9/
mcpServers:
  crm: {url: "http://127.0.0.1:9/mcp", readers: [ana, ben]}
sources:
  news: {type: rss, url: "http://127.0.0.1:9/news"}
  board: {type: rss, url: "http://127.0.0.1:9/board", readers: owner}
  search: {type: rss, url: "http://127.0.0.1:9/search?q=deal"}
  plans: {type: http, url: "http://127.0.0.1:9/plans"}
  tickets: {type: http, url: "http://127.0.0.1:9/tickets", readers: [ana, "#ops", pager]}
  menu: {type: http, url: "http://127.0.0.1:9/menu", readers: users}
  staff: {type: http, url: "http://127.0.0.1:9/staff", fields: [name], readers: users}
  cal: {type: ics, url: "http://127.0.0.1:9/cal"}
  queue: {type: http, url: "http://127.0.0.1:9/queue/everybody"}
  keyed: {type: http, url: "http://127.0.0.1:9/keyed", headers: {X-Key: "${KEY}"}, readers: [ben, ana]}
agents:
  aide: {systemPrompt: Help.}
triggers:
  - {name: day, type: cron, schedule: "0 9 * * *", forEach: [ana, ben], sources: [queue], prompt: Plan.}
  - {name: all, type: cron, schedule: "0 8 * * *", forEach: people, enabled: false, prompt: Greet.}
  - {name: mine, type: cron, schedule: "0 7 * * *", sources: [board], prompt: Hello.}
"""
ENVIRON = {"KEY": "a-secret-value", "WHO": "users", "AMBIENT_USERS": "U0CY00001"}
BOARD = '"http://127.0.0.1:9/board", readers: owner}'
LISTEN = '- {name: ears, type: listen, channels: ["#support", "#ops"], after: 4h}'


def first(section, entry):
    return "people:\n", f"{section}: {entry}\npeople:\n"


REFUSED = [
    (
        *added("triggers", "- {name: up, type: threshold, watch: board.id != '', escalate: [{after: 1m, to: ana}]}"),
        "triggers → up: it posts the source board to ana",
    ),
    (*added("people", "eve: U0EVE0001"), "people → eve: it adds a person"),
    (*added("people", "eve: {slack: not-an-id}"), "people → eve: it adds a person"),
    ("people:\n", "x-more: &more {eve: U0EVE0001}\npeople:\n  <<: *more\n", "people → eve: it adds a person"),
    ("dee: U0DEE0001", "di: U0DEE0001", "people → di: it adds a person"),
    ("U0ANA0001", "U0EVE0001", "people → ana: it changes their 'slack'"),
    ("dee: U0DEE0001", "dee: owner", "people → dee: it changes their 'slack'"),
    ("U0ANA0001", "'${NOBODY:-U0EVE0001}'", "the variable NOBODY"),
    ("ana-dev", "the-boss", "people → ana: it changes their 'github'"),
    ("dee: U0DEE0001", "dee: {slack: U0DEE0001, github: the-boss}", "people → dee: it adds their 'github'"),
    ("dailyChatUsd: 0.50", "daily_chat_usd: $5", "people → ana: it raises their dailyChatUsd"),
    (", dailyChatUsd: 0.50", "", "people → ana: it drops their dailyChatUsd"),
    ("  cy: {slack: U0CY00001, dailyChatUsd: 1}\n", "", "people → cy: removing them drops their dailyChatUsd"),
    (*added("sources", "x: {type: http, url: 'http://127.0.0.1:9/{{ person.token }}'}"), "x: it uses person, and"),
    ('[ana, "#ops"', '[ana, ben, "#ops"', "sources → tickets: it adds ben to its readers"),
    ('"#ops"', '"#general"', "sources → tickets: it adds #general to its readers"),
    ("[ben, ana]", "USERS", "sources → keyed: it adds users to its readers"),
    ("readers: users", "readers: '${WHO}'", "the variable WHO"),
    ('9/plans"', '9/plans", <<: {readers: users}', "sources → plans: it adds users to its readers"),
    (*added("sources", "x: {type: http, url: 'http://127.0.0.1:9/x', readers: ana}"), "x: it adds ana to its readers"),
    ("channels:\n  pager: json://127.0.0.1:9/\n", "", "sources → tickets: it adds pager to its readers"),
    (", readers: owner", "", "sources → board: with no readers and an address that hides nothing"),
    (", readers: [ben, ana]", "", "sources → keyed: it drops its readers, so any trigger could look"),
    ("?q=deal", "", "sources → search: with no readers and an address that hides nothing"),
    ("plans: {type: http", "plans: {type: rss", "sources → plans: with no readers"),
    (*added("sources", "x: {type: rss, url: 'http://127.0.0.1:9/board'}"), "sources → x: with no readers"),
    ("9/menu", "9/salaries", "sources → menu: it changes what a source reads that has readers"),
    ('9/menu"', '9/menu", headers: {X-User: boss}', "sources → menu: it changes what a source reads"),
    ("fields: [name]", "fields: [name, pay]", "sources → staff: it changes what a source reads"),
    (" fields: [name],", "", "sources → staff: it changes what a source reads"),
    (
        *added(
            "triggers", "- {name: p, type: calendar, source: cal, routine: follow_up, sources: board, channel: '#x'}"
        ),
        "p: it posts the source board to #x",
    ),
    ("[ana, ben]}", "users}", "mcpServers → crm: it adds users to its readers"),
    (", readers: [ana, ben]", "", "mcpServers → crm: it drops its readers"),
    ("Hello.", "Hello., channel: '#general'", "mine: it posts the source board to #general, which is not among"),
    ("sources: [board]", "sources: [tickets], channel: U0DEE0001", "mine: it posts the source tickets to U0DEE0001"),
    ("sources: [board]", "sources: [menu], channel: U0EVE0001", "mine: it posts the source menu to U0EVE0001"),
    ("Help.", "Help., vision: {title: Go, measure: board.n > 1, channel: '#x'}", "aide: it posts the source board"),
    ("Hello.", "Hello., forEach: people", "triggers → mine: it adds forEach"),
    ("Hello.", "Hello., for_each: [ana]", "triggers → mine: it adds forEach"),
    ("name: day", "name: morning", "triggers → morning: it adds forEach"),
    ("forEach: [ana, ben]", "forEach: people", "triggers → day: it widens forEach to people"),
    ("forEach: [ana, ben]", "forEach: 'ana, dee'", "triggers → day: it widens forEach to dee"),
    ("enabled: false, ", "", "triggers → all: it switches on a forEach trigger"),
    ("sources: [queue]", "sources: [queue, plans]", "triggers → day: it gives the source plans to everybody"),
    ("Plan.", "Plan., agent: aide", "triggers → day: it changes the agent of a forEach trigger"),
    (
        "queue/everybody",
        "queue/the-boss",
        "sources → queue: it changes what a source reads that day gives to everybody",
    ),
    ("Help.", "Help., heartbeats: [{prompt: Hi., forEach: people}]", "triggers → aide-heartbeat: it adds forEach"),
    (*first("heartbeat", "{for_each: people}"), "heartbeat: it adds forEach"),
    (*first("web", "{allow: ['wiki.internal:8080']}"), "web: it lets a URL from chat name wiki.internal:8080"),
    (*added("triggers", LISTEN), "triggers → ears: it adds a listen trigger"),
    ("mine, type: cron", "mine, type: LISTEN", "triggers → mine: it adds a listen trigger"),
    ("Help.", "Help., heartbeats: [{type: listen}]", "triggers → aide-heartbeat: it adds a listen trigger"),
]
ALLOWED = [
    ("  dee: U0DEE0001\n", ""),
    (", github: ana-dev", ""),
    ("dailyChatUsd: 0.50", "daily_chat_usd: 0.25"),
    ("bholt", "bholt, dailyChatUsd: 2"),
    ("dee: U0DEE0001", "dee: {slack: U0DEE0001}"),
    ('[ana, "#ops", pager]', "[U0ANA0001]"),
    ("[ben, ana]", "ben"),
    ("[ana, ben]}", "owner}"),
    ("readers: users", "readers: [ben, '#ops']"),
    ('9/news"', '9/news", readers: [ana]'),
    ('9/plans"', '9/plans", readers: owner'),
    ('9/menu"', '9/menu", description: Lunch'),
    ("9/news", "9/more-news"),
    ("9/board", "9/minutes"),
    added("sources", "x: {type: rss, url: 'http://127.0.0.1:9/x'}"),
    ("sources: [board]", "sources: [tickets, menu], channel: '#ops'"),
    ("sources: [board]", "sources: [tickets], channel: U0ANA0001"),
    ("forEach: [ana, ben]", "for_each: [ben]"),
    ("forEach: people", "forEach: [dee]"),
    ("forEach: [ana, ben], ", ""),
    ("Plan.", "Plan the day., enabled: false"),
]


def test_whatever_would_reach_more_people_is_refused_with_its_cause(bench):
    document = open_document(bench.start(TEAM, **ENVIRON))
    for old, new, why in REFUSED:
        text = TEAM.replace(old, new, 1)
        assert why in " ".join(document.judge(text).objections), (new, document.judge(text))
        with pytest.raises(Refused, match="Not saved"):
            document.save(text)
    assert bench.path.read_text() == TEAM + "\n"


def test_narrowing_is_allowed(bench):
    document = open_document(bench.start(TEAM, **ENVIRON))
    for old, new in ALLOWED:
        verdict = document.judge(TEAM.replace(old, new, 1))
        assert old in TEAM and verdict.ok, (new, verdict.objections, verdict.errors)


def test_all_allows_widening(bench):
    document = open_document(bench.start(TEAM, AMBIENT_WEB_EDIT="all", **ENVIRON))
    assert document.judge(TEAM.replace(*added("people", "eve: U0EVE0001")).replace("[ben, ana]", "users")).ok


def test_web_and_listen_that_the_file_already_has_can_only_be_narrowed(bench):
    text = TEAM.replace(*added("triggers", LISTEN)).replace(*first("web", "{allow: [wiki.internal, 'ci:80']}"))
    document = open_document(bench.start(text, faulty=True, **ENVIRON))
    for old, new, why in [
        ("'ci:80'", "ci", "web: it lets a URL from chat name ci"),
        ('"#support", ', '"#support", "#hr", ', "triggers → ears: it listens to #hr too"),
        (
            'channels: ["#support", "#ops"], ',
            "",
            "triggers → ears: it drops the channels that a listen trigger keeps to",
        ),
        ("after: 4h", "after: 4h, channel: '#general'", "triggers → ears: it changes the channel of a listen trigger"),
        ("wiki.internal, 'ci:80'", "'wiki.internal:443'", None),
        ('"#support", ', "", None),
        ("after: 4h", "after: 2h", None),
    ]:
        assert document.judge(text.replace(old, new, 1)).objections == ([why] if why else [])


def test_a_task_of_the_checklist_gets_no_for_each_of_its_own_or_from_the_section(bench):
    task = "tasks:\n  - name: t\n    prompt: Look.\n"
    document = open_document(bench.start(TEAM, **ENVIRON), "heartbeat")
    assert document.judge(task).ok
    assert "it adds forEach" in document.judge(f"{task}    for_each: people\n").objections[0]
    bench.write(task, "HEARTBEAT.md")
    bench.reload(TEAM.replace(*first("heartbeat", "{forEach: [ana]}")))
    document = open_document(bench, "heartbeat")
    assert document.judge(task.replace("Look.", "Look again.")).ok
    assert "triggers → u: it adds forEach" in document.judge(f"{task}  - name: u\n    prompt: More.\n").objections[0]


def test_an_edit_of_the_main_file_cannot_widen_a_job_of_cron_json(bench):
    bench.write(
        '[{"name": "j", "cron": "0 9 * * *", "message": "Go", "forEach": "people", "sources": "plans"}]', "cron.json"
    )
    document = open_document(bench.start(TEAM, **ENVIRON))
    assert "that j gives to everybody" in document.judge(TEAM.replace("9/plans", "9/salaries")).objections[0]


def test_an_entry_with_an_error_is_held_to_its_last_good_version(bench):
    bench.start(TEAM, **ENVIRON)
    for broken in (TEAM.replace(BOARD, BOARD.replace("url", "x") + "\n  - ["), TEAM.replace("readers: owner", "x: 1")):
        bench.reload(broken, faulty=True)
        document = open_document(bench)
        assert document.judge(TEAM).ok
        assert "sources → board" in document.judge(TEAM.replace(", readers: owner", "")).objections[0]


def test_a_file_that_looks_cut_off_cannot_point_its_kept_triggers_elsewhere(bench):
    document = open_document(bench.start(TEAM, **ENVIRON))
    text = TEAM.partition("triggers:")[0]
    assert document.judge(text).ok
    assert "that day gives to everybody" in document.judge(text.replace("9/queue", "9/salaries")).objections[0]


def test_a_public_source_cannot_take_the_name_of_one_that_facts_came_from(bench):
    bench.start(TEAM, **ENVIRON)
    with bench.db.write() as session:
        session.add(Fact(agent="default", text="A merger", sources=["mail"], created_at=bench.clock.now()))
    text = TEAM.replace(*added("sources", "mail: {type: rss, url: 'http://127.0.0.1:9/x'}"))
    assert "sources → mail: with no readers" in open_document(bench).judge(text).objections[0]


def test_a_form_keeps_the_teams_keys_and_cannot_copy_them_to_a_new_name(bench):
    document = open_document(bench.start(TEAM, **ENVIRON))
    changed = through_form(document, TEAM, "day", when="0 10 * * *", prompt="Plan well.")
    assert changed == TEAM.replace("0 9 * * *", "0 10 * * *").replace("Plan.", "Plan well.")
    with pytest.raises(Refused, match="it adds forEach"):
        through_form(document, TEAM, "day", name="morning")


def test_the_pages_keep_the_teams_keys_and_refuse_what_a_draft_widens(dashboard, bench):
    shown = dashboard.start(TEAM, **ENVIRON).get("/editor/triggers").fields["text"]
    assert "ben-secret-1" not in shown
    send(dashboard, "save", shown.replace("Plan.", "Plan well."))
    saved = TEAM.replace("Plan.", "Plan well.")
    assert bench.path.read_text() == saved
    bench.model.queue({"summary": "Opened it.", "edits": [{"find": "[ben, ana]", "replace": "users"}]})
    waiting = send(dashboard, "draft", shown, wish="Let everybody read it")
    bench.drain()
    tags = dashboard.get(waiting.response.url.path).tags
    drafted, _ = [each["value"] for _, each in tags if each.get("name") == "text"]
    page = send(dashboard, "save", drafted)
    assert page.status == 400 and "sources → keyed: it adds users to its readers" in page.text
    assert bench.path.read_text() == saved
