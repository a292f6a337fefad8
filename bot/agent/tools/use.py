"""Running one tool call. Here, and not in the prompt, is where `toolsAllowed` is enforced."""

import json
from collections.abc import Sequence

from sqlmodel import Session

from bot.actions.proposals import MAX_SHOWN_CHARS, ActionError, Prepared, Result, prepare, visible
from bot.agent.ask import NoAnswer
from bot.agent.data import as_json, clip
from bot.agent.persona import Persona
from bot.agent.progress import Call, Frame, Thought
from bot.agent.prompt import sendable
from bot.agent.tool import MAX_RESULT_BYTES, Tool, ToolError, text_in
from bot.agent.tools import consent, mcp
from bot.agent.tools.builtin import BUILT_IN
from bot.agent.tools.runner import ToolRunner
from bot.approvals import cards
from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.delivery import outbox
from bot.store.tables import Json

MAX_RECORDED_BYTES = 1_000
MAX_NOTIFY_CHARS = 10_000


def use(thought: Thought, persona: Persona, frame: Frame, call: Call, extra: Sequence[Tool]) -> NoAnswer | None:
    """Gives the call its result, or returns what it waits for. Raises ToolError."""
    if call.started:
        _conclude(thought, frame, call, as_json(call.arguments), cards.INTERRUPTED)
        return None
    if call.approval is None:  # a card stands as it was posted, whatever the configuration says by now
        if own := next((tool for tool in extra if tool.name == call.name), None):
            finish(thought, frame, call, own.call(call.arguments))
            return None
        _check_allowed(persona, frame, call)
        if (result := _at_once(thought, persona, frame, call)) is not None:
            finish(thought, frame, call, result)
            return None
    if call.name == "notify":
        return _notify(thought, persona, frame, call)
    return _write(thought, persona, frame, call)


def finish(thought: Thought, frame: Frame, call: Call, text: str, *, ok: bool = True) -> None:
    with thought.step():
        keep_result(thought, frame, call, text, ok=ok)


def keep_result(thought: Thought, frame: Frame, call: Call, text: str, *, ok: bool = True) -> None:
    call.result, call.ok = clip(sendable(text, thought.job.shared.secrets), MAX_RESULT_BYTES), ok
    thought.progress.uses.append(
        {
            "agent": frame.agent,
            "tool": call.name,
            "arguments": clip(sendable(as_json(call.arguments), thought.job.shared.secrets), MAX_RECORDED_BYTES),
            "result": clip(call.result, MAX_RECORDED_BYTES),
            "ok": ok,
            "approval": call.approval,
            "approved_by": call.approved_by if call.started else None,
        }
    )


def _names(frame: Frame, call: Call) -> set[str]:
    """What the configuration may call the tool."""
    return mcp.spellings(*frame.routes[call.name]) if call.name in frame.routes else {call.name}


def _check_allowed(persona: Persona, frame: Frame, call: Call) -> None:
    offered = any(tool["name"] == call.name for tool in frame.tools)
    if not offered or _names(frame, call).isdisjoint(persona.allowed):
        raise ToolError(f"You have no tool named {call.name}.")


def _at_once(thought: Thought, persona: Persona, frame: Frame, call: Call) -> str | None:
    """The result of a tool that needs no card; None for any other."""
    shared, actions = thought.job.shared, thought.job.services.actions
    if call.name not in frame.routes:
        return BUILT_IN[call.name](thought, persona, call.arguments) if call.name in BUILT_IN else None
    server, tool = frame.routes[call.name]
    if not mcp.is_read(shared, server, tool):
        return None
    if not isinstance(actions, ToolRunner):
        raise ToolError("MCP servers are not connected here.")
    result = actions.mcp_call(shared.mcp_servers[server], shared.directory, tool, call.arguments)
    if not result.ok:
        raise ToolError(result.text)
    return result.text


def _write(thought: Thought, persona: Persona, frame: Frame, call: Call) -> NoAnswer | None:
    job = thought.job

    def prepared() -> Prepared:
        if call.name in frame.routes:
            return _prepare_mcp(job.shared, *frame.routes[call.name], call.arguments)
        try:
            return prepare(job.shared, call.name, call.arguments, job.now)
        except ActionError as error:
            raise ToolError(str(error)) from None

    granted = consent.seek(thought, frame, call, prepared, auto_pilot=_on_auto_pilot(persona, frame, call))
    if isinstance(granted, NoAnswer):
        return granted
    with thought.step() as (session, _):
        may = consent.begin(session, thought, call)
    result = job.services.actions.perform(granted.proposal) if may else cards.INTERRUPTED
    edit = f"A person first edited it to: {as_json(granted.proposal['params'])}\n" if granted.edited else ""
    _conclude(thought, frame, call, granted.shown, result, edit)
    return None


