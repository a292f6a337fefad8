"""`fields` keeps only what matters of a source's items."""

import json

import pytest

from bot.config.fields import ConfigError
from bot.config.schema import file_schema
from bot.config.shared import Shared
from bot.config.sources import Source, parse_source
from bot.operations.check import check_file
from bot.registry import built_in
from bot.settings import Settings
from bot.simulation.world import ScriptedSources
from bot.sources.items import title, url
from tests.plugins import install
from tests.sources.test_released import RELEASED

PULL = {
    "id": 7,
    "title": "Retry webhooks",
    "html_url": "https://git.example.com/7",
    "state": "open",
    "body": "dropped-words",
    "user": {"login": "ana", "avatar": "dropped-face"},
    "labels": [{"name": "bug", "color": "dropped-red"}],
    "Price incl. VAT": 5,
}
NAMED = {"id": "7", "title": "Retry webhooks", "html_url": "https://git.example.com/7"}


def http(web, items, fields):
    return {"type": "http", "url": web.route("/pulls", items), "fields": fields}


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        (["state"], {"state": "open"}),
        ("state, user.login", {"state": "open", "user": {"login": "ana"}}),
        (["labels.name"], {"labels": [{"name": "bug"}]}),
        (["labels[].name"], {"labels": [{"name": "bug"}]}),
        (["user.login", "user"], {"user": PULL["user"]}),
        (["Price incl. VAT"], {"Price incl. VAT": 5}),
    ],
)
def test_an_item_keeps_its_fields_its_id_its_name_and_its_link(desk, web, fields, kept):
    look = desk.look(http(web, [PULL], fields))
    assert (look.items, look.problems) == ([NAMED | kept], [])


def test_a_long_text_that_names_an_item_stays_only_as_its_name(desk, web):
    whole = {"id": "1", "text": "word " * 500, "url": "none", "permalink": "https://a.example.com/1", "n": 1}
    [item] = desk.items(http(web, [whole], ["n"]))
    assert (title(item), url(item), len(item["text"])) == (title(whole), url(whole), 200)


def test_a_field_that_no_item_has_is_a_problem(desk, web):
    [problem] = desk.look(http(web, [PULL], ["state", "user.logn"])).problems
    assert problem == "'fields' names 'user.logn', which no item has; did you mean 'user.login'?"
    for items in ([], [{"id": 1}, PULL], [{"id": 1, "user": None, "labels": []}]):
        assert desk.look(http(web, items, ["user.login", "labels.name"])).problems == []


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"fields": []}, "must name fields"),
        ({"fields": {"a": "b"}}, "must be a list"),
        ({"fields": ["a"], "track": ["b"]}, "'track' names 'b', which 'fields' drops"),
    ],
)
def test_a_mistake_is_named(keys, cause):
    with pytest.raises(ConfigError, match=cause):
        parse_source({"type": "file", "path": "a.json", **keys})


def test_it_changes_no_fingerprint_and_a_scripted_source_applies_it(db, clock):
    sources = ScriptedSources(Settings.load({}, None), db, clock)
    entries = {name: entry | {"fields": ["state"]} for name, entry in RELEASED["fingerprints"].items()}
    shared = Shared.parse({"sources": {name: e | {"track": ["state"]} for name, e in entries.items()}}, {})
    for name in entries:
        sources.give(name, [PULL])
        look = sources.look(name, shared)
        assert (look.fingerprint, look.items) == (name, [NAMED | {"state": "open"}])


def test_the_schema_has_it_for_every_kind():
    kinds = file_schema(pytest.fail)["$defs"]
    for kind in built_in(Source, "bot.sources"):
        assert "only fields to keep" in kinds[f"source.{kind}"]["properties"]["fields"]["description"]


PLUG_INS = """
    from pydantic import Field
    from bot.plugin import Source

    class Plain(Source):
        def read(self, context):
            return [{"id": 1, "a": 1, "b": 2}]

    class Own(Source):
        fields: list[str] = []

        def read(self, context):
            return [{"id": 1, "asked": self.fields}]

    class Aliased(Source):
        columns: dict[str, int] = Field(alias="fields")

        def read(self, context):
            return [{"id": 1, "asked": self.columns}]
"""


def test_a_plug_in_gets_it_unless_it_has_a_key_of_that_name(desk, tmp_path, monkeypatch):
    install(tmp_path, monkeypatch, PLUG_INS, sources={"plain": "Plain", "own": "Own", "aliased": "Aliased"})
    assert desk.items({"type": "plain", "fields": ["a"]}) == [{"id": "1", "a": 1}]
    assert desk.items({"type": "own", "fields": ["a"]}) == [{"id": "1", "asked": ["a"]}]
    assert desk.items({"type": "aliased", "fields": {"a": 1}}) == [{"id": "1", "asked": {"a": 1}}]
    assert parse_source({"type": "own", "fields": ["a"]}).points_at == {"type": "own", "fields": ["a"]}
    assert "only fields" not in json.dumps(file_schema(pytest.fail)["$defs"]["source.own"])


