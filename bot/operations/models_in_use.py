"""The models that an installation names, and whether it can ask any."""

from collections.abc import Iterator

from sqlmodel import Session, col, select

from bot.agent import availability
from bot.operations.access import spec_of
from bot.operations.ambient import Ambient
from bot.store.tables import Trigger


def first_usable(ambient: Ambient, session: Session) -> str | None:
    """AMBIENT_MODEL if it is set up, or else any other that is named and set up."""
    if ambient.services.model is None:
        return None
    return next((each for each in _named(ambient, session) if not availability.missing(ambient.services, each)), None)


def lack(ambient: Ambient) -> str | None:
    """Why AMBIENT_MODEL cannot be asked, if no other can either."""
    with ambient.db.read() as session:
        usable = first_usable(ambient, session)
    return None if usable else availability.missing(ambient.services, ambient.settings.model)


def _named(ambient: Ambient, session: Session) -> Iterator[str]:
    yield from (ambient.settings.model, ambient.settings.fast_model)
    yield from (agent.model for agent in ambient.services.catalog.shared(session).agents.values() if agent.model)
    for trigger in session.exec(select(Trigger).where(col(Trigger.removed_at).is_(None))).all():
        if trigger.spec.get("model") and (spec := spec_of(ambient, trigger)) and spec.model:
            yield spec.model
