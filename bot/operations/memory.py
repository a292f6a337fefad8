"""What the bot remembers of the person who asks."""

from bot.agent import memory
from bot.operations.access import MAX_ID, NotFound, ids_of
from bot.operations.ambient import Actor, Ambient
from bot.operations.views import Time, View


class Remembered(View):
    id: int
    text: str
    private: bool  # learnt in their DM, and used only there
    created_at: Time


def facts(ambient: Ambient, actor: Actor) -> list[Remembered]:
    """Newest first. Show them to this person alone."""
    with ambient.db.read() as session:
        theirs = {fact.id: fact for id in ids_of(ambient, actor.id) for fact in memory.facts_about(session, id)}
    return [
        Remembered(id=fact.id, text=fact.text, private=fact.private_to is not None, created_at=fact.created_at)
        for _, fact in sorted(theirs.items(), reverse=True)
    ]


def forget(ambient: Ambient, actor: Actor, fact_id: int) -> str:
    with ambient.db.write() as session:
        if 0 < fact_id <= MAX_ID and any(memory.forget(session, fact_id, id) for id in ids_of(ambient, actor.id)):
            return "Forgotten."
    raise NotFound("That is not among what I remember of you.")
