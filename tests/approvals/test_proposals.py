import json

import pytest

from bot.actions.proposals import ActionError, Result, prepare, revise
from bot.actions.result import MAX_RESULT_CHARS
from bot.config.shared import Shared
from tests.conftest import START


def taking(kind):
    return {"type": "command", "command": ["cat"], "stdin": "{{ x }}", "params": {"x": kind}}


@pytest.mark.parametrize(
    ("kind", "given", "kept"),
    [
        ("integer", " 12 ", 12),
        ("integer", 12.0, 12),
        ("number", "1.5", 1.5),
        ("number", "3", 3),
        ("boolean", "False", False),
        ("string", 7, "7"),
        ("string", "mail\n", "mail"),
        ("text", "a\r\nb", "a\nb"),
    ],
)
def test_a_param_takes_its_declared_type(desk, kind, given, kept):
    value = desk.prepare(taking(kind), x=given).proposal["params"]["x"]
    assert (value, type(value)) == (kept, type(kept))


@pytest.mark.parametrize(
    ("kind", "given", "cause"),
    [
        ("integer", "1.5", "must be a whole number"),
        ("integer", True, "must be a whole number"),
        ("number", "nan", "must be a number"),
        ("boolean", "perhaps", "must be true or false"),
        ("string", None, "has no value"),
        ("string", {"a": 1}, "must be text"),
        ("string", "a\nb", "must be one line"),
        ("string", "x" * 2001, "limit of 2,000"),
        ("text", "a\x00b", "U\\+0000"),
        ("text", "\x1b[2J", "U\\+001B"),
        ("text", "\ud800", "U\\+D800"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_wrong_param_is_refused_by_name(desk, kind, given, cause):
    with pytest.raises(ActionError, match=f"act: the param 'x' .*{cause}"):
        desk.prepare(taking(kind), x=given)


def test_an_undeclared_param_is_refused(desk):
    with pytest.raises(ActionError, match="no param 'y'"):
        desk.prepare(taking("string"), x="a", y="b")


def test_an_action_that_is_absent_or_unusable_says_which():
    shared = Shared.parse({"actions": {"restart": {"type": "http", "url": "${OPS_URL}"}}}, {})
    with pytest.raises(ActionError, match="OPS_URL is not set"):
        prepare(shared, "restart", {}, START, None)
    with pytest.raises(ActionError, match="there is no action 'drain'"):
        prepare(shared, "drain", {}, START, None)


@pytest.mark.parametrize(
    "text", ["${OPS_TOKEN}", "$${OPS_TOKEN}", "{{ 6 * 7 }}", "{% if now %}x{% endif %}", "{{ x }}"]
)
def test_a_param_brings_in_no_variable_and_no_template(desk, text):
    desk.environ["OPS_TOKEN"] = "opensesame"
    assert desk.do(taking("string"), x=text).text == f"Exit code 0\n{text}"


def test_a_param_cannot_complete_a_variable(desk):
    desk.environ["OPS_TOKEN"] = "opensesame"
    assert desk.do(taking("string") | {"stdin": "${{ x }}"}, x="{OPS_TOKEN}").text == "Exit code 0\n${OPS_TOKEN}"


def test_variables_stay_unexpanded_on_the_card_and_in_the_store(desk):
    desk.environ |= {"OPS_URL": "https://ops.example.com", "OPS_TOKEN": "opensesame", "WAIT": "5s", "VERB": "put"}
    headers = {"Authorization": "Bearer ${OPS_TOKEN}"}
    action = {"type": "HTTP", "method": "${VERB}", "url": "${OPS_URL}/q", "headers": headers, "timeout": "${WAIT}"}
    prepared = desk.prepare(action)
    assert prepared.shown == "PUT ${OPS_URL}/q\nAuthorization: Bearer ${OPS_TOKEN}"
    assert "opensesame" not in json.dumps(prepared.proposal)


def test_a_secret_written_in_the_file_is_hidden_also_after_an_edit(desk):
    headers = {"X-Api-Key": "opensesame"}
    action = {
        "type": "http",
        "url": "https://example.com",
        "headers": headers,
        "json": "{{ x }}",
        "params": {"x": "text"},
    }
    prepared = desk.prepare(action, x="a")
    shown, _ = revise(prepared.title, prepared.proposal, {"x": "b"})
    assert prepared.shown == 'POST https://example.com\nX-Api-Key: [secret]\n\n"a"'
    assert shown == 'POST https://example.com\nX-Api-Key: [secret]\n\n"b"'


def test_a_param_that_holds_a_secret_gets_no_card(desk):
    desk.environ["SLACK_BOT_TOKEN"] = "xoxb-opensesame"
    with pytest.raises(ActionError, match="holds a secret") as refusal:
        desk.prepare(taking("text"), x="use xoxb-opensesame")
    assert "opensesame" not in str(refusal.value)


def test_a_variable_that_has_gone_stops_the_action_before_it_starts(desk):
    desk.environ["WORD"] = "hello"
    prepared = desk.prepare({"type": "command", "command": ["echo", "${WORD}"]})
    del desk.environ["WORD"]
    result = desk.perform(prepared.proposal)
    assert (result.ok, result.unknown) == (False, False)
    assert "WORD is not set" in result.text


def test_time_stands_as_it_was_when_the_card_was_made(desk):
    prepared = desk.prepare({"type": "command", "command": ["echo", "{{ now }}", "{{ last_run or 'never' }}"]})
    assert prepared.shown == "echo 2027-01-04T08:00:00Z never"
    assert desk.perform(prepared.proposal).text == "Exit code 0\n2027-01-04T08:00:00Z never"


def test_invisible_characters_are_spelled_out(desk):
    assert desk.prepare(taking("string"), x="a\u202eb\u200bc é 👩\u200d💻").shown.endswith(
        "a<U+202E>b<U+200B>c é 👩\u200d💻"
    )


def test_what_a_card_cannot_show_whole_is_refused(desk):
    with pytest.raises(ActionError, match="20,000 characters"):
        desk.prepare(taking("text") | {"stdin": "{{ x }}{{ x }}{{ x }}"}, x="a" * 9000)


def test_only_an_action_with_a_text_param_can_be_edited(desk):
    assert desk.prepare(taking("text"), x="a").editable
    assert not desk.prepare(taking("string"), x="a").editable


def test_a_proposal_of_another_tool_is_revised_as_json():
    shown, proposal = revise("notes.add", {"server": "notes", "params": {"text": "a", "n": 1}}, {"text": "b"})
    assert json.loads(shown) == proposal["params"] == {"text": "b", "n": 1}


def test_a_long_result_keeps_both_ends_and_no_part_of_a_secret():
    for lead in range(MAX_RESULT_CHARS // 2 - 20, MAX_RESULT_CHARS // 2):
        text = Result(True, "start" + "x" * lead + "opensesame" + "y" * 5000 + "end").presentable({"opensesame"}).text
        assert text.startswith("start") and text.endswith("end")
        assert "ope" not in text and len(text) < MAX_RESULT_CHARS + 20


def test_a_result_has_no_terminal_codes():
    assert Result(True, "\x1b[31mred\x1b[0m\x00\r\n").presentable(()).text == "red"
