"""A run's decision record in plain words."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from typing import Any

from bot.agent.check.report import Checked
from bot.agent.data import clip
from bot.agent.progress import ToolUse
from bot.approvals.card_text import AUTO_PILOT
from bot.money import dollars
from bot.operations.inbox import ApprovalView, MessageView
from bot.operations.listening import heard_lines
from bot.operations.views import View
from bot.operations.words import when
from bot.people.directory import is_dm_id
from bot.runs.record import PASSED, Record, Saw, Wait
from bot.store.tables import Json, Outcome, Phase, Run
from bot.units import counted

MAX_QUOTED_BYTES = 200
PROMPT_ENOUGH = timedelta(minutes=5)  # a run that ends within this of its slot needs only the one time

_WOKEN_BY = {
    "schedule": "its schedule",
    "wake": "a manual wake",
    "welcome": "the first start",
    "baseline": "the first start, to learn what is already there",
    "probe": "a free check of whether it can read again",
    "webhook": "a webhook",
    "message": "a message",
    "reflection": "the reflection on a conversation",
    "quiet": "the conversation going quiet",
    "snooze": "the end of a snooze",
    "approval": "an approval",
    "editor": "a request in the editor",
    "round": "the goal's last phase, which left more to do",
    "carry on": "its goal being resumed or corrected",
}
_HEADS = {
    Outcome.RUNNING: "Running, since",
    Outcome.WAITING: "Waiting, since",
    Outcome.QUIET: "Looked",
    Outcome.UNDELIVERED: "Not delivered",
}
_PASSED = {
    "paused": "not paused",
    "hours": "not barred by active hours",
    "late": "not too late",
    "nobody_waits": "nobody waits for an answer",
    "quiet": "the conversation is quiet",
    "active": "its goal is active",
    "alone": "no other round is under way",
    "no_card_waits": "not held up by an earlier card",
}
_PLACES = {"owner": "the owner", "inbox": "the inbox"}


class Step(View):
    label: str
    text: str


def headline(run: Run, moment: str, now: datetime, zone: tzinfo) -> str:
    """`moment` is such as "at 14:30". It is the slot's, so a run that ended much later gets both times."""
    head = _HEADS.get(Outcome(run.outcome), run.outcome.capitalize())
    if head.endswith("since"):
        moment = moment.removeprefix("at ")
    elif moment.startswith("at ") and _ended_late(run):
        ended = f"at {when(run.updated_at, now, zone)}"
        if was_deferred(run) and moment != ended:
            head, moment = f"Deferred {moment}, then {head.lower()}", ended
        elif moment == f"at {when(run.last_for, now, zone)}" != ended:
            head, moment = f"Due {moment}, {head.lower()}", ended
    return f"{head} {moment}: {run.reason}" if run.reason else f"{head} {moment}"


def was_deferred(run: Run) -> bool:
    return Record.of(run).was_deferred


def _ended_late(run: Run) -> bool:
    if run.phase != Phase.DONE or run.outcome == Outcome.MISSED:
        return False
    return was_deferred(run) or run.updated_at - run.last_for > PROMPT_ENOUGH


def steps(
    run: Run, messages: list[MessageView], approvals: list[ApprovalView], now: datetime, zone: tzinfo, *, quoting: bool
) -> Iterator[Step]:
    """In the order in which it happened. Without `quoting`, what tools were given and gave is left out."""
    record = Record.of(run)
    lines = [
        ("Woken by", [_woken_by(run)]),
        ("Told", [run.input["text"]] if run.woke_by == "wake" and run.input.get("text") else []),
        ("Gates", _gates(record)),
        ("Saw", saw_lines(record)),
        ("Waited", [_wait(wait, now, zone) for wait in record.waits]),
        ("Model", _model(run, record)),
        ("Tool", [_tool(call) if quoting else call.tool for call in record.tools]),
        ("Check", _check(record.check, quoting)),
        ("Message", [_delivery(message, now, zone) for message in messages]),
        ("Approval", [_approval(approval) for approval in approvals]),
    ]
    return (Step(label=label, text=text) for label, texts in lines for text in texts)


def _woken_by(run: Run) -> str:
    by = run.input.get("by") if run.woke_by == "wake" else None
    return f"{by}, by hand" if by else _WOKEN_BY.get(run.woke_by, run.woke_by)


def _gates(record: Record) -> list[str]:
    verdicts = [
        _PASSED.get(name, name.replace("_", " ").strip()) if verdict == PASSED else f"stopped: {verdict}"
        for name, verdict in record.gates.items()
    ]
    return [", ".join(verdicts)] if verdicts else []


