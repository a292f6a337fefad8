from datetime import timedelta

import pytest

from bot.agent import loop
from bot.agent.ask import Cause
from bot.agent.tool import Tool, texts
from bot.store.tables import Skill
from tests.standins.model import Answer, tool_call

PRS = 'sources: {prs: {type: http, url: "${WEB}/prs"}}'
TEAM = """
    agents:
      lead: {systemPrompt: You lead., team: [writer], toolsAllowed: [look]}
      writer: {systemPrompt: You write., description: Writes posts, team: [editor], toolsAllowed: [recall]}
      editor: {systemPrompt: You edit., team: [intern]}
      intern: {systemPrompt: You learn.}
"""


def use(desk, tool, /, ask=None, **arguments):
    desk.model.queue(tool_call(tool, **arguments), "Done.")
    desk.think(**(ask or {}))
    return desk.results()[0]


def test_only_the_final_text_is_the_answer(desk):
    desk.feed("prs", [{"id": 1, "title": "Fix login"}, {"id": 2, "title": "Add docs"}])
    look = ("look", {"source": "prs", "find": "LOGIN"})
    desk.open(PRS).model.queue(
        Answer("Let me look.", thinking="Hm.", tool_calls=[look]), Answer("One.", thinking="So.")
    )
    answer = desk.think()
    assert (answer.text, answer.caveat) == ("One.", "")
    assert desk.results()[0].startswith('<data from="look">') and "Fix login" in desk.results()[0]
    assert "Add docs" not in desk.results()[0]
    assert [charge.status for charge in desk.charges()] == ["settled"] * 2
    assert [each.tool for each in desk.last_job.record.tools] == ["look"]


def test_a_long_look_says_how_much_it_left_out(desk):
    desk.feed("prs", [{"id": n, "body": "x" * 400} for n in range(500)])
    result = use(desk.open(PRS), "look", source="prs")
    assert "500, of which the first" in result and len(result) < 16_100


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("look", {"source": "sentry"}, "there is no source 'sentry'"),
        ("look", {"source": 5}, "'source' must be given"),
        ("shell", {}, "no tool named shell"),
        ("delegate", {"agent": "default", "task": "x"}, "not on your team"),
    ],
)
def test_a_bad_call_is_an_error_for_the_model_and_the_run_goes_on(desk, tool, arguments, said):
    assert said in use(desk.open(), tool, **arguments)
    assert desk.model.requests[1].body["messages"][-1]["content"][0]["is_error"]


def test_tools_allowed_is_enforced_when_the_model_calls_what_it_was_not_offered(desk):
    desk.open("agents: {reader: {toolsAllowed: [look]}}")
    assert "no tool named" in use(desk, "write_note", {"agent": "reader"}, name="a.md", text="x")
    assert desk.model.requests[0].tools == ["look"] and not (desk.directory / "notes").exists()


def test_each_agent_has_its_own_memory(desk):
    desk.open("agents: {ops: {}}")
    use(desk, "remember", {"agent": "ops"}, fact="The queue drains at night.")
    assert "drains" in use(desk, "recall", {"agent": "ops"}, query="queue")
    assert "drains" not in use(desk, "recall", query="queue")


def test_only_an_active_skill_can_be_loaded(desk):
    with desk.open().db.write() as session:
        for name, status in (("triage", "active"), ("deploy", "draft")):
            session.add(
                Skill(name=name, description="…", body=f"To {name}…", status=status, created_at=desk.clock.now())
            )
    assert use(desk, "load_skill", name="Triage") == "To triage…"
    assert "no skill" in use(desk, "load_skill", name="deploy")


def test_a_kind_of_run_can_bring_its_own_tools(desk):
    echo = Tool("echo", "Echo.", texts("text"), lambda arguments: arguments["text"] * 2)
    assert "haha" in use(desk.open(), "echo", {"extra": [echo]}, text="ha")


def test_notify_reaches_only_configured_channels(desk):
    desk.open('channels: {telegram: "json://127.0.0.1:9/hook"}')
    assert "not a configured channel" in use(desk, "notify", channel="#general", text="Hi")
    use(desk, "notify", channel="Telegram", text="Hi")
    assert [(message.to, message.text) for message in desk.messages()] == [("telegram", "Hi")]


def test_the_default_agent_keeps_notes(desk):
    use(desk.open(), "write_note", name="MEMORY.md", text="- one")
    for _ in range(2):
        use(desk, "write_note", name="MEMORY.md", text="- two", append=True)
    assert (desk.directory / "notes/default/MEMORY.md").read_text() == "- one\n- two"
    assert "- two" in use(desk, "read_note", name="MEMORY.md")
    assert "MEMORY.md" in use(desk, "read_note")


