"""The built-in tools that need no card and send nothing out."""

from collections.abc import Callable

from sqlmodel import col, func, select

from bot.agent import memory
from bot.agent.persona import Persona
from bot.agent.prompt import within
from bot.agent.thought import Thought
from bot.agent.tool import MAX_LIST_BYTES, ToolError, text_in
from bot.agent.tools import notes
from bot.agent.tools.look import look
from bot.store.privacy import readable
from bot.store.tables import Json, Skill


def remember(thought: Thought, persona: Persona, arguments: Json) -> str:
    text = text_in(arguments, "fact")
    if not text.strip():
        raise ToolError("The fact is empty.")
    with thought.job.claim.transaction() as (session, _):
        fact = memory.remember(session, thought.job.now, text, agent=persona.slug, private_to=thought.reader)
    return "Remembered." if fact else "That was known already."


def recall(thought: Thought, persona: Persona, arguments: Json) -> str:
    with thought.job.services.db.read() as session:
        query = text_in(arguments, "query", "")
        facts = memory.recall(session, thought.audience, thought.job.shared, agent=persona.slug, query=query)
    thought.has_read(source for fact in facts for source in fact.sources)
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
