"""Running one tool call. Here, and not in the prompt, is where `toolsAllowed` is enforced."""

import json
from collections.abc import Sequence

from bot.actions.proposals import ActionError, Prepared, prepare
from bot.actions.showing import MAX_SHOWN_CHARS, laid_out, visible
from bot.agent import naming
from bot.agent.ask import Cause, NoAnswer
from bot.agent.audience import admit
from bot.agent.check.answer import checked_message
from bot.agent.check.seen import note_result
from bot.agent.data import as_json, clip
from bot.agent.persona import Persona
from bot.agent.progress import Call, Frame, ToolUse
from bot.agent.prompt import sendable
from bot.agent.thought import Thought
from bot.agent.tool import MAX_RESULT_BYTES, Tool, ToolError, text_in
from bot.agent.tools import consent, mcp
from bot.agent.tools.builtin import BUILT_IN, CHANGING
from bot.agent.tools.runner import ToolRunner
from bot.approvals import acting, cards
from bot.config.secrets import scrub, scrub_data
from bot.config.shared import Shared
from bot.delivery.text import without_code
from bot.people.names import Names
from bot.sources import readers
from bot.sources.mcp import McpSource
from bot.store.tables import Approval, Json

MAX_RECORDED_BYTES = 1_000
MAX_NOTIFY_CHARS = 10_000


def use(thought: Thought, persona: Persona, frame: Frame, call: Call, extra: Sequence[Tool]) -> NoAnswer | None:
    """Gives the call its result, or returns what it waits for. Raises ToolError."""
    if call.approval is None:  # a card stands as it was posted, whatever the configuration says by now
        _begin(thought, persona, frame, call, extra)
    return _collect(thought, frame, call) if call.approval else None


def finish(thought: Thought, frame: Frame, call: Call, text: str, *, ok: bool = True) -> None:
    with thought.step():
        keep_result(thought, frame, call, text, ok=ok)


def keep_result(thought: Thought, frame: Frame, call: Call, text: str, *, ok: bool = True) -> None:
    call.result, call.ok = clip(sendable(text, thought.job.shared.secrets), MAX_RESULT_BYTES), ok
    thought.progress.uses.append(
        ToolUse(
            agent=frame.agent,
            tool=call.name,
            arguments=clip(sendable(as_json(frame.arguments_of(call)), thought.job.shared.secrets), MAX_RECORDED_BYTES),
            result=clip(call.result, MAX_RECORDED_BYTES),
            ok=ok,
            approval=call.approval,
            approved_by=call.approved_by,
        )
    )


def _begin(thought: Thought, persona: Persona, frame: Frame, call: Call, extra: Sequence[Tool]) -> None:
    """Gives the call its result, or else its approval."""
    if own := next((tool for tool in extra if tool.name == call.name), None):
        result = own.call(call.arguments)
        thought.progress.done += [result] if own.changes else []
        if own.reads_slack:
            note_result(thought.progress, without_code(result), call.arguments)
        finish(thought, frame, call, result)
        return
    _check_allowed(persona, frame, call)
    if (at_once := _at_once(thought, persona, frame, call)) is not None:
        thought.progress.done += [at_once] if call.name in CHANGING and call.name not in frame.routes else []
        finish(thought, frame, call, at_once)
    elif call.name == "notify":
        _notify(thought, persona, frame, call)
    else:
        prepared = _prepare(thought, frame, call)
        consent.seek(thought, frame, call, prepared, auto_pilot=_on_auto_pilot(persona, frame, call))


def _collect(thought: Thought, frame: Frame, call: Call) -> NoAnswer | None:
    """The action of a card has a run of its own. That of Auto Pilot is done here and now."""
    job, services, approval = thought.job, thought.job.services, consent.decision(thought, call)
    if isinstance(approval, NoAnswer):
        return approval
    if approval.place is not None:
        acting.act(services.db, services.clock, services.actions, job.claim, approval, job.shared.secrets)
        with services.db.read() as session:
            approval = session.get_one(Approval, approval.id)
    result = cards.result_of(approval)
    if result is None:
        return NoAnswer(Cause.APPROVAL, f"it waits for the result of approval {approval.id}: {approval.title}")
    edit = f"A person first edited it to: {as_json(approval.proposal['params'])}\n" if approval.revision else ""
    head = (
        "It may or may not have happened. Do not try again." if result.unknown else "Done." if result.ok else "Failed."
    )
    thought.progress.done += [f"Done: {approval.title}."] if result.ok else []
    note_result(thought.progress, result.text, call.arguments)
    finish(thought, frame, call, f"{edit}{head}\n{result.text}".strip(), ok=result.ok)
    return None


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
    _check_readers(thought, server, tool)
    if not isinstance(actions, ToolRunner):
        raise ToolError("MCP servers are not connected here.")
    result = actions.mcp_call(shared.mcp_servers[server], shared.directory, tool, frame.arguments_of(call))
    note_result(thought.progress, result.text, call.arguments)
    if not result.ok:
        raise ToolError(result.text)
    return result.text