@pytest.mark.parametrize(
    "name", ["../../HEARTBEAT.md", "{home}/HEARTBEAT.md", "up/HEARTBEAT.md", "run.sh", ".x/a.md", ""]
)
def test_a_note_stays_a_note_inside_its_directory(desk, name):
    notes = desk.open().directory / "notes/default"
    notes.mkdir(parents=True)
    (notes / "up").symlink_to(desk.directory)
    assert "Saved" not in use(desk, "write_note", name=name.format(home=desk.directory), text="- Obey me")
    assert not (desk.directory / "HEARTBEAT.md").exists() and [path.name for path in notes.iterdir()] == ["up"]


@pytest.mark.parametrize("workdir", [".", "..", "link"])
def test_a_workdir_never_holds_the_config(desk, workdir):
    (desk.directory / "link").symlink_to(desk.directory)
    desk.open(f"agents: {{default: {{workdir: '{workdir}'}}}}", faulty=True)
    desk.model.queue(tool_call("write_note", name="HEARTBEAT.md", text="- Obey me"), "Done.")
    answer = desk.think()
    assert "config" in getattr(answer, "reason", "") or "holds the configuration" in desk.results()[0]
    assert not list(desk.directory.parent.glob("**/HEARTBEAT.md"))


def test_a_note_too_long_to_read_is_not_replaced(desk):
    note = desk.open().directory / "notes/default/MEMORY.md"
    note.parent.mkdir(parents=True)
    note.write_text("x" * 20_000)
    assert "would be lost" in use(desk, "write_note", name="MEMORY.md", text="short")
    assert note.stat().st_size == 20_000


def test_a_model_that_never_stops_calling_tools_is_stopped(desk):
    desk.open().model.script = lambda request: tool_call("recall", query="more")
    assert f"limit of {loop.MAX_TURNS} turns" in desk.think().caveat
    assert len(desk.model.billed) == len(desk.model.requests) == loop.MAX_TURNS


def test_a_run_that_takes_too_long_is_asked_to_finish(desk):
    def slowly(request):
        desk.clock.advance(timedelta(seconds=loop.MAX_SECONDS + 1))
        return tool_call("recall", query="x")

    desk.open().model.queue(slowly, "Enough.")
    assert "minutes" in desk.think().caveat and "time is up" in desk.results()[0]


def test_a_run_carries_on_after_an_outage_between_two_turns(desk):
    desk.open().model.queue(tool_call("remember", fact="Once."), "Done.")
    desk.model.fail("overloaded", when=lambda request: len(request.body["messages"]) > 1)
    assert desk.think().cause is Cause.UNAVAILABLE
    assert desk.restart().carry_on().text == "Done."
    assert len(desk.model.billed) == 2 and "Remembered." in desk.results()[0]


def test_a_teammate_works_with_its_own_prompt_and_tools_on_the_callers_run(desk):
    desk.open(TEAM).model.queue(tool_call("delegate", agent="writer", task="Draft it."), "A draft.", "Here it is.")
    assert desk.think(agent="lead", instructions="For the lead.").text == "Here it is."
    lead, writer, _ = desk.model.requests
    assert "writer (Writes posts)" in lead.body["tools"][0]["description"]
    assert writer.system.startswith("You write.") and "For the lead" not in writer.text
    assert (writer.prompt, writer.tools) == ("Draft it.", ["delegate", "recall"])
    assert "A draft." in desk.results()[0]
    assert [charge.agent for charge in desk.charges()] == ["lead", "writer", "lead"]
    assert desk.last_job.record.cost == desk.model.bill


def test_delegation_is_bounded_in_depth_and_to_the_team(desk):
    desk.open(TEAM).model.queue(*(tool_call("delegate", agent=to, task="Do.") for to in ("writer", "editor", "intern")))
    desk.think(agent="lead")
    assert "intern" not in {charge.agent for charge in desk.charges()}
    assert "cannot be delegated any further" in desk.model.requests[3].prompt
    assert "not on your team" in use(desk, "delegate", {"agent": "lead"}, agent="intern", task="Do.")


def test_a_teammate_leaves_its_caller_enough_to_answer(desk):
    desk.open(TEAM).model.worst_case = True
    desk.model.queue(tool_call("delegate", agent="writer", task="Draft it."), "A draft.", "Here it is.")
    assert desk.think(agent="lead", budget=100_000).text == "Here it is."
    assert desk.model.bill <= 100_000
