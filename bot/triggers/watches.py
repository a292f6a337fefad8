"""Watches: triggers that people made by asking. One in a DM is its maker's, and one in a channel is that channel's."""

from collections.abc import Iterable
from typing import Any

from sqlmodel import Session, col, select

from bot.config.shared import Shared
from bot.delivery.text import link
from bot.loose_ends import alerts
from bot.people.audience import Audience
from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.runs.state import State
from bot.sources import readers
from bot.store.runs import UNFINISHED
from bot.store.tables import Run, Trigger
from bot.triggers import health
from bot.triggers.names import free_name as free_name


def is_watch(trigger: Trigger) -> bool:
    return trigger.maker is not None


def live(session: Session, *where: Any) -> list[Trigger]:
    """Those that have not ended or been deleted, oldest first."""
    query = select(Trigger).where(*where, col(Trigger.maker).is_not(None), col(Trigger.removed_at).is_(None))
    return list(session.exec(query.order_by(col(Trigger.id))))


def shared_for(shared: Shared, trigger: Trigger) -> Shared:
    """The configuration as this trigger's runs see it: with the sources that were made from pasted addresses."""
    return shared.with_links(trigger.links) if trigger.links else shared


def refusal(audience: Audience, shared: Shared, source_names: Iterable[str]) -> str | None:
    """Why a watch of these sources may not post to this audience, whose asker is its maker. It may ask Slack."""
    people = audience.people
    if audience.asker and not people.is_user(audience.asker):
        return f"its maker, {people.name(audience.asker)}, is no longer among the people whom I answer"
    closed = next((name for name in source_names if not readers.may_read(audience, shared, name)), None)
    return readers.source_refusal(audience, shared, closed) if closed else None


def link_back(trigger: Trigger) -> str:
    """The last line of a watch's post, in Markdown. Other triggers have none."""
    if not is_watch(trigger):
        return ""
    asked = f"This watch was {link('asked for here', trigger.origin)}." if trigger.origin else ""
    ends = f"{'It' if asked else 'This watch'} has now ended." if trigger.spec.get("once") else ""
    return f"_{words}_" if (words := f"{asked} {ends}".strip()) else ""


def remove(session: Session, services: Services, trigger: Trigger, why: str) -> None:
    """Delete one that was asked for in chat. A run that has posted a card or acted still finishes."""
    under_way = session.exec(select(Run).where(Run.trigger_id == trigger.id, UNFINISHED)).all()
    stoppable = [run.id for run in under_way if not State.of(run).consumed_at]
    cancel_runs(session, services, why, col(Run.id).in_(stoppable))
    session.flush()
    session.refresh(trigger, with_for_update=True)
    health.retire(session, trigger, services.clock.now())
    alerts.look_again(session, trigger.id)
