"""Who may read a source by asking, and where."""

import json

import pytest

from bot.config.readers import readers_of
from bot.config.shared import Shared
from bot.conversations.work import MOVED
from bot.operations import goals
from bot.operations.access import Reader
from bot.operations.decide import decide
from bot.operations.wake import wake
from bot.operations.why import why
from bot.store.tables import Approval, Turn
from tests.conversations.conftest import actor
from tests.operations.test_check import report
from tests.privacy.conftest import SECRET, results_in
from tests.standins.asgi import served
from tests.standins.model import Answer, tool_call
from tests.standins.slack_workspace import APPROVER, GENERAL, MEMBER, OPS, OWNER, PRIVATE

PLACES = "private", "general"
TO_ALLOW = f"To allow it, the owner adds this line to its entry: readers: [{MEMBER}]"


def config(readers=None, rest="triggers: []"):
    line = f", readers: {readers}" if readers else ""
    return f'sources: {{diary: {{type: http, url: "${{WEB}}/diary"{line}}}}}\n{rest}\n'


def looking(request):
    """A model that looks, and repeats what it is told."""
    return results_in(request) or tool_call("look", source="diary")


@pytest.mark.parametrize(
    ("readers", "person", "channel", "lands"),
    [
        (None, OWNER, None, OWNER),
        (None, OWNER, "#general", OWNER),
        (None, APPROVER, None, None),
        (None, MEMBER, "#general", None),
        ("users", MEMBER, None, MEMBER),
        ("users", MEMBER, "#general", "#general"),
        ("[member@example.com]", MEMBER, None, MEMBER),
        (f"[{MEMBER}]", MEMBER, "#general", MEMBER),
        (f"[{MEMBER}]", APPROVER, None, None),
        (f"[{MEMBER}]", OWNER, None, OWNER),
        ('["#OPS"]', MEMBER, "#ops", "#ops"),
        (f"[{OPS}]", MEMBER, "#ops", "#ops"),
        ('["#private"]', APPROVER, "#private", "#private"),
        ('["#ops"]', MEMBER, "#general", None),
        ('["#ops"]', MEMBER, None, None),
    ],
)
def test_an_answer_lands_only_where_the_readers_allow(team, readers, person, channel, lands):
    team.start(config(readers)).use(person, "look", channel, source="diary")
    places = [OWNER, APPROVER, MEMBER, "#general", "#ops", "#private"]
    assert [place for place in places if SECRET in team.shown_in(place)] == ([lands] if lands else [])


@pytest.mark.parametrize(
    ("source", "readers"),
    [
        ({"type": "rss", "url": "https://example.com/feed"}, "users"),
        ({"type": "statuspage", "url": "https://status.example.com"}, "users"),
        ({"type": "rss", "url": "https://example.com/feed?key=1"}, "owner"),
        ({"type": "rss", "url": "https://me:word@example.com/feed"}, "owner"),
        ({"type": "rss", "url": "https://example.com/${FEED}"}, "owner"),
        ({"type": "rss", "url": "https://example.com/feed", "headers": {"X-Key": "1"}}, "owner"),
        ({"type": "rss", "url": "https://example.com/feed", "readers": "Owner"}, "owner"),
        ({"type": "ics", "url": "https://example.com/team.ics"}, "owner"),
    ],
)
def test_only_a_plainly_public_source_is_open_by_default(source, readers):
    assert readers_of(Shared.parse({"sources": {"it": source}}, {"FEED": "feed"}), "it") == [readers]


def test_a_refusal_names_the_line_that_would_allow_it_and_the_source_is_not_read(team, bench):
    told = team.start(config('["#ops"]')).told(MEMBER, "look", source="diary")
    assert f'readers: ["#ops", {MEMBER}]' in told and bench.web.requests == []
    bench.reload(config(f'["#ops", {MEMBER}]'))
    assert SECRET in team.told(MEMBER, "look", source="diary")


def test_a_reader_who_is_nobody_is_an_error(team, bench):
    team.start(config("usres"), faulty=True)
    assert "'usres' is no person or channel; did you mean 'users'?" in bench.notices()[0]