def _on_auto_pilot(persona: Persona, frame: Frame, call: Call) -> bool:
    """A bare name stands for an MCP tool only where toolsAllowed uses it too, since servers may share a name."""
    route = frame.routes.get(call.name)
    names = _names(frame, call) - ({route[1]} - set(persona.allowed) if route else set())
    return not names.isdisjoint(persona.spec.auto_pilot)


def _conclude(thought: Thought, frame: Frame, call: Call, shown: str, result: Result, edit: str = "") -> None:
    head = (
        "It may or may not have happened. Do not try again." if result.unknown else "Done." if result.ok else "Failed."
    )

    def store(_: Session) -> None:
        keep_result(thought, frame, call, f"{edit}{head}\n{result.text}".strip(), ok=result.ok)

    consent.conclude(thought, frame, call, shown, result.presentable(thought.job.shared.secrets), store)


def _prepare_mcp(shared: Shared, server: str, tool: str, arguments: Json) -> Prepared:
    if server not in shared.mcp_servers:
        raise ToolError(f"The server {server} is no longer configured.")
    proposal = {
        "type": "mcp",
        "action": f"{server}.{tool}",
        "server": json.loads(as_json(shared.raw["mcpServers"][server])),
        "directory": str(shared.directory.absolute()),
        "tool": tool,
        "params": arguments,
    }
    return prepared_call(shared, f"{server}.{tool}", proposal)


def prepared_call(shared: Shared, title: str, proposal: Json) -> Prepared:
    """A card that shows a proposal's params. Raises ToolError if it could not show them exactly."""
    shown = visible(json.dumps(proposal["params"], ensure_ascii=False, indent=2))
    if scrub(shown, shared.secrets) != shown:
        raise ToolError("Its arguments hold a secret, which no card may show.")
    if len(shown) > MAX_SHOWN_CHARS:
        raise ToolError(f"Its arguments are longer than the {MAX_SHOWN_CHARS:,} characters that a card can show.")
    return Prepared(title, shown, proposal, any(isinstance(value, str) for value in proposal["params"].values()))


def _notify(thought: Thought, persona: Persona, frame: Frame, call: Call) -> NoAnswer | None:
    """What a private run writes leaves the DM only once its reader has seen it."""
    job = thought.job
    channel, text = _channel(job.shared, text_in(call.arguments, "channel")), text_in(call.arguments, "text")
    if not text.strip() or len(text) > MAX_NOTIFY_CHARS:
        raise ToolError(f"The text must have from 1 to {MAX_NOTIFY_CHARS:,} characters.")
    if thought.progress.private or call.approval:
        proposal = {"type": "notify", "action": "notify", "params": {"text": text}}
        prepared = prepared_call(job.shared, f"Send this to {channel}", proposal)
        # The owner's standing approval does not cover other people's words.
        auto_pilot = "notify" in persona.spec.auto_pilot and thought.ask.reader == job.services.people.owner
        granted = consent.seek(thought, frame, call, lambda: prepared, auto_pilot=auto_pilot, person=thought.ask.reader)
        if isinstance(granted, NoAnswer):
            return granted
        text = granted.proposal["params"]["text"]
    with thought.step() as (session, run):
        if consent.begin(session, thought, call):
            # Not of this run: the outbox would turn a private run's message back into its DM.
            outbox.post(session, job.now, scrub(text, job.shared.secrets), to=channel).trigger = run.trigger
        if call.approved_by:
            consent.report(session, thought, run, frame, call, text, Result(True, f"Queued for {channel}."))
        keep_result(thought, frame, call, f"Queued for {channel}.")
    return None


def _channel(shared: Shared, name: str) -> str:
    matches = [each for each in shared.channels if each.casefold() == name.strip().casefold()]
    if not matches:
        raise ToolError(f"That is not a configured channel. There are: {', '.join(shared.channels)}.")
    return name if name in matches else matches[0]
