"""The facts that a person can see and forget."""

from sqlmodel import col, select

from bot.agent import memory, traces
from bot.agent.keeper import Keeper
from bot.operations.access import MAX_ID, NotFound
from bot.operations.ambient import Actor, Ambient
from bot.operations.views import Time, View
from bot.runs import forgetting
from bot.store.tables import Fact

WITHHELD = "A fact that you may not read"
FORGOTTEN = "Forgotten. Waiting runs and heartbeats' history will not bring it back."
NOT_SEARCHED = "What you may not read was not searched."


class Remembered(View):
    id: int
    text: str
    private: bool  # learnt in a DM, and used only there
    created_at: Time
    details: str  # plain text: its date, whom it is about, and where it is used


def facts(ambient: Ambient, actor: Actor, here: str | None = None) -> list[Remembered]:
    """Their own, then the others, each newest first. Show them to this person alone, who asks in the channel `here`."""
    keeper = keeper_of(ambient, actor.id, here)
    with ambient.db.read() as session:
        every = session.exec(select(Fact).order_by(col(Fact.id).desc())).all()
    theirs = sorted(filter(keeper.may_forget, every), key=lambda f: keeper.ids.isdisjoint((f.person, f.private_to)))
    return [_view(ambient, actor, keeper, fact) for fact in theirs]


def forget(ambient: Ambient, actor: Actor, fact_id: int, here: str | None = None) -> str:
    """Says, for this person alone, where its words remain."""
    keeper = keeper_of(ambient, actor.id, here)
    with ambient.db.read() as session:
        fact = session.get(Fact, fact_id) if 0 < fact_id <= MAX_ID else None
    if fact is None or not keeper.may_forget(fact):
        raise NotFound("That is not among the facts that you can forget. It may be forgotten already.")
    remains = ""
    if keeper.reads(fact):  # else where it stands would tell what it says
        with ambient.db.read() as session:
            remains = traces.remains(session, ambient.services.catalog.shared(session), keeper.alone, fact)
    with ambient.db.write() as session:
        forgetting.forget(session, ambient.now, fact)
    others_had_it = ambient.people.channels.connected and fact.private_to not in keeper.ids
    return " ".join(filter(None, [FORGOTTEN, remains, NOT_SEARCHED if others_had_it else ""]))


def keeper_of(ambient: Ambient, person: str, here: str | None = None) -> Keeper:
    with ambient.db.read() as session:
        return Keeper(ambient.people, ambient.services.catalog.shared(session), person, here)


def _view(ambient: Ambient, actor: Actor, keeper: Keeper, fact: Fact) -> Remembered:
    people, reads = ambient.people, keeper.reads(fact)
    day = fact.created_at.astimezone(people.zone(actor.id))
    details = [f"{day.day} {day:%b %Y}"]
    if reads and fact.person:
        details.append(f"about {'you' if fact.person in keeper.ids else people.name(fact.person)}")
    if fact.agent != memory.DEFAULT_AGENT:
        details.append(f"kept by the agent {fact.agent}")
    if fact.private_to:
        theirs = fact.private_to in keeper.ids
        details.append("only in our DM" if theirs else f"from the DM of {people.name(fact.private_to)}, who has left")
    if fact.channel:
        details.append(f"only in {people.channels.get(fact.channel).label if reads else 'a private channel'}")
    if fact.sources:
        details.append(f"for the readers of {', '.join(fact.sources)}")
    return Remembered(
        id=fact.id,
        text=fact.text if reads else WITHHELD,
        private=fact.private_to is not None,
        created_at=fact.created_at,
        details=" · ".join(details),
    )
