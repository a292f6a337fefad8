"""A watch's first look, taken before there is a watch. It is the trigger's own code, and nothing of it is stored."""

from dataclasses import replace
from datetime import datetime

from bot.agent.tool import ToolError
from bot.conversations.watches.proposal import Proposal
from bot.runs.job import Job
from bot.runs.stop import Stopped
from bot.store.tables import Run, Trigger
from bot.triggers.cursors import Move
from bot.triggers.news_work import NewsWork
from bot.triggers.scheduling import run_columns
from bot.triggers.spec import TriggerType

NO_ROW = 0  # an id that no trigger has


def first_look(job: Job, maker: str, proposal: Proposal, spec: TriggerType, read_at: datetime) -> list[Move]:
    """What its cursors would hold. It shares the look that began at `read_at`, if it can. Raises ToolError."""
    trigger = Trigger(
        id=NO_ROW,
        name=spec.name,
        type=spec.type,
        spec=proposal.trigger,
        links=proposal.links,
        maker=maker,
        person=proposal.person,
        created_at=read_at,
    )
    run = Run(woke_by="baseline", slot=read_at, scheduled_for=read_at, updated_at=read_at, **run_columns(trigger))
    work = spec.work(Job(replace(job.services, recorder=None), job.shared, run, job.claim), trigger)
    assert isinstance(work, NewsWork)
    try:
        work.gather()
    except Stopped as stopped:
        raise ToolError(f"Not proposed, as its first look would fail: {stopped.stop.reason}") from None
    return [marked.move for marked in work.looks.taken.values()]
