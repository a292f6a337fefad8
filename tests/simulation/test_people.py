"""Scenarios in which anybody speaks, reacts and presses."""

import textwrap
from datetime import UTC, datetime

import pytest

from bot.config.load import load
from bot.operations.ambient import Refused
from bot.simulation.simulate import simulate
from bot.simulation.verdict import judge
from tests.standins.slack import OWNER

TEAM = """\
people:
  sam: {slack: owner}
  ana: {slack: U0ANA0001, github: ana-dev}
  ben: {slack: ben@example.com, github: bholt}
sources:
  queue: {type: http, url: "https://example.invalid/queue"}
  plans: {type: http, url: "https://example.invalid/plans", readers: [ana]}
  mine: {type: http, url: "https://example.invalid/{{ person.github }}"}
  hook: {type: webhook, secret: "${HOOK_SECRET}"}
  support: {type: slack, channel: support, replies: true}
actions: {restart: {type: http, method: POST, url: "https://example.invalid"}}
triggers:
"""
BACKLOG = """\
  - {name: backlog, type: threshold, watch: queue.depth > 9, channel: "#ops", message: It is deep., propose: restart}
"""
OWN = "  - {name: own, type: heartbeat, every: 10m, forEach: [ana, ben], preFilter: mine, message: '{{ item.id }}'}\n"
DEEP = "sources: {queue: [{id: q, depth: 10}]}\n"


@pytest.fixture
def play(tmp_path):
    def play(scenario, triggers="  []\n"):
        (tmp_path / "triggers.yaml").write_text(TEAM + triggers, encoding="utf-8")
        path = tmp_path / "team.test.yaml"
        path.write_text("start: 2027-01-04 09:00\nfor: 2h\n" + textwrap.dedent(scenario), encoding="utf-8")
        return [(each.what, each.actual) for each in judge(path).mismatches]

    return play


def test_people_are_answered_in_their_dm_or_where_they_mention_the_bot_and_a_stranger_is_refused(play):
    assert not play("""
        events:
          - {at: +1m, as: ana, say: Hello, answers: [Hello Ana.]}
          - {at: +2m, as: ana, thread: Hello Ana, say: More, answers: [Here is more.]}
          - {at: +3m, as: ben, in: "#Ops", say: Just talking}
          - {at: +4m, as: ben@example.com, thread: Just talking, mention: true, say: And you?, answers: [Me too.]}
          - {at: +5m, as: U0EVE0001, say: Let me in}
          - {at: +6m, as: sam, say: Hi, answers: [Hello Sam.]}
        expect:
          posts:
            - {to: ana, contains: Hello Ana.}
            - {to: U0ANA0001, contains: Here is more., inThread: true}
            - {to: "#ops", contains: Me too., inThread: true}
            - {to: U0EVE0001, contains: I only answer the people on my list}
            - {to: owner, contains: Hello Sam.}
    """)


@pytest.mark.parametrize("act", ["react: ✅", "press: approve"])
def test_only_an_approver_decides(play, act):
    assert not play(
        f"""{DEEP}env: {{AMBIENT_APPROVERS: ben@example.com}}
events:
  - {{at: +5m, as: ana, {act}}}
  - {{at: +6m, as: U0EVE0001, {act}}}
  - {{at: +7m, as: ben, {act}}}
expect:
  whispers: [{{to: ana, contains: Only an approver}}, {{to: U0EVE0001, contains: Only an approver}}]
  postsTo: {{"#ops": [{{card: true}}, {{at: +7m, inThread: true}}]}}
  actions: [restart]
""",
        BACKLOG,
    )


def test_nobody_acts_in_anothers_dm(play):
    events = (
        "[{at: +5m, as: ana, react: ✅}, {at: +6m, as: ana, press: Approve}, {at: +7m, as: ana, thread: deep, say: x}]"
    )
    found = play(f"{DEEP}events: {events}\nexpect: {{actions: []}}", BACKLOG.replace('channel: "#ops", ', ""))
    assert [what for what, _ in found] == ["an event"] * 3 and all("that ana can see" in said for _, said in found)


def test_readers_move_an_answer_to_the_dm_of_one_who_may_read(play):
    assert not play("""
        sources: {plans: [{id: merger}]}
        events:
          - {at: +1m, as: ana, in: "#ops", mention: true, say: Plans?, answers: [&look {tool: look, with: {source: plans}}, A merger.]}
          - {at: +2m, as: ben, in: "#ops", mention: true, say: Plans?, answers: [*look, I may not.]}
        expect:
          postsTo: {ana: [A merger.], ben: []}
          absent: [{to: "#ops", contains: merger}]
    """)  # noqa: E501


def test_each_copy_reads_its_persons_items(play):
    assert not play(
        """
        people: {ana: {sources: {mine: [{id: old}]}}}
        events:
          - {at: +45m, for: ana, sources: {mine: [{id: old}, {id: for-ana}]}}
          - {at: +65m, sources: {mine: [{id: for-the-rest}]}}
          - {at: +105m, for: ben, fail: mine}
        expect:
          postsTo: {ana: [{contains: for-ana, trigger: own/ana}], ben: [{contains: for-the-rest, trigger: own}]}
          outcomes: {own/ana: [quiet, posted, quiet], own/ben: [quiet, posted, quiet, failed]}
        """,
        OWN,
    )