def test_an_answer_that_moved_leaves_nothing_in_the_thread_or_its_transcript(team, bench):
    question = team.start(config()).use(OWNER, "look", "#general", source="diary")
    assert team.texts(question) == [MOVED.format(name="Olive")]
    assert team.runs("chat")[0].private_to == OWNER and team.runs("chat")[0].outcome == "posted"
    team.say(MEMBER, "What did it say?", "#general", under=question)
    bench.run_for("1h")
    assert [SECRET in request.text for request in bench.model.requests] == [False, True, False, False]
    assert not any(SECRET in turn.text for turn in bench.rows(Turn))


def test_a_run_that_moved_keeps_its_card_and_its_answer_in_the_dm_across_a_restart(team, bench):
    bench.feed("send", {})
    rest = """
actions: {send: {type: http, url: "${WEB}/send", params: {text: text}, json: {text: "{{ text }}"}}}
agents: {default: {toolsAllowed: [look, send]}}
triggers: []"""
    team.start(config(rest=rest))
    team.answers.extend([tool_call("look", source="diary"), tool_call("send", text=SECRET), f"Sent: {SECRET}"])
    team.say(OWNER, "Send my day on", "#general")
    bench.restart()
    decide(team.ambient, actor(OWNER), bench.rows(Approval)[0].id, True)
    bench.drain()
    assert f"Sent: {SECRET}" in team.shown_in(OWNER) and SECRET not in team.shown_in("#general")


def test_what_a_moved_run_did_before_it_failed_is_told_in_the_dm(team, bench):
    calls = [("look", {"source": "diary"}), ("schedule", {"prompt": SECRET, "cron": "0 9 * * *"})]
    team.start(config()).answers.extend([Answer(tool_calls=calls), Answer(stop_reason="refusal")])
    team.say(OWNER, "Schedule my day", "#general")
    assert SECRET in team.shown_in(OWNER) and "I could not answer" in team.shown_in(OWNER)
    assert SECRET not in team.shown_in("#general")


def test_a_teammate_of_the_agent_reads_as_the_person_who_asked(team, bench):
    team.start(config(rest="agents: {default: {team: [clerk]}, clerk: {}}\ntriggers: []"))
    bench.model.script = lambda request: (
        results_in(request) or tool_call("delegate", agent="clerk", task="Read it")
        if "delegate" in request.tools
        else looking(request)
    )
    team.say(MEMBER, "What is on?")
    team.say(OWNER, "What is on?", "#general")
    assert "may not be read by Morgan" in team.shown_in(MEMBER) and SECRET not in team.shown_in(MEMBER)
    assert SECRET in team.shown_in(OWNER) and SECRET not in team.shown_in("#general")


def test_a_schedule_needs_its_sources_when_it_is_asked_for_and_at_each_run(team, bench):
    asked = {"prompt": "My day?", "cron": "0 9 * * *", "sources": ["diary"]}
    assert f"readers: [{MEMBER}]" in team.start(config()).told(MEMBER, "schedule", **asked)
    assert bench.rows(Approval) == []
    bench.reload(config("users"))
    team.use(MEMBER, "schedule", **asked)
    decide(team.ambient, actor(MEMBER), bench.rows(Approval)[0].id, True)
    bench.reload(config())
    bench.run_for("2d")
    assert bench.web.requests == [] and f"readers: [{MEMBER}]" in team.runs("trigger")[0].reason
    assert [team.shown_in(each).count("could not run") for each in (OWNER, MEMBER)] == [1, 1]
    assert f"readers: [{MEMBER}]" in team.shown_in(OWNER)


def test_a_goal_reads_as_the_person_who_set_it(team, bench):
    team.start(config())
    for person in (APPROVER, OWNER):
        goals.create(team.ambient, actor(person), "Be busy", measure="count(diary) > 5", channel="#ops")
        bench.run_for("1m")
    theirs, owners = goals.goals(team.ambient)
    assert 'readers: ["#ops"]' in bench.trigger(theirs.trigger).last_error and theirs.reading == ""
    assert owners.reading == "count(diary) is 1"


DIGEST = 'triggers: [{name: digest, type: cron, schedule: "0 9 1 1 *", prompt: Tell, channel: "#ops"%s}]'