def saw_lines(record: Record) -> list[str]:
    heard = heard_lines(record.heard) if record.heard else ()
    return [*(f"{look.source}: {_saw(look)}" for look in record.saw), *heard]


def _saw(look: Saw) -> str:
    if look.error:
        return f"could not look: {look.error}"
    parts = look.amounts
    if look.count and look.new is not None:
        changes = ("new", look.new), ("changed", look.changed)
        parts += [f"{count:,} {change}" for change, count in changes if count] or ["none new"]
    unjudged = [
        f"rule {each.rule} could not be judged for {counted(each.unjudged, 'item')}: {each.cause}"
        for each in look.hid
        if each.unjudged
    ]
    remarks = [*filter(None, [look.baseline]), *look.problems, *unjudged]
    return ", ".join(parts) + (f" ({'; '.join(remarks)})" if remarks else "")


def _wait(wait: Wait, now: datetime, zone: tzinfo) -> str:
    since, until = (when(time, now, zone) if time else "" for time in (wait.at, wait.until))
    return f"from {since}{f' until {until}' if until and until != since else ''}: {wait.reason}"


def _model(run: Run, record: Record) -> list[str]:
    lines, tokens = [], record.tokens
    if record.cheaper:
        lines.append(f"the fast one was asked instead, as {record.cheaper}")
    if record.fell_back:
        lines.append(f"the fallback was asked, as {record.fell_back}. The cost is that of both")
    if record.requests or run.cost:
        amounts = (
            f"{tokens['input']:,} tokens in, {tokens['output']:,} out, " if any(tokens.values()) else "no answer, "
        )
        lines.append(f"{record.model or 'asked'}: {amounts}{dollars(run.cost)}")
    if waiting := record.findings_waiting:
        lines.append(f"it was shown {counted(record.findings_sent, 'item')}; {waiting:,} more did not fit")
    if record.caveat:
        lines.append(record.caveat)
    if record.without_model:
        lines.append(f"went on without one: {record.without_model}")
    return lines or ["not asked, so it cost nothing"]


def _check(check: Checked, quoting: bool) -> list[str]:
    def told(did: str, what: list[str], noun: str, more: int = 0) -> str:
        listed = f": {'; '.join(what)}{'; …' if more else ''}" if quoting else ""
        return did.format(counted(len(what) + more, noun)) + listed if what else ""

    lines = [
        check.unfit and f"the answer was not used, as {check.unfit}",
        told("removed {} that the run had not seen", check.removed, "link"),
        told("left {} that the run had not seen as plain text", check.unlinked, "link"),
        told("linked {}", check.linked, "item"),
        told("the model left out {} of news", check.left_out, "item", check.more_left_out),
        check.verdict,
    ]
    return list(filter(None, lines))


def _tool(call: ToolUse) -> str:
    arguments, result = (clip(" ".join(text.split()), MAX_QUOTED_BYTES) for text in (call.arguments, call.result))
    pilot = f", on {AUTO_PILOT}" if call.approved_by == AUTO_PILOT else ""
    return f"{call.tool} {arguments}{pilot}, which {'gave' if call.ok else 'failed'}: {result}"


def _delivery(message: MessageView, now: datetime, zone: tzinfo) -> str:
    to = "inbox" if message.channel == "inbox" else message.to
    place = _PLACES.get(to, "a DM" if is_dm_id(to) else to)
    if message.status == "sent":
        return f"sent to {place} at {when(message.sent_at or message.created_at, now, zone)}"
    state = {
        "held": "held by the attention budget, and will be folded into a later message",
        "folded": "folded into a later message by the attention budget",
        "undelivered": "not delivered",
    }.get(message.status, "on its way")
    return f"for {place}, {state}" + (f": {message.error}" if message.error else "")


def _approval(approval: ApprovalView) -> str:
    result = f". Result: {clip(' '.join(approval.result.split()), MAX_QUOTED_BYTES)}" if approval.result else ""
    return f"{approval.title}: {approval.verdict or 'waits for a decision'}{result}"


def recorded_prompt(record: Record) -> str | None:
    asked = [{"role": "user", "content": record.prompt}]
    return prompt_text({"system": record.system, "messages": asked}) if record.prompt else None


def prompt_text(request: Json) -> str:
    """A model request as people can read it."""
    parts = [("system", _content(request.get("system", "")))]
    parts += [("tools", ", ".join(tool["name"] for tool in request.get("tools", [])))]
    parts += [(message["role"], _content(message["content"])) for message in request.get("messages", [])]
    return "\n\n".join(f"[{role}]\n{text}" for role, text in parts if text)


def _content(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join(block.get("text") or json.dumps(block, ensure_ascii=False) for block in content)
