"""Putting a question to an agent, within its budget."""

from collections.abc import Sequence

from bot.agent.ask import Answer, Ask, Cause, NoAnswer
from bot.agent.audience import audience_of, mark_private
from bot.agent.loop import Loop
from bot.agent.persona import Unusable
from bot.agent.progress import STATE_KEY, Frame, Progress, Thought
from bot.agent.tool import Tool
from bot.budget import ledger
from bot.runs.job import Job
from bot.store.tables import Json


def think(job: Job, ask: Ask, tools: Sequence[Tool] = (), checkpoint: Json | None = None) -> Answer | NoAnswer:
    """Carries on from the run's stored progress, if it has any. `checkpoint` is stored in the run's state with it.

    `tools` are offered besides the agent's own. Raises Fenced.
    """
    if ask.budget <= 0:
        return NoAnswer(Cause.NO_MODEL, "its budgetUsd is 0")
    state = job.run.state
    progress = Progress.model_validate(state[STATE_KEY]) if has_progress(state) else Progress()
    try:
        with job.services.db.read() as session:
            audience = audience_of(session, job, ask)
    except Unusable as error:
        return NoAnswer(Cause.UNUSABLE, str(error))
    progress.private |= audience.private

    def keep(frame: Frame) -> None:
        progress.frame = frame

    thought = Thought(job, audience.ask, tools, checkpoint or {}, progress, audience.reader, job.now)
    loop = Loop(thought, audience.ask, progress.frame, keep)
    answer = loop.run()
    if frame := loop.frame or loop.unanswered:
        _record(thought, frame, answer)
    if isinstance(answer, Answer) and progress.private and ask.reader and ask.session and job.run.trigger_id:
        with job.claim.transaction() as (session, _):
            mark_private(session, ask.reader, answer.text)
    return answer


def has_progress(state: Json) -> bool:
    """Whether something was paid for, or a card waits."""
    return STATE_KEY in state


def has_acted(state: Json) -> bool:
    """Whether something was done that starting afresh would do again."""
    return has_progress(state) and bool(state[STATE_KEY]["acted"])


def _record(thought: Thought, frame: Frame, answer: Answer | NoAnswer) -> None:
    job, progress = thought.job, thought.progress
    with job.services.db.read() as session:
        cost = ledger.cost_of(session, job.run.id)
    opening = [message["content"] for message in frame.messages if isinstance(message["content"], str)]
    job.record |= {
        "model": frame.model or "executor",
        "system": frame.system,
        "prompt": opening[-1],
        "tokens": {"input": progress.tokens_in, "output": progress.tokens_out},
        "cost": cost,
        "requests": progress.requests,
        "findings_sent": frame.findings_sent,
        "findings_waiting": len(thought.ask.findings) - frame.findings_sent,
    }
    if progress.uses:
        job.record["tools"] = progress.uses
    if isinstance(answer, Answer):
        job.record |= {"answer": answer.text, "caveat": answer.caveat}
