"""An agent's notes, as the owner can read and delete them."""

from bot.agent import notebook
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.persona import Persona
from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.operations.access import NotFound
from bot.operations.ambient import Ambient, Refused
from bot.operations.views import View
from bot.people.audience import Audience
from bot.store import values
from bot.store.catalog import digest


class NoteView(View):
    key: str  # names it among its agent's notes
    version: str  # of its text
    name: str
    only_in: str | None  # the DM or the channel to which this copy is kept
    text: str
    deletable: bool


def notes(ambient: Ambient, slug: str) -> list[NoteView]:
    """None from somebody else's DM, or from a private channel that the owner is not in."""
    shared, found = _notes(ambient, slug)
    return [
        NoteView(
            key=_key(note),
            version=digest(note.text),
            name=note.name,
            only_in=_only_in(ambient, note.place),
            text=scrub(note.text, shared.secrets),
            deletable=note.is_ours,
        )
        for note in found
    ]


def delete_note(ambient: Ambient, slug: str, key: str, version: str) -> str:
    """`version` is that which the person saw."""
    shared, found = _notes(ambient, slug)
    note = next((each for each in found if _key(each) == key), None)
    if note is None:
        raise NotFound("That is not among this agent's notes. It may be deleted already.")
    if not note.is_ours:
        raise Refused(f"The agent did not write {note.name}, so it is left alone. It is in the agent's workdir.")
    if digest(note.text) != version:
        raise Refused(f"{note.name} has changed since you saw it, so it was not deleted. Read it again first.")
    try:
        note.path.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"{note.name} could not be deleted: {error.strerror}.") from None
    with ambient.db.write() as session:
        values.drop(session, notebook.key_of(shared, note.path))
    return f"Deleted {note.name}. A run that has read it has it until it ends, and what was posted from it stays."


def _notes(ambient: Ambient, slug: str) -> tuple[Shared, list[notebook.Note]]:
    owner = ambient.people.owner
    with ambient.db.read() as session:
        shared = ambient.services.catalog.shared(session)
        if slug != DEFAULT_AGENT and slug not in shared.agents:
            return shared, []
        persona = Persona.as_written(shared, slug)
        return shared, notebook.notes(session, shared, persona, Audience(ambient.people, owner, owner, owner))


def _key(note: notebook.Note) -> str:
    return digest([note.place, note.name])


def _only_in(ambient: Ambient, place: str | None) -> str | None:
    if place is None:
        return None
    return "your DM" if ambient.people.is_owner(place) else ambient.people.channels.get(place).label