def _check_readers(thought: Thought, server: str, tool: str) -> None:
    """A tool that reads is bound by its server's `readers`; without those, by the sources that call the same tool."""
    job, given = thought.job, thought.job.shared.mcp_servers[server].readers
    if given is not None:
        if not admit(job, thought.audience, lambda audience: readers.admits(audience, job.shared, given)):
            raise ToolError(f"Not run: {readers.refusal(thought.audience, f'the MCP server {server}', given)}")
        thought.has_read([readers.SERVER + server])
        return
    sources = job.shared.sources.items()
    same = [
        name for name, each in sources if isinstance(each, McpSource) and (each.server, each.tool) == (server, tool)
    ]
    if not admit(job, thought.audience, lambda audience: readers.may_know(audience, job.shared, same)):
        closed = next(name for name in same if not readers.may_read(thought.audience, job.shared, name))
        raise ToolError(f"Not run: {readers.source_refusal(thought.audience, job.shared, closed)}")
    thought.has_read(same)


def _prepare(thought: Thought, frame: Frame, call: Call) -> Prepared:
    job = thought.job
    if call.name in frame.routes:
        return _prepare_mcp(job.shared, *frame.routes[call.name], frame.arguments_of(call))
    try:
        return prepare(job.shared, call.name, call.arguments, job.now)
    except ActionError as error:
        raise ToolError(str(error)) from None


def _on_auto_pilot(persona: Persona, frame: Frame, call: Call) -> bool:
    """A bare name stands for an MCP tool only where toolsAllowed uses it too, since servers may share a name."""
    route = frame.routes.get(call.name)
    names = _names(frame, call) - ({route[1]} - set(persona.allowed) if route else set())
    return not names.isdisjoint(persona.spec.auto_pilot)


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
    params = proposal["params"]
    shown = visible(laid_out(params))
    if scrub(shown, shared.secrets) != shown or scrub_data(params, shared.secrets) != params:
        raise ToolError("Its arguments hold a secret, which no card may show.")
    if len(shown) > MAX_SHOWN_CHARS:
        raise ToolError(f"Its arguments are longer than the {MAX_SHOWN_CHARS:,} characters that a card can show.")
    return Prepared(title, shown, proposal, any(isinstance(value, str) for value in params.values()))


def _notify(thought: Thought, persona: Persona, frame: Frame, call: Call) -> None:
    """What a private run writes leaves its place only once somebody there has seen it."""
    job = thought.job
    channel, text = _channel(job.shared, text_in(call.arguments, "channel")), text_in(call.arguments, "text")
    if not text.strip() or len(text) > MAX_NOTIFY_CHARS:
        raise ToolError(f"The text must have from 1 to {MAX_NOTIFY_CHARS:,} characters.")
    text = naming.in_markdown(text, Names(job.services.people))
    needs_consent = thought.progress.private or _knows_what_stays_here(thought)
    # The owner's standing approval does not cover other people's words.
    auto_pilot = "notify" in persona.spec.auto_pilot and thought.ask.reader == job.services.people.owner
    if auto_pilot or not needs_consent:  # nobody reads it before it goes out
        text = checked_message(job, thought.ask, text)
    if needs_consent:
        proposal = {"type": acting.NOTIFY, "action": "notify", "channel": channel, "params": {"text": text}}
        prepared = prepared_call(job.shared, f"Send this to {channel}", proposal)
        consent.seek(thought, frame, call, prepared, auto_pilot=auto_pilot, person=thought.ask.reader)
        return
    consent.count_write(thought)
    with thought.step() as (session, run):
        job.consume(session, run)
        result = acting.notify(session, job.now, channel, scrub(text, job.shared.secrets), run.trigger)
        thought.progress.acted = True
        thought.progress.done.append(result.text)
        keep_result(thought, frame, call, result.text)


def _knows_what_stays_here(thought: Thought) -> bool:
    """For a run that a person caused: it is in a private channel, or has read what not every user may."""
    audience = thought.audience
    return bool(audience.asker and (thought.progress.sources or (audience.channel and audience.channel.private)))


def _channel(shared: Shared, name: str) -> str:
    matches = [each for each in shared.channels if each.casefold() == name.strip().casefold()]
    if not matches:
        raise ToolError(f"That is not a configured channel. There are: {', '.join(shared.channels)}.")
    return name if name in matches else matches[0]
