"""Against a real MCP server, through the official SDK."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from bot.operations.decide import edit
from tests.agent.test_cards import settle
from tests.harness import ME
from tests.standins.asgi import served
from tests.standins.model import Answer, tool_call

REFUND = tool_call("shop__refund", order=1, note="Broken lid")


@pytest.fixture
def refunds(tmp_path):
    """The server's own record of what it did."""
    (tmp_path / "refunds").touch()
    return tmp_path / "refunds"


@pytest.fixture
def servers(refunds):
    """Gives the `mcpServers` entry for a transport."""

    def entry(transport):
        if transport == "stdio":
            program = [sys.executable, str(Path(__file__).with_name("shop_server.py"))]
            return {"command": program, "env": {"SHOP_LOG": str(refunds)}, "reads": ["orders"], "timeout": "2m"}
        from tests.agent.shop_server import shop  # slow to import

        return {"url": stack.enter_context(served(shop(refunds).streamable_http_app())) + "/mcp", "reads": ["orders"]}

    with ExitStack() as stack:
        yield entry


def start(desk, server, *answers, trigger=None, **agent):
    desk.model.queue(*answers)
    task = {"name": "till", "type": "heartbeat", "every": "1h", "agent": "clerk", "prompt": "See to the orders."}
    config = {
        "mcpServers": {"shop": server},
        "sources": {"orders": {"type": "mcp", "server": "shop", "tool": "orders"}},
        "agents": {"clerk": {"toolsAllowed": ["shop.orders", "shop.refund"], **agent}},
        "triggers": [task | (trigger or {})],
    }
    desk.start(json.dumps(config)).run_for("1h")


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_read_runs_at_once_and_a_write_waits_whatever_the_server_says_of_it(desk, servers, refunds, transport):
    start(desk, servers(transport), tool_call("shop__orders"), REFUND, "Refunded order 1.")
    first, second = desk.model.requests
    assert first.tools == ["shop__orders", "shop__refund"] and "Teapot" in second.prompt
    assert first.body["tools"][1]["input_schema"]["required"] == ["order", "note"]
    [card] = desk.cards()
    assert (card.title, json.loads(card.shown)) == ("shop.refund", {"order": 1, "note": "Broken lid"})
    assert refunds.read_text() == ""
    assert edit(desk.restart().ambient, ME, card.id, {"note": "Cracked lid"}, 0).taken
    settle(desk)
    assert refunds.read_text() == "1: Cracked lid\n" and desk.posts()[-1] == "Refunded order 1."


def test_a_tool_outside_tools_allowed_is_neither_offered_nor_run(desk, servers, refunds):
    both = Answer(tool_calls=[(name, {"order": 1, "note": "x"}) for name in ("shop__refund", "refund")])
    start(desk, servers("http"), both, "I cannot.", toolsAllowed=["orders"], autoPilot=["shop.refund"])
    assert desk.model.requests[0].tools == ["orders"] and all("no tool named" in each for each in desk.results())
    assert desk.cards() == [] and refunds.read_text() == ""


def test_auto_pilot_can_name_an_mcp_tool(desk, servers, refunds):
    start(desk, servers("http"), REFUND, "Done.", autoPilot=["shop.refund"])
    assert refunds.read_text() == "1: Broken lid\n" and desk.cards() == [] and "Auto Pilot" in desk.notices()[0]


def test_a_read_is_a_pre_filter(desk, servers):
    start(desk, servers("http"), trigger={"preFilter": "orders", "baseline": False})
    desk.run_for("3h")
    [request] = desk.model.requests
    assert "Teapot" in request.prompt


def test_a_server_that_does_not_start_is_named_to_the_model_and_the_run_goes_on(desk):
    start(desk, {"command": ["./missing"], "reads": ["orders"]}, "The shop is out of reach.")
    assert "shop.orders cannot be used" in desk.model.requests[0].system and desk.outcomes("till") == ["posted"]