@pytest.mark.parametrize(
    ("readers", "keys", "reads"),
    [(None, "", True), ("owner", "", False), ('["#ops"]', "", True), ("owner", ", sources: [diary]", True)],
)
def test_a_trigger_of_the_file_reads_what_it_names_and_what_sets_no_readers(team, bench, readers, keys, reads):
    team.start(config(readers, DIGEST % keys))
    bench.model.script = looking
    bench.wake("digest")
    assert (SECRET in team.shown_in("#ops")) == reads


def test_words_added_to_a_wake_cannot_steer_it_to_what_their_writer_may_not_read(team, bench):
    team.start(config(rest=DIGEST % ""))
    bench.model.script = looking
    wake(team.ambient, actor(APPROVER), "digest", "Add the diary")
    bench.drain()
    assert "may not be read" in team.shown_in("#ops") and bench.web.requests == []


def test_the_record_of_a_post_does_not_show_what_its_run_read_and_kept_back(team, bench):
    team.start(config(rest=DIGEST % ""))
    bench.model.script = lambda request: "A busy day." if results_in(request) else looking(request)
    bench.wake("digest")
    assert SECRET in why(team.ambient, "digest", reader=Reader(OWNER)).text
    theirs = why(team.ambient, "digest", reader=Reader(MEMBER, [OPS]))
    assert "Tool: look" in theirs.text and SECRET not in theirs.model_dump_json()


def test_a_note_is_kept_from_those_who_may_not_read_what_went_into_it(team, bench):
    team.start(config(rest=DIGEST % ", sources: [diary]"))
    bench.model.queue(tool_call("write_note", name="MEMORY.md", text=SECRET), "Noted.")
    bench.wake("digest")
    assert (bench.directory / "notes/default/MEMORY.md").read_text() == SECRET
    assert SECRET in team.told(OWNER, "read_note", name="MEMORY.md")
    assert "no notes yet" in team.told(MEMBER, "read_note")
    team.use(MEMBER, "write_note", "#general", name="MEMORY.md", text="mine", append=True)
    assert "mine" in (told := team.told(MEMBER, "read_note", "#general", name="MEMORY.md")) and SECRET not in told
    assert (bench.directory / "notes/default/MEMORY.md").read_text() == SECRET


def test_a_note_from_a_private_channel_stays_there(team):
    team.start().use(OWNER, "write_note", "#private", name="plan.md", text=SECRET)
    assert SECRET in team.told(APPROVER, "read_note", "#private", name="plan.md")
    assert SECRET not in team.told(OWNER, "read_note", "#general", name="plan.md")
    assert SECRET not in team.told(MEMBER, "read_note", name="plan.md")


@pytest.mark.parametrize(
    ("person", "channel", "sees"),
    [(APPROVER, None, True), (APPROVER, "#private", True), (MEMBER, None, False), (OWNER, "#general", False)],
)
def test_a_built_in_source_lists_a_private_channels_rows_only_to_its_members(team, person, channel, sees):
    question = team.start().say(OWNER, SECRET, "#private")
    goals.track_thread(team.ambient, actor(OWNER), channel=PRIVATE, thread_ts=question.ts, title=SECRET)
    team.say(OWNER, "An open matter", GENERAL)
    threads, listed = (team.told(person, "look", channel, source=name) for name in ("threads", "goals"))
    assert (SECRET in threads, SECRET in listed, "An open matter" in threads) == (sees, sees, True)


def test_a_teammate_is_not_shown_the_cards_and_failures_of_the_owners_triggers(team, bench):
    rest = """
actions: {cancel: {type: http, url: "${WEB}/cancel"}}
triggers:
  - {name: busy, type: threshold, watch: count(diary) > 0, message: Busy, propose: cancel}
  - {name: broken, type: threshold, watch: diary.absent > 0, message: Broken}"""
    team.start(config(rest=rest))
    bench.run_for("2m")
    for source, word in (("approvals", "cancel"), ("runs", "broken")):
        assert word in team.told(OWNER, "look", source=source)
        assert word not in team.told(MEMBER, "look", source=source) + team.told(OWNER, "look", "#ops", source=source)


def test_what_a_heartbeat_said_in_a_private_channel_is_history_only_there(team, bench):
    beats = [f'{{name: {name}, type: heartbeat, every: 7d, prompt: Tell, channel: "#{name}"}}' for name in PLACES]
    team.start(f"triggers: [{', '.join(beats)}]")
    bench.model.queue(SECRET)
    for name in (*PLACES, *PLACES):
        bench.wake(name)
    assert [SECRET in request.text for request in bench.model.requests] == [False, False, True, False]


