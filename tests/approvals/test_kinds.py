"""Kinds of action: a new one of ours, those of plug-ins, and the proposals that a release left waiting."""

import gzip
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from textwrap import dedent

import pytest

from bot.actions.client import MAX_REPLY_BYTES
from bot.actions.proposals import ActionError, Result, revise
from bot.operations.decide import decide, edit
from bot.simulation.verdict import judge
from bot.store.tables import Approval
from tests.approvals.smtp import MailServer
from tests.conftest import START
from tests.harness import ME
from tests.paths import ROOT
from tests.plugins import install
from tests.standins.model import tool_call
from tests.standins.web import Response

RELEASED = json.loads((Path(__file__).parent / "proposals-0.1.0.json").read_text())  # as that release wrote them
SMS = """
    from pydantic import BaseModel, HttpUrl
    from bot.plugin import Action, ActionError

    class Style(BaseModel):
        tags: list[str] = []

    class Sms(Action):
        url: HttpUrl = "http://127.0.0.1:1"
        token: str = ""
        tries: int = 1
        style: Style = Style()
        text: str = "Hello"

        def describe(self):
            DESCRIBE

        def perform(self, context):
            PERFORM
"""
DESCRIBE = 'return f"Text {self.text}"'
PERFORM = 'return context.http.post(str(self.url), json=self.text, headers={"X-Key": self.token}).text'
CONFIG = """
    sources:
      queue: {type: http, url: "${WEB}/queue"}
    actions:
      page: {type: sms, url: "${WEB}/sms", token: "${SMS_TOKEN}", text: "Ops: {{ note }}", params: {note: text}}
    agents:
      clerk: {toolsAllowed: [page]}
    triggers:
      - {name: backlog, type: threshold, watch: queue.depth > 9, propose: {action: page, with: {note: "{{ item.id }}"}}}
      - {name: desk, type: cron, schedule: "0 9 * * *", agent: clerk, prompt: Page them.}
"""


@pytest.fixture
def sms(tmp_path, monkeypatch):
    """Installs the plug-in, with other bodies for its two methods if need be. Gives its module's name."""

    def sms(describe=DESCRIBE, perform=PERFORM):
        code = SMS.replace("DESCRIBE", describe).replace("PERFORM", perform)
        return install(tmp_path, monkeypatch, code, actions={"sms": "Sms"})

    return sms


def start(bench, depth):
    bench.feed("queue", [{"id": "mail", "depth": depth}])
    bench.web.route("/sms", handler=lambda request: f"sent with {request.headers['X-Key']}")
    bench.start(CONFIG, SMS_TOKEN="opensesame").run_for("1m")


def approve(bench):
    decide(bench.ambient, ME, bench.rows(Approval)[0].id, True)
    bench.drain()
    return bench.rows(Approval)[0].result, [request.json for request in bench.web.requests_to("/sms")]


