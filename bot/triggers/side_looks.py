"""Looks that only add background to a run. They move no cursor, and none can fail the run or hold it up."""

from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from bot.background import in_background
from bot.runs.job import Job
from bot.runs.look_limit import SourceBusy
from bot.runs.record import Saw
from bot.sources.errors import SourceError
from bot.sources.reader import Look
from bot.triggers import recording
from bot.triggers.hiding import Sieve


@dataclass
class SideLooks:
    taken: dict[str, Look] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)

    @property
    def whose(self) -> dict[str, str]:
        return {source: look.whose for source, look in self.taken.items() if look.whose}

    @property
    def troubles(self) -> list[str]:
        """Of those that were read."""
        return [f"In {source}: {problem}" for source, look in self.taken.items() for problem in look.problems[:3]]


def take(
    job: Job, sieve: Sieve, sources: Sequence[str], zone: ZoneInfo, since: datetime, seconds: float | None
) -> SideLooks:
    """All at once, and noted in the record. `since` is their `last_run`. With no `seconds`, each has its timeout."""
    now = job.now

    def look(source: str) -> Look:
        with job.services.look_limit.enter(source):
            return recording.look(job, source, last_run=since, fresh_since=now, zone=zone)

    futures = {source: in_background(f"side look {source}", partial(look, source)) for source in sources}
    done, looks = wait(futures.values(), seconds).done, SideLooks()
    for source, future in futures.items():
        saw = Saw(source=source)
        try:
            if future not in done:
                raise SourceError(f"it did not answer within {seconds:.2g}s")
            looks.taken[source] = sieve.shown(source, future.result(), saw)
        except SourceBusy:
            saw.error = looks.unreadable[source] = "it is slow, and other runs are waiting for it already"
        except SourceError as error:
            saw.error = looks.unreadable[source] = str(error)
        job.record.saw.append(saw)
    return looks
