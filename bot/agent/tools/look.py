"""The tool that reads a source."""

from bot.agent.audience import admit
from bot.agent.check.seen import WRITTEN_BY_MODELS, note_items
from bot.agent.data import as_json
from bot.agent.persona import Persona
from bot.agent.prompt import MAX_FINDING_BYTES, bounded, within
from bot.agent.thought import Thought
from bot.agent.tool import MAX_LIST_BYTES, ToolError, text_in
from bot.sources import readers
from bot.sources.errors import SourceError
from bot.sources.tables import is_table
from bot.store.tables import Json


def look(thought: Thought, persona: Persona, arguments: Json) -> str:
    job, source, find = thought.job, text_in(arguments, "source"), text_in(arguments, "find", "").casefold()
    admit(job, thought.audience, lambda audience: readers.may_read(audience, job.shared, source))
    zone = job.services.people.zone(thought.audience.person)
    try:
        seen = job.shown(source, job.services.sources.look(source, job.shared, audience=thought.audience, zone=zone))
    except SourceError as error:
        raise ToolError(f"Could not look at {source}: {error}") from None
    items = [item for item in seen.items if find in as_json(item).casefold()] if find else seen.items
    thought.has_read([source])
    thought.progress.private |= bool(thought.reader and items and is_table(source, job.shared))
    lines = within((bounded(item, MAX_FINDING_BYTES) for item in items), MAX_LIST_BYTES)
    if source not in WRITTEN_BY_MODELS:
        note_items(thought.progress, source, items[: len(lines)])
    head = f"{seen.noun}: {len(items)}"
    if len(lines) < len(items):
        head += f", of which the first {len(lines)} follow. Use `find` for others"
    remarks = [*filter(None, [seen.whose]), *(f"Could not read: {problem}" for problem in seen.problems[:3])]
    return "\n".join([head, *remarks, *lines])
