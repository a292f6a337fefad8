"""The questions and promises of a digest stand at its end as they do in a roll-up, each with its buttons."""

from collections.abc import Sequence

from sqlmodel import Session

from bot.config.shared import Shared
from bot.config.sources import LOOSE_ENDS
from bot.loose_ends import rows, telling
from bot.runs.services import Services
from bot.sources.tables import is_table
from bot.store.tables import LooseEndKind, Message
from bot.triggers.cursors import News


def among(news: Sequence[News], shared: Shared) -> list[News]:
    ours = (each for each in news if each.finding.source == LOOSE_ENDS and is_table(LOOSE_ENDS, shared))
    return [each for each in ours if not each.finding.left and each.finding.item["kind"] != LooseEndKind.ALERT]


def add(session: Session, services: Services, digest: Message, news: Sequence[News]) -> None:
    """Any that has closed since the digest looked is left out."""
    ids = sorted(int(each.finding.item["id"]) for each in news)
    if ends := [end for id in ids if (end := rows.lock(session, id)) and not end.ended_at]:
        telling.add_to(session, services, digest, ends, telling.still_open(ends))
