import pytest

from bot.agent import memory
from bot.agent.ask import Ask
from bot.agent.persona import Persona
from bot.agent.tools.offer import offer
from bot.sources.mcp_client import McpTool
from bot.store.tables import Fact
from tests.agent.conftest import Died
from tests.standins.model import tool_call


def test_forgetting_again_after_a_crash_takes_no_second_fact(desk, monkeypatch):
    def die(*_, **__):
        raise Died

    with desk.open().db.write() as session:
        for text in ("likes tea", "likes tea with milk"):
            memory.remember(session, desk.clock.now(), text)
    desk.model.queue(tool_call("forget", fact="likes tea"))
    with monkeypatch.context() as patch, pytest.raises(Died):
        patch.setattr("bot.agent.tools.use.finish", die)
        desk.think()
    desk.carry_on()
    assert [fact.text for fact in desk.rows(Fact)] == ["likes tea with milk"]
    assert "Forgotten: likes tea\n" in desk.results()[0]


@pytest.mark.parametrize(
    ("allowed", "served", "offered"),
    [
        ("[remember, forget]", "forget", {"remember": None, "forget": ("crm", "forget")}),
        ("[remember, crm.forget]", "forget", {"remember": None, "crm__forget": ("crm", "forget")}),
        ("[remember]", "forget", {"remember": None, "forget": None}),
        ("[forget]", "search", {"forget": None}),
        ("[recall]", "search", {"recall": None}),
    ],
)
def test_forget_goes_with_remember_and_gives_way_to_an_mcp_tool(desk, allowed, served, offered):
    desk.open(f"mcpServers: {{crm: {{command: [crm]}}}}\nagents: {{default: {{toolsAllowed: {allowed}}}}}")
    shared, tools = desk.job().shared, [McpTool(served, "", {})]
    found = offer(shared, Persona.named(shared, None), Ask(prompt=""), (), lambda _: tools, has_skills=False)
    assert {each["name"]: found.routes.get(each["name"]) for each in found.definitions} == offered