@pytest.mark.parametrize(
    ("server", "source", "line"),
    [
        ({}, None, None),
        ({}, {}, f"the source orders may not be read by Morgan. {TO_ALLOW}"),
        ({}, {"readers": "users"}, None),
        ({"readers": "owner"}, None, f"the MCP server shop may not be read by Morgan. {TO_ALLOW}"),
        ({"readers": [MEMBER]}, {}, None),
    ],
)
def test_a_servers_reads_are_bound_by_its_readers_or_those_of_a_source(team, tmp_path, server, source, line):
    from tests.agent.shop_server import shop  # slow to import

    with served(shop(tmp_path / "log").streamable_http_app()) as url:
        sections = {
            "mcpServers": {"shop": {"url": f"{url}/mcp", "reads": ["orders"], **server}},
            "agents": {"default": {"toolsAllowed": ["shop.orders"]}},
            "triggers": [],
        }
        if source is not None:
            sections["sources"] = {"orders": {"type": "mcp", "server": "shop", "tool": "orders", **source}}
        told = team.start(json.dumps(sections)).told(MEMBER, "shop__orders")
    assert (line or "Teapot") in told and ("Teapot" in told) == (line is None)


@pytest.mark.parametrize(
    ("readers", "keys", "warning"),
    [
        (
            "",
            'channel: "#ops", prompt: Hi',
            "'days', and so could carry a calendar into #ops",
        ),
        ("", 'channel: "#ops", message: Hi, sources: [days]', "it reads the source 'days'"),
        ("", 'channel: "#ops", prompt: Hi, agent: lead', "it can look at"),
        ("", 'channel: "#ops", prompt: Hi, agent: blind', None),
        ("", 'channel: "#ops", message: Hi', None),
        ("", "prompt: Hi", None),
        (", readers: owner", 'channel: "#ops", prompt: Hi', None),
    ],
)
def test_check_warns_where_a_calendar_could_reach_a_channel(tmp_path, readers, keys, warning):
    text = f"""
sources: {{days: {{type: ics, url: "https://example.com/a.ics"{readers}}}}}
agents: {{blind: {{toolsAllowed: [recall]}}, lead: {{toolsAllowed: [recall], team: [clerk]}}, clerk: {{}}}}
triggers: [{{name: a, type: cron, schedule: "@daily", {keys}}}]
"""
    found = report(tmp_path, text)
    assert not found.errors and [warning in each.message for each in found.warnings] == [True] * bool(warning)


def test_a_channel_shared_with_another_organisation_has_facts_and_notes_of_its_own(team, bench):
    bench.slack.channel("#general").shared = True
    team.start(config("users"))
    for place, words in (("#ops", SECRET), ("#general", "the partner's launch")):
        team.use(MEMBER, "remember", place, fact=words)
        team.use(MEMBER, "write_note", place, name="plan.md", text=words)
    for tool, arguments in (("recall", {"query": ""}), ("read_note", {"name": "plan.md"})):
        assert "launch" in team.told(MEMBER, tool, "#general", **arguments)
        assert SECRET not in team.asked("chat")[-1].text
        assert "launch" not in team.told(MEMBER, tool, "#ops", **arguments)
    team.use(MEMBER, "look", "#general", source="diary")
    assert SECRET not in team.shown_in("#general") and "|your thread in #general>" in team.shown_in(MEMBER)


@pytest.mark.parametrize("absent", [(), (OWNER, APPROVER)])
def test_the_owner_hears_of_a_card_in_a_public_channel_that_has_no_approver(team, bench, absent):
    bench.slack.channel("#ops").members -= set(absent)
    rest = 'actions: {restart: {type: http, url: "${WEB}/go"}}\nagents: {default: {toolsAllowed: [restart]}}\n'
    team.start(config(rest=f"{rest}triggers: []")).use(MEMBER, "restart", "#ops")
    told = "Approval 1 waits in #ops" in team.shown_in(OWNER), "I have told Olive" in team.shown_in("#ops")
    assert told == (bool(absent), bool(absent)) and "Asked by Morgan" in team.shown_in("#ops")