def test_a_webhook_wakes_each_copy(play):
    trigger = OWN.replace("mine", "hook").replace("10m", "1d")
    assert not play(
        "events: [{at: +5m, sources: {hook: [{id: ping}]}}]\nexpect: {posts: [{to: ana}, {to: ben}]}", trigger
    )


def test_a_slack_source_lists_what_people_wrote_until_it_is_given_items(play):
    message = "{{ item.author }}: {{ item.text }} [{{ item.thread | join(';', 'text') }}]"
    assert not play(
        """
        people: {ana: {name: Ana Silva}}
        events:
          - {at: +15m, as: ana, in: "#support", say: Is a < b & c?}
          - {at: +16m, as: ana, in: "#other", say: Elsewhere}
          - {at: +55m, as: ben, thread: Is a, say: Yes}
          - {at: +75m, sources: {support: [{id: "1", author: Zed, text: Scripted}]}}
          - {at: +85m, as: ana, in: "#support", say: Unheard}
        expect:
          posts: ["Ana Silva: Is a < b & c? []", "[Yes]", "Zed: Scripted"]
        """,
        f'  - {{name: watch, type: heartbeat, every: 10m, preFilter: support, message: "{message}"}}\n',
    )


@pytest.mark.parametrize(
    ("expect", "what"),
    [
        ("absent: [deep]", "absent 1"),
        ("absent: [{to: ana, contains: approver}]", "absent 1"),
        ("postsTo: {'#ops': []}", "a #ops post too many"),
        ("postsTo: {ana: [deep]}", "ana post 1"),
        ("posts: [{to: ana}]", "post 1"),
        ("whispers: []", "a whisper too many"),
    ],
)
def test_each_expectation_can_fail(play, expect, what):
    found = play(f"{DEEP}events: [{{at: +5m, as: ana, react: ✅}}]\nexpect: {{{expect}}}", BACKLOG)
    assert [each for each, _ in found] == [what]


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ("events: [{at: +1m, as: anna, say: Hi}]", "line 3: there is no person 'anna'; did you mean 'ana'"),
        ("events: [{at: +1m, as: ana}]", "'as' goes with 'say' or 'react' or 'press'"),
        ("events: [{at: +1m, in: ops, say: Hi}]", 'must be a channel, as "#ops"'),
        ("events: [{at: +1m, for: ana, sources: {queue: []}}]", "queue does not use {{ person }}"),
        ("people: {sam: {timezone: Asia/Tokyo}}", "sam is the owner"),
        ("people: {ana: {timezone: Berlin/Europe}}", "line 3: people.ana.timezone"),
        ("expect: {absent: [{to: anna}]}", "there is no person 'anna'"),
        ("expect: {postsTo: {ops: []}}", "there is no person 'ops'"),
        ("expect: {absent: [{trigger: own/anna}]}", "did you mean 'own/ana'"),
    ],
)
def test_a_mistake_that_could_pass_unseen_is_an_error(play, scenario, said):
    with pytest.raises(Refused) as refusal:
        play(scenario + ("" if "expect" in scenario else "\nexpect: {posts: []}"), OWN)
    assert said in str(refusal.value)


def test_simulate_counts_each_copy_in_the_zone_that_the_installation_knows(bench):
    config = """
        people: {olive: owner, avery: UAPPROVER, morgan: member@example.com}
        triggers: [{name: day, type: cron, schedule: "0 9 * * *", forEach: people, budgetUsd: 0.10}]
    """
    settings = bench.start(config, slack=True, AMBIENT_OWNER=OWNER).ambient.settings
    week = simulate(load(bench.path, settings), settings, datetime(2027, 1, 4, tzinfo=UTC), 7, history=bench.db)
    assert {each.name: (each.model_calls, each.messages, each.worst_case) for each in week.triggers} == {
        f"day/{name}": (7, 7, 700_000) for name in ("olive", "avery", "morgan")
    }
    assert {(post.to, post.at.hour) for post in week.posts} == {("olive", 9), ("avery", 8), ("morgan", 0)}
    assert not any(post.outside_waking_hours for post in week.posts)


def test_a_card_that_a_dm_asks_for_waits_for_the_asker_and_then_for_the_owner_across_downtime(play):
    assert not play(
        """
        events:
          - {at: +1m, as: ana, say: Restart it, answers: [{tool: restart}, Done.]}
          - {at: +2m, as: ana, press: Send it}
          - {at: +3m, down: 30m}
          - {at: +40m, react: ✅}
        expect:
          actions: [restart]
          postsTo: {ben: []}
          absent: [{to: owner, at: +1m}]
        """,
        "  []\nagents: {default: {toolsAllowed: [restart]}}\n",
    )
