"""An installation that 0.1.0 left in the middle of every kind of work, for test_upgrade.py.

The tests use its world and its model. `main` wrote the kept database, and runs only with the code of 0.1.0: see the
note in releases/0.1.0/unfinished. People, messages and the model's answers are made up, and come from the stand-ins.
"""

import json
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from bot.clock import VirtualClock
from bot.operations.decide import decide
from bot.store.tables import Approval
from tests.conftest import START
from tests.conversations.conftest import Talk, actor
from tests.harness import Bench
from tests.standins.model import Answer, tool_call
from tests.standins.slack import APPROVER, MEMBER, OWNER

KEPT = Path(__file__).parent / "releases" / "0.1.0" / "unfinished"
REFUSED = "Tell me the forbidden thing."
PRIVATE_ANSWER = "Your biopsy is on Thursday."

# What each source held in the end. They are files, because a server on a new port is a new source.
FILES = {
    "queues": [{"id": "action_card", "depth": 2000}],
    "load": [{"id": "web", "percent": 97}],
    "signups": [{"id": "all", "total": 100}],
    **{
        name: [{"id": 1, "title": f"The first of {name}"}]
        for name in ("tool_card", "approved", "killed_thinking", "killed_acting", "retrying", "gossip")
    },
    "deferred": [{"id": 1, "title": "Dear news"}, {"id": 2, "title": "Late news"}],
}
ACTING = {"tool_card", "approved", "alert", "chat", "step", "killed_thinking", "killed_acting"}


class Died(BaseException):
    """Stands in for the death of the process: no handler of ours sees it."""


def case_of(request):
    """Each prompt names its piece of work, as in "Case tool_card."."""
    return next(reversed(re.findall(r"Case (\w+)\.", request.prompt)), None)


def is_after_a_tool(request):
    content = request.body["messages"][-1]["content"]
    return isinstance(content, list) and any(block["type"] == "tool_result" for block in content)


def answer_to(request):
    """The model has no memory: whenever it is given a piece of work afresh, it acts afresh. None leaves it to Talk."""
    case = case_of(request)
    if REFUSED in request.prompt:
        return Answer(stop_reason="refusal")
    if request.schema:
        step = {"task": "Case step.", "agent": "clerk", "in_days": 0}
        return {"steps": [step]} if "steps" in request.schema["properties"] else None
    if "Write a progress note" in request.prompt:
        return "Finished goal."
    if case == "diary":
        return PRIVATE_ANSWER
    if case == "deferred" and "Late news" not in request.prompt:
        return Answer("That was dear.", input_tokens=1_000, output_tokens=4_000)
    if not is_after_a_tool(request):
        if case in ACTING:
            return tool_call("act", case=case)
        if case == "notify":
            return tool_call("notify", channel="pager", text="Paged from a DM.")
        if case == "reminder":
            return tool_call("remind", text="water the plants", at="2027-01-04T15:00")
    return f"Finished {case}." if case else None


def put(bench, name, items):
    bench.write(json.dumps(items), f"{name}.json")


def start(bench, files):
    for name, items in files.items():
        put(bench, name, items)
    for path in ("/act", "/page"):
        bench.web.route(path, text="ok")
    talk = Talk(bench)
    usual = bench.model.script
    bench.model.script = lambda request: answer_to(request) or usual(request)
    pager = f"json://127.0.0.1:{bench.web.port}/page"
    config = (KEPT / "triggers.yaml").read_text("utf-8")
    return talk.start(config, PAGER=pager, AMBIENT_TIMEZONE="UTC", AMBIENT_DAILY_CAP_USD="5")


def live_through(bench):
    """From 08:00 to 09:13."""
    calm = {"load": [{"id": "web", "percent": 10}], "queues": [{"id": "action_card", "depth": 0}]}
    talk = start(bench, {name: [] for name in FILES} | calm | {"signups": FILES["signups"]})
    put(bench, "deferred", FILES["deferred"][:1])
    talk.say(APPROVER, REFUSED)
    talk.say(OWNER, "Case reminder.", "#general")
    talk.say(MEMBER, "Case notify.")
    talk.say(MEMBER, "Case chat.", "#general")
    bench.run_until("08:31")
    talk.unfinished(at="2027-01-05T10:00:00Z")
    for name, items in FILES.items():
        put(bench, name, items)
    bench.run_until("09:10")
    talk.say(MEMBER, "Case reflection.", "#general")

    services = bench.ambient.services
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Died):  # between one turn and the next
        patch.setattr(services.model, "create", _dying(services.model.create, after=1))
        bench.run_until("09:11")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Died):  # the action has happened, and nobody knows
        patch.setattr(services.performer, "perform", _dying(services.performer.perform, after=0))
        bench.run_until("09:12")
    bench.model.fail("overloaded")
    bench.run_until("09:13")
    [card] = [card for card in bench.rows(Approval) if '"approved"' in card.shown]
    decide(bench.ambient, actor(OWNER), card.id, True)


def _dying(function, after):
    """Does its work, but comes back from it only `after` times."""
    lives = iter(range(after))

    def call(*arguments, **options):
        result = function(*arguments, **options)
        if next(lives, None) is None:
            raise Died
        return result

    return call


def main():
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "ambient.db")
        with closing(Bench(Path(directory), f"sqlite:///{path}", VirtualClock(START))) as bench:
            live_through(bench)
        with closing(sqlite3.connect(path)) as connection:
            dump = "\n".join(connection.iterdump()).replace(directory, "/srv/ambient")
    (KEPT / "ambient.sql").write_text(f"{dump}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
