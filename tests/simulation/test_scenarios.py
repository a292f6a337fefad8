"""`ambient test`, and the engine through it: each file in scenarios/ is played as a user's own would be."""

import textwrap
from pathlib import Path

import pytest

from bot.simulation.verdict import judge

SCENARIOS = sorted((Path(__file__).parent / "scenarios").glob("*.test.yaml"))
TRIGGERS = """
    sources: {queue: {type: http, url: "https://example.invalid", id: name}}
    actions: {restart: {type: http, method: POST, url: "https://example.invalid"}}
    triggers:
      - {name: backlog, type: threshold, watch: queue.depth >= 1000, for: 5m, channel: "#ops",
         message: "{{ item.name }} holds {{ item.depth }} jobs."}
"""
SPIKE = textwrap.dedent("""\
    start: 2027-01-04 09:00
    for: 2h
    events:
      - {at: 9:30, sources: {queue: [{name: mail, depth: 1200}]}}
""")


@pytest.fixture
def play(ambient, write):
    write(TRIGGERS)

    def play(scenario, *arguments):
        write(scenario, "spike.test.yaml")
        return ambient("test", "spike.test.yaml", *arguments)

    return play


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.name)
def test_scenario(path):
    assert judge(path).mismatches == []


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ("react: aprove", "must be ✅ or ❌, 👀"),
        ("on: mail", "'on' goes with 'react'"),
        ("react: 👀, on: mail, card: mail", "'on' does not go with 'card'"),
        ("bot: true, say: hello", "an app needs 'in' or 'thread'"),
        ("answers: [{verdicts: {mail: closed}}]", "must be open, answered"),
        ("react: 👀, on: no such words", "there is no message with 'no such words'"),
        ("delete: mail", "has written no message with 'mail'"),
    ],
)
def test_an_event_of_talk_that_cannot_happen_says_why(play, event, words):
    result = play(SPIKE + f"  - {{at: 9:40, {event}}}\nexpect: {{modelCalls: 0}}")
    assert result.status == 1
    assert words in result.out + result.err


def test_what_is_expected_of_edits_buttons_and_loose_ends_can_fail(play):
    posts = "[{kind: escalation}, {edited: true}, {buttons: Done}, {buttons: []}, {footer: no such words}]"
    ends = "[{kind: alert, status: acknowledged}, {kind: question}]"
    result = play(SPIKE + f"expect: {{absent: {posts}, looseEnds: {ends}}}", "--json")
    assert [(each["what"], each["actual"]) for each in result.json[0]["mismatches"]] == [
        ("loose end 1", "alert, open: backlog: mail holds 1200 jobs."),
        ("loose end 2", "none"),
    ]


def test_a_scenario_that_holds_exits_0(play):
    result = play(SPIKE + "expect: {posts: [{at: '09:35', to: '#ops', contains: mail holds 1200}], modelCalls: 0}")
    assert (result.status, result.out.split()[0]) == (0, "PASS")


def test_a_failure_shows_expected_beside_actual_with_the_engines_reason(play):
    result = play(SPIKE + "expect: {posts: [{at: '09:30', trigger: backlog}]}")
    assert result.status == 1
    assert "expected  a post at 09:30 from backlog" in result.out
    assert "at Mon 09:35 from backlog to #ops: mail holds 1200 jobs." in result.out
    assert "1 over the threshold" in result.out


@pytest.mark.parametrize(
    ("expect", "what"),
    [
        ("{posts: []}", "a post too many"),
        ("{posts: [mail, another]}", "post 2"),
        ("{posts: [{lacks: mail}]}", "post 1"),
        ("{posts: [{to: '#dev'}]}", "post 1"),
        ("{posts: [{card: true}]}", "post 1"),
        ("{posts: [{inThread: true}]}", "post 1"),
        ("{actions: [restart]}", "actions"),
        ("{modelCalls: 1}", "model calls"),
        ("{outcomes: {backlog: [quiet]}}", "outcomes of backlog"),
    ],
)
def test_each_expectation_can_fail(play, expect, what):
    result = play(f"{SPIKE}expect: {expect}", "--json")
    assert result.status == 1 and [each["what"] for each in result.json[0]["mismatches"]] == [what]


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        (SPIKE, "a test needs 'expect'"),
        (SPIKE + "expect: {}", "line 5: expect: it expects nothing"),
        (SPIKE + "expcet: {posts: []}", "line 5"),
        (SPIKE.replace("queue", "qeue") + "expect: {posts: []}", "line 4: there is no source 'qeue'"),
        (SPIKE.replace("9:30", "12:00") + "expect: {posts: []}", "line 4: it comes after the end"),
        (SPIKE + "  - {at: +5m, wake: backlog}\nexpect: {posts: []}", "line 5: it comes before"),
        (SPIKE + "  - {at: '10:00', react: ✅}\nexpect: {modelCalls: 0}", "line 5: no card waits"),
        (SPIKE + "expect: {outcomes: {baklog: []}}", "there is no trigger 'baklog'"),
        (SPIKE + "expect: [", "line 5"),
    ],
)
def test_a_mistake_in_a_scenario_fails_it_with_line_and_cause(play, scenario, cause):
    result = play(scenario)
    assert result.status == 1 and cause in " ".join(result.out.split())


def test_a_scenario_as_a_windows_editor_saves_it(ambient, write, tmp_path):
    write(TRIGGERS)
    scenario = SPIKE + "expect:\n  posts:\n    - {at: 9:35, contains: mail}\n"
    (tmp_path / "saved.test.yaml").write_text(scenario, encoding="utf-8-sig", newline="\r\n")
    assert ambient("test", ".").status == 0


def test_a_folder_with_no_scenario_does_not_pass(ambient):
    result = ambient("test", ".")
    assert result.status != 0 and "no *.test.yaml" in result.err
