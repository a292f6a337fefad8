"""How a trigger stands, in the one word by which it is listed and counted everywhere."""

from collections import Counter
from typing import Literal

from sqlmodel import Session, col, or_, select

from bot.operations.ambient import Ambient
from bot.store.tables import Trigger
from bot.triggers import health

Standing = Literal["healthy", "stumbling", "failing", "disabled", "off"]

IN_TROUBLE: tuple[Standing, ...] = ("disabled", "failing", "stumbling")
_BY_COLOUR: dict[health.Colour, Standing] = {"green": "healthy", "amber": "stumbling", "red": "failing", "grey": "off"}


def standing_of(trigger: Trigger, state: health.Health) -> Standing:
    """`disabled` is by its failures, and `off` by somebody's wish."""
    return "disabled" if trigger.disabled_at else _BY_COLOUR[state.colour]


def in_trouble(ambient: Ambient, session: Session, everything_off: str | None) -> Counter[Standing]:
    """How many stand in each of `IN_TROUBLE`. It reads only those that have failed, as every page asks."""
    has_failed = or_(Trigger.failures > 0, col(Trigger.last_error).is_not(None), col(Trigger.disabled_at).is_not(None))
    rows = session.exec(select(Trigger).where(has_failed, col(Trigger.removed_at).is_(None)))
    found = (standing_of(row, health.health_of(row, ambient.settings, ambient.now, everything_off)) for row in rows)
    return Counter(each for each in found if each in IN_TROUBLE)