def test_a_new_kind_of_ours_is_one_module(tmp_path):
    shutil.copytree(ROOT / "bot", tmp_path / "bot")
    kind = """
        from typing import Literal
        from bot.config.actions import Action

        class ShoutAction(Action):
            type: Literal["shout"] = "shout"
            words: str

            def describe(self):
                return f"Shout {self.words}"

            def perform(self, context):
                return self.words.upper()
    """
    use = """
        from datetime import UTC, datetime
        from bot.actions.proposals import ActionRunner, prepare
        from bot.config.shared import Shared
        from bot.settings import Settings

        shared = Shared.parse({"actions": {"a": {"type": "shout", "words": "{{ x }}!", "params": {"x": "text"}}}}, {})
        card = prepare(shared, "a", {"x": "hey"}, datetime.now(UTC))
        print(card.shown, ActionRunner(Settings()).perform(card.proposal).text)
    """
    (tmp_path / "bot" / "actions" / "shout.py").write_text(dedent(kind))
    done = subprocess.run([sys.executable, "-c", dedent(use)], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "Shout hey! HEY!\n", done.stderr


def test_a_plug_ins_card_is_edited_approved_and_run_once(sms, bench):
    sms()
    start(bench, 10)
    [card] = bench.rows(Approval)
    assert card.shown == "Text Ops: mail"
    assert edit(bench.ambient, ME, card.id, {"note": "{{ 6 * 7 }} ${SMS_TOKEN}"}, 0).taken
    assert bench.rows(Approval)[0].shown == "Text Ops: {{ 6 * 7 }} ${SMS_TOKEN}"
    assert approve(bench) == approve(bench) == ("sent with [secret]", ["Ops: {{ 6 * 7 }} ${SMS_TOKEN}"])


def test_a_plug_in_is_an_agents_tool(sms, bench):
    sms()
    start(bench, 0)
    bench.model.queue(tool_call("page", note="Wake up"), "Paged.")
    bench.wake("desk")
    assert not bench.web.requests_to("/sms")
    assert approve(bench) == ("sent with [secret]", ["Ops: Wake up"])


def test_a_simulation_shows_a_plug_ins_card_and_runs_nothing(sms, tmp_path):
    sms(perform=f"open({str(tmp_path / 'ran')!r}, 'w')")
    scenario = """
        config:
          sources: {queue: {type: http, url: "https://example.invalid"}}
          actions: {page: {type: sms}}
          triggers: [{name: backlog, type: threshold, watch: queue.depth > 9, propose: page}]
        start: 2027-01-04 09:00
        for: 1h
        events:
          - {at: "09:10", sources: {queue: [{id: mail, depth: 10}]}}
          - {at: "09:20", react: ✅, card: Text Hello}
        expect: {actions: [page]}
    """
    (tmp_path / "sms.test.yaml").write_text(dedent(scenario), encoding="utf-8")
    assert judge(tmp_path / "sms.test.yaml").mismatches == []
    assert not (tmp_path / "ran").exists()


def test_a_card_shows_variables_as_written_whatever_the_keys_type_and_hides_a_typed_secret(sms, desk):
    sms('return f"{self.url} {self.tries} {self.token} {self.style.tags}"', "return self.describe()")
    desk.environ |= {"HOOK": "https://sms.example", "TRIES": "3"}
    keys = {"url": "${HOOK}", "tries": "${TRIES}", "token": "typed-in", "style": {"tags": ["{{ x }}"]}}
    prepared = desk.prepare({"type": "sms", **keys, "params": {"x": "text"}}, x="a")
    shown, proposal = revise(prepared.title, prepared.proposal, {"x": "b"})
    assert (prepared.shown, shown) == ("${HOOK} ${TRIES} [secret] ['a']", "${HOOK} ${TRIES} [secret] ['b']")
    assert desk.perform(proposal).text == "https://sms.example/ 3 [secret] ['b']"


def test_a_param_that_only_the_context_brings_is_on_the_card_too(sms, desk):
    sms(perform="return repr((context.params, context.now.isoformat(), context.last_run))")
    prepared = desk.prepare({"type": "sms", "params": {"times": "integer"}}, times="2")
    assert prepared.shown == "Text Hello\ntimes: 2"
    assert desk.perform(prepared.proposal).text == repr(({"times": 2}, START.isoformat(), None))


@pytest.mark.parametrize(
    ("describe", "keys", "cause"),
    [
        ("raise ActionError('too long for a text')", {}, "act: too long for a text"),
        ("return {}['to']", {}, "act: KeyError: 'to'"),
        ("pass", {}, "gave no text"),
        ("return 'x' * 20_001", {}, "20,000 characters"),
        (DESCRIBE, {"style": {"tags": ["{{ x }}"]}}, "'style' uses 'x', which is not one of its params"),
        (DESCRIBE, {"txet": "a"}, "did you mean"),
    ],
)
def test_what_cannot_be_shown_gets_no_card(sms, desk, describe, keys, cause):
    sms(describe)
    with pytest.raises(ActionError, match=cause):
        desk.prepare({"type": "sms", **keys})


@pytest.mark.parametrize(
    ("perform", "result"),
    [
        ("pass", Result(True)),
        ("raise ActionError('No such number')", Result(False, "No such number")),
        ("raise ValueError(self.token)", Result(False, "It broke off: ValueError: [secret]", unknown=True)),
        ("raise TimeoutError('own')", Result(False, "It broke off: TimeoutError: own", unknown=True)),
        ("raise SystemExit(2)", Result(False, "It broke off: SystemExit: 2", unknown=True)),
        ("return 'x' * 100_000", Result(True, "x" * 2500 + "\n… [cut]")),
    ],
)
def test_how_perform_ends_is_the_result(sms, desk, caplog, perform, result):
    sms(perform=perform)
    assert desk.do({"type": "sms", "token": "opensesame"}) == result
    assert "opensesame" not in caplog.text


def test_a_plug_in_that_hangs_is_left_at_its_timeout_and_can_send_nothing_later(sms, desk, web):
    module = sms(perform=f"GO.wait(); {PERFORM}")
    prepared = desk.prepare({"type": "sms", "url": web.url, "timeout": "1s"})
    sys.modules[module].GO = go = threading.Event()
    assert desk.perform(prepared.proposal) == Result(False, "It had not finished after 1 s.", unknown=True)
    [left] = [thread for thread in threading.enumerate() if thread.name == "action"]
    go.set()
    left.join()
    assert web.requests == []


def test_a_plug_ins_request_is_closed_at_its_timeout(sms, desk, web):
    sms()
    fault = web.trickle()
    assert desk.do({"type": "sms", "url": web.url, "timeout": "1s"}).unknown
    assert web.wait_for(lambda: fault.hung_up) == 1


@pytest.mark.parametrize(("size", "text"), [(2, "xx"), (MAX_REPLY_BYTES + 1, "larger than the limit of 20 MB")])
def test_a_plug_ins_client_unpacks_a_reply_up_to_the_limit(sms, desk, web, size, text):
    sms()
    url = web.route("/", handler=lambda _: Response(gzip.compress(b"x" * size), 200, {"Content-Encoding": "gzip"}))
    assert text in desk.do({"type": "sms", "url": url}).text


def test_a_plug_in_that_has_gone_is_not_started(sms, desk):
    sms()
    prepared = desk.prepare({"type": "sms", "text": "{{ x }}", "params": {"x": "text"}}, x="a")
    del sys.path[0]
    gone = "the plug-in for actions of the type 'sms' is not installed here"
    assert desk.perform(prepared.proposal) == Result(False, f"It was not started: {gone}")
    with pytest.raises(ActionError, match=gone):
        revise(prepared.title, prepared.proposal, {"x": "b"})


def test_an_async_plug_in_is_refused_since_it_would_seem_done(tmp_path, monkeypatch, desk):
    install(tmp_path, monkeypatch, SMS.replace("def perform", "async def perform"), actions={"sms": "Sms"})
    with pytest.raises(ActionError, match="perform cannot be async"):
        desk.prepare({"type": "sms"})


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_proposal_shows_and_edits_as_it_did(name):
    card = RELEASED[name]
    assert revise(card["title"], card["proposal"], {}) == (card["shown"], card["proposal"])
    assert revise(card["title"], card["proposal"], {"text": "Edited"})[0] == card["shown_after_edit"]


def test_a_released_proposal_runs_as_it_did(desk, web):
    web.route("/t/a%2Fb", text="noted")
    desk.environ |= {"OPS_URL": web.url, "OPS_TOKEN": "opensesame", "SMTP_HOST": "127.0.0.1"}
    assert desk.perform(RELEASED["note"]["proposal"]) == Result(True, "HTTP 200 OK\nnoted")
    [sent] = web.requests
    assert (sent.method, sent.headers["Authorization"]) == ("PUT", "Bearer opensesame")
    assert sent.json == {"text": "It's done", "n": 3, "since": None}

    assert desk.perform(RELEASED["echo"]["proposal"]).text == "Exit code 0\nAda L 2027-01-04T08:00:00Z\nIt's done"

    with MailServer() as server:
        proposal = RELEASED["reply"]["proposal"]
        assert desk.perform(proposal | {"spec": proposal["spec"] | {"port": server.port}}).ok
    [(recipients, mail)] = server.mails
    assert (recipients, mail["Subject"], mail["References"]) == (["ada@example.com"], "Re: Bill", "<1@example.com>")
