"""Which of its channels a `listen` trigger takes up in a look, and why it leaves the others out."""

from collections.abc import Collection
from datetime import datetime
from typing import TYPE_CHECKING

from sqlmodel import Session

from bot.delivery import notices
from bot.delivery.text import literal
from bot.listening import channels, gap
from bot.people.channels import NO_ANSWER
from bot.runs.job import Job
from bot.runs.record import Heard
from bot.runs.stop import Failure, Fault
from bot.sources.errors import SourceError
from bot.store.tables import Trigger

if TYPE_CHECKING:
    from bot.triggers.listen import ListenSpec

UNSEEN = (
    "not everybody who reads where this trigger posts can read it. "
    "Point its 'channel' at that channel or at one of its members, or set speak: digest"
)
UNKNOWN = "Slack did not say who can read it"


class Channels:
    def __init__(self, job: Job, trigger: Trigger, spec: "ListenSpec") -> None:
        self._job, self._trigger, self._spec = job, trigger, spec
        self._names: dict[str, str] = {}  # by id

    def admit(self, count: Heard) -> dict[str, datetime]:
        """Since when each channel is heard, by id, with any gap in it read. Raises Failure if there is none."""
        job = self._job
        try:
            hearing = channels.admit(job.services, self._trigger, dry=job.dry)
        except SourceError as error:
            raise Failure(str(error), Fault.SOURCE, error.retry_at - job.now if error.retry_at else None) from error
        count.channels, count.left_out = len(hearing.channels), dict(hearing.left_out)
        if not hearing.channels:
            raise Failure("; ".join(f"{name}: {why}" for name, why in count.left_out.items()), Fault.SOURCE)
        self._names = {each.id: f"#{each.name}" for each in hearing.channels}
        if not job.dry:
            count.behind = {self._names[id]: why for id, why in gap.read(job.services, hearing.channels).items()}
        return {each.id: each.since or job.now for each in hearing.channels}

    def unseen(self, in_use: Collection[str], count: Heard) -> list[str]:
        """Those that its roll-up may not tell of. To save time, a scheduled look asks only of those `in_use`."""
        if self._spec.speak == "digest":  # each digest is shown what its own readers may see
            return []
        audience, asks_all = self._job.audience, self._job.run.slot is None or not self._trigger.last_read_at
        unseen = [id for id in self._names if (asks_all or id in in_use) and not audience.sees(id)]
        for id in unseen:
            is_unknown = audience.troubles or audience.described(id).trouble == NO_ANSWER
            count.left_out[self._names[id]] = UNKNOWN if is_unknown else UNSEEN
        count.channels -= len(unseen)
        return unseen

    def tell_owner(self, session: Session, count: Heard, told: Collection[str]) -> list[str]:
        """Once of each channel that is left out for good. Returns those, to be given back at the next look."""
        lasting = {name: why for name, why in count.left_out.items() if why != UNKNOWN}
        for name in sorted(lasting.keys() - set(told)):
            text = f"**{literal(self._trigger.name)}** leaves out {literal(name)}: {literal(lasting[name])}."
            notices.tell(session, self._job.now, self._key(name), text)
        if mended := set(told) - count.left_out.keys():
            notices.clear(session, *map(self._key, mended))
        return sorted(lasting.keys() | (set(told) - mended))

    def _key(self, name: str) -> str:
        return f"left-out:{self._trigger.id}:{name}"
