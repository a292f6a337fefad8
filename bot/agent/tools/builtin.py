"""The built-in tools that need no card and send nothing out."""

from collections.abc import Callable

from sqlmodel import col, func, select

from bot.agent.check.seen import note_result
from bot.agent.persona import Persona
from bot.agent.thought import Thought
from bot.agent.tool import ToolError, text_in
from bot.agent.tools import facts, notes
from bot.agent.tools.look import look
from bot.store.privacy import readable
from bot.store.tables import Json, Skill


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
    note_result(thought.progress, skill.body, {})  # a person has approved it
    return skill.body


BUILT_IN: dict[str, Callable[[Thought, Persona, Json], str | None]] = {
    tool.__name__: tool
    for tool in (look, facts.remember, facts.recall, facts.forget, load_skill, notes.read_note, notes.write_note)
}
CHANGING = ("remember", "forget", "write_note")  # their results can be shown to people
