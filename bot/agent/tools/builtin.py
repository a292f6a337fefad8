"""The built-in tools that need no card and send nothing out."""

from collections.abc import Callable

from sqlmodel import col, func, select

from bot.agent import memory
from bot.agent.audience import shows_private_rows
from bot.agent.data import as_json
from bot.agent.persona import Persona
from bot.agent.prompt import MAX_FINDING_BYTES, bounded, within
from bot.agent.thought import Thought
from bot.agent.tool import MAX_RESULT_BYTES, ToolError, text_in
from bot.agent.tools import notes
from bot.sources.errors import SourceError
from bot.store.privacy import readable
from bot.store.tables import Json, Skill

MAX_LIST_BYTES = MAX_RESULT_BYTES - 1_000  # the rest is for saying what was left out


def look(thought: Thought, persona: Persona, arguments: Json) -> str:
    job, source, find = thought.job, text_in(arguments, "source"), text_in(arguments, "find", "").casefold()
    zone = job.services.people.zone(thought.ask.reader)
    try:
        seen = job.services.sources.look(source, job.shared, reader=thought.reader, zone=zone)
    except SourceError as error:
        raise ToolError(f"Could not look at {source}: {error}") from None
    items = [item for item in seen.items if find in as_json(item).casefold()] if find else seen.items
    thought.progress.private |= bool(thought.reader and items and shows_private_rows(source))
    lines = within((bounded(item, MAX_FINDING_BYTES) for item in items), MAX_LIST_BYTES)
    head = f"{seen.noun}: {len(items)}"
    if len(lines) < len(items):
        head += f", of which the first {len(lines)} follow. Use `find` for others"
    return "\n".join([head, *(f"Could not read: {problem}" for problem in seen.problems[:3]), *lines])


def remember(thought: Thought, persona: Persona, arguments: Json) -> str:
    text = text_in(arguments, "fact")
    if not text.strip():
        raise ToolError("The fact is empty.")
    with thought.job.claim.transaction() as (session, _):
        fact = memory.remember(session, thought.job.now, text, agent=persona.slug, private_to=thought.reader)
    return "Remembered." if fact else "That was known already."


def recall(thought: Thought, persona: Persona, arguments: Json) -> str:
    with thought.job.services.db.read() as session:
        facts = memory.recall(session, thought.reader, agent=persona.slug, query=text_in(arguments, "query", ""))
    thought.progress.private |= any(fact.private_to for fact in facts)
    return "\n".join(within(map(memory.line_of, facts), MAX_LIST_BYTES)) or "Nothing is remembered about that."


def load_skill(thought: Thought, persona: Persona, arguments: Json) -> str:
    name = text_in(arguments, "name").strip()
    usable = select(Skill).where(Skill.status == "active", readable(Skill.private_to, thought.reader))
    with thought.job.services.db.read() as session:
        skill = session.exec(
            usable.where(func.lower(Skill.name) == name.lower()).order_by(col(Skill.id).desc())
        ).first()
    if skill is None:
        raise ToolError("There is no skill of that name.")
    thought.progress.private |= skill.private_to is not None
    return skill.body


BUILT_IN: dict[str, Callable[[Thought, Persona, Json], str]] = {
    tool.__name__: tool for tool in (look, remember, recall, load_skill, notes.read_note, notes.write_note)
}
CHANGING = ("remember", "write_note")  # their results can be shown to people