@pytest.mark.parametrize(
    ("entry", "track"),
    [
        ({"type": "slack", "channel": "#ops", "replies": True, "fields": ["thread.text"]}, ["last_reply"]),
        ({"type": "ics", "path": "a.ics", "fields": ["summary", "local_start"]}, ["summary", "start"]),
        ({"type": "github", "repo": "a/b", "fields": ["author"]}, ["id"]),
    ],
)
def test_a_kind_tracks_what_is_kept_of_its_own_choice(db, clock, entry, track):
    sources = ScriptedSources(Settings.load({}, None), db, clock)
    sources.give("it", [])
    look = sources.look("it", Shared.parse({"sources": {"it": entry}}, {}))
    assert look.track == track and ("revision" in look.kept) == (entry["type"] == "slack")


def config(fields, trigger="type: heartbeat, every: 10m, preFilter: prs"):
    keys = f", fields: {fields}" if fields else ""
    return f"""
        sources: {{prs: {{type: http, url: "${{WEB}}/prs"{keys}}}}}
        triggers: [{{name: t, {trigger}}}]
    """


LONG = PULL | {"user": PULL["user"] | {"bio": "dropped " * 100}}
EDITS = [
    (None, "[state, user.login, labels.name]"),
    ("[state, user.login, labels.name]", None),
    ("[state, user, labels.color]", "[state, user.login, labels.name, body]"),
    ("[state, user.login]", "[state, user]"),
]


@pytest.mark.parametrize("pull", [PULL, LONG], ids=["short", "long"])
@pytest.mark.parametrize(("before", "after"), EDITS)
def test_an_edit_announces_nothing_old_and_loses_no_waiting_news(bench, before, after, pull):
    old = [pull | {"id": name} for name in ("same", "closed", "taken")]
    bench.feed("prs", old)
    bench.start(config(before)).run_for("15m")
    taken = old[2] | {"user": pull["user"] | {"login": "ben"}}
    bench.feed("prs", [old[0], old[1] | {"state": "closed"}, taken, pull | {"id": "fresh"}])
    bench.reload(config(after))
    bench.restart().run_for("30m")
    (request,) = bench.model.requests
    told = [name for name in ("same", "closed", "taken", "fresh") if f'"id":"{name}"' in request.prompt]
    changes = request.prompt.count('"change":')
    assert {"closed", "taken", "fresh"} <= set(told) and changes == 3
    assert before or "dropped" not in request.text


def test_a_change_in_a_dropped_field_is_no_news(bench):
    bench.feed("prs", [PULL])
    bench.start(config(None, "type: heartbeat, every: 10m, preFilter: {sources: prs, track: [user, state]}"))
    bench.run_for("15m")
    bench.feed("prs", [PULL | {"body": "other", "user": {"login": "ana", "avatar": "other"}}])
    bench.reload(config("[user.login, state]", "type: heartbeat, every: 10m, preFilter: prs"))
    bench.run_for("20m")
    bench.feed("prs", [PULL | {"title": "Renamed", "labels": []}])
    bench.run_for("20m")
    assert not bench.model.requests
    bench.feed("prs", [PULL | {"state": "closed"}])
    bench.run_for("10m")
    assert len(bench.model.requests) == 1


def test_a_status_page_is_still_followed(bench):
    page = bench.web.statuspage()
    bench.start("""
        sources: {page: {type: statuspage, url: "${WEB}", fields: [name]}}
        triggers: [{name: t, type: status_change, source: page, minImpact: minor}]
    """).run_for("2m")
    page.open("Errors")
    bench.run_for("2m")
    assert "Errors" in bench.posts()[0] and "Impact" in bench.posts()[0]


@pytest.mark.parametrize(
    ("trigger", "warned"),
    [
        ("type: threshold, watch: \"prs.size > 1 and prs.state == 'x' and count(prs) > 1\"", ["'watch' reads 'size'"]),
        ('type: threshold, watch: "prs.labels[0].name == prs.user.login"', []),
        ("type: heartbeat, preFilter: {sources: prs, when: has(item.user.bio)}", ["'when' reads 'user.bio'"]),
        ("type: heartbeat, preFilter: {sources: prs, track: [draft, user]}", ["'track' reads 'draft'"]),
        ("type: cron, schedule: '@daily', sources: prs, track: draft", ["'track' reads 'draft'"]),
        ("type: status_change, source: prs, field: draft", ["'field' reads 'draft'"]),
        (
            "type: heartbeat, preFilter: prs, message: '{{ item.title }} {{ item.state.upper() }} {{ item.body }}'",
            ["'message' reads 'body'"],
        ),
        (
            "type: heartbeat, preFilter: prs, message: '{% for p in prs %}{{ p.user.login }}{{ p.size }}{% endfor %}'",
            ["'message' reads 'size'"],
        ),
    ],
)
def test_check_tells_a_trigger_that_reads_a_dropped_field(tmp_path, clock, trigger, warned):
    path = tmp_path / "triggers.yaml"
    path.write_text(config("[state, user.login, labels.name]", trigger))
    report = check_file(path, Settings.load({"WEB": "http://127.0.0.1:1"}, None), clock.now(), 1)
    assert not report.errors
    told = [each.message for each in report.warnings if "drops" in each.message]
    assert len(told) == len(warned) and all(words in each for words, each in zip(warned, told, strict=True))
