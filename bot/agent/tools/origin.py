"""What a tool's card says of who asked for it, and why."""

from sqlmodel import Session, select

from bot.actions.proposals import visible
from bot.agent.check.answer import checked_words
from bot.agent.progress import Frame
from bot.agent.thought import Thought
from bot.config.secrets import scrub
from bot.delivery.text import literal
from bot.people.names import Names
from bot.store.tables import Goal, Run, RunKind, Trigger, Turn

MAX_QUOTED_CHARS = 400


def intro(thought: Thought, frame: Frame) -> str:
    """Markdown. It may ask Slack for names, so call it outside a write transaction."""
    job, asker = thought.job, thought.audience.asker
    names = Names(job.services.people, thought.audience)
    with job.services.db.read() as session:
        occasion, request = _occasion(session, job.run)
    who = ", through ".join(filter(None, (asker and names.person(asker), occasion)))

    def line(head: str, words: str) -> str:
        quoted = " ".join(visible(names.in_text(scrub(words, job.shared.secrets))).split())
        if len(quoted) > MAX_QUOTED_CHARS:
            quoted = f"{quoted[: MAX_QUOTED_CHARS - 1]}…"
        return literal(f"{head}: “{quoted}”" if quoted else f"{head}.")

    reason = checked_words(job, thought.ask, _stated_reason(frame))
    return "\n".join([line(f"Asked by {who}", request), line(f"The agent {frame.agent} asks to do this", reason)])


def _occasion(session: Session, run: Run) -> tuple[str, str]:
    """What woke the run, unless that was a message, and the words that say what is wanted."""
    if run.kind == RunKind.FOLLOW_UP:
        return "a follow-up", run.input["reason"]
    if run.trigger_id is None:
        turn = session.get(Turn, run.input["turn"]) if "turn" in run.input else None
        return "", turn.text if turn else ""
    if run.kind == RunKind.GOAL:
        return "a goal", session.exec(select(Goal.title).where(Goal.trigger_id == run.trigger_id)).first() or ""
    trigger = session.get(Trigger, run.trigger_id)
    task = run.input.get("text") or (trigger.spec.get("prompt") if trigger else None)
    return f"the trigger {run.trigger}", str(task or "")


def _stated_reason(frame: Frame) -> str:
    """What the model wrote beside its calls."""
    last = frame.messages[-1]
    blocks = last["content"] if last["role"] == "assistant" else ()
    return " ".join(block["text"] for block in blocks if block["type"] == "text")
