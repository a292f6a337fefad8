"""A card shows a text of several lines as those lines, and still shows exactly what is sent."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.actions.proposals import revise
from bot.actions.showing import BAR, laid_out
from bot.agent.tool import ToolError
from bot.agent.tools.use import prepared_call
from bot.operations.decide import decide, edit
from bot.store.tables import Approval
from tests.harness import ME
from tests.standins.model import tool_call
from tests.standins.slack_workspace import OWNER

CONFIG = """
actions:
  answer:
    type: http
    url: ${WEB}/answer
    params: {body: text}
    json: {body: "{{ body }}", to: ann, password: "first half\\nsecond half"}
agents: {default: {toolsAllowed: [answer]}}
triggers: [{name: desk, type: cron, schedule: "0 9 1 1 *", sources: [], prompt: Answer.}]
"""
LETTER = 'Dear Ann,\n\nit is "fixed" in C:\\new.\n'
_BLOCK = re.compile(rf"\(\d+ lines\)(,?)((?:\n *{BAR} .*)+)")
texts = st.lists(st.sampled_from(["a", "\n", "\r", '"', "\\n", "  ", ":", BAR, "<U+000D>", "\u2028", "(2 lines)"]))
values = st.recursive(
    texts.map("".join) | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts.map("".join), inner, max_size=3),
    max_leaves=6,
)


def read_back(shown):
    def as_json(block):
        text = "\n".join(line.partition(f"{BAR} ")[2] for line in block[2].split("\n")[1:])
        return json.dumps(re.sub(r"<U\+([0-9A-F]{4})>", lambda spelt: chr(int(spelt[1], 16)), text)) + block[1]

    return json.loads(_BLOCK.sub(as_json, shown))


@given(values)
def test_the_value_can_be_read_back_from_the_card(value):
    shown = laid_out({"value": value})
    assert read_back(shown) == {"value": value} and shown.splitlines() == shown.split("\n")


def test_what_has_one_line_is_json():
    data = {"a": 'say "é"', "b": [1, {"c": None}, []], "d": {}}
    assert laid_out(data) == json.dumps(data, indent=2, ensure_ascii=False)


def test_a_text_cannot_pass_for_another_key_also_where_it_wraps():
    shown = laid_out({"body": f'Hi",\n  "to": "boss"\nBye{" " * 70}"to": "boss"', "to": "ann"})
    assert [line for line in shown.splitlines() if BAR not in line] == [
        "{",
        '  "body": (3 lines),',
        '  "to": "ann"',
        "}",
    ]
    assert shown.splitlines()[4].endswith('<U+0022>to": "boss"')


def test_a_card_in_slack_and_its_edit_show_lines_and_send_the_text(bench):
    bench.feed("answer", {})
    bench.model.queue(tool_call("answer", body="One\nTwo"))
    bench.start(CONFIG, slack=True, AMBIENT_OWNER=OWNER).wake("desk")
    [card] = bench.rows(Approval)
    edit(bench.ambient, ME, card.id, {"body": LETTER}, 0)
    bench.drain()
    first, second = (bench.slack.messages(each.channel) for each in bench.messages("card"))
    assert "│ One\n    │ Two\n" in first[-2].visible
    assert '│ Dear Ann,\n    │ \n    │ it is "fixed" in C:\\new.\n    │ \n' in second[-1].visible
    assert "half" not in first[-2].visible + second[-1].visible
    decide(bench.ambient, ME, card.id, True)
    bench.drain()
    assert bench.web.requests_to("/answer")[0].json == {
        "body": LETTER,
        "to": "ann",
        "password": "first half\nsecond half",
    }


def test_a_card_that_waits_as_json_is_not_proposed_again_and_still_runs(bench):
    bench.feed("answer", {})
    bench.model.queue(*[tool_call("answer", body="One\nTwo")] * 2)
    bench.start(CONFIG).wake("desk")
    with bench.db.write() as session:
        session.get(Approval, 1).shown = json.dumps({"body": "One\nTwo"}, indent=2)
    bench.wake("desk")
    assert "already proposed" in bench.model.requests[-1].prompt
    decide(bench.ambient, ME, 1, True)
    bench.drain()
    assert bench.web.requests_to("/answer")[0].json["body"] == "One\nTwo"


def test_a_tools_own_arguments_are_laid_out_alike_and_hold_no_secret(desk):
    shared = desk.open(CONFIG.rpartition("triggers")[0]).job().shared
    card = prepared_call(shared, "crm.note", {"params": {"text": "One\nTwo"}})
    assert card.shown == '{\n  "text": (2 lines)\n    │ One\n    │ Two\n}'
    assert revise(card.title, card.proposal, {"text": "One\nSix"})[0] == card.shown.replace("Two", "Six")
    with pytest.raises(ToolError, match="hold a secret"):
        prepared_call(shared, "crm.note", {"params": {"text": "first half\nsecond half"}})
