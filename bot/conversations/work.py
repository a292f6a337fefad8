"""What the runs of a thread share."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.agent.ask import Answer, Ask
from bot.budget import ledger
from bot.conversations import threads
from bot.conversations.transcript import ANSWER
from bot.delivery import outbox
from bot.delivery.outbox import Button
from bot.delivery.slack_messages import permalink
from bot.delivery.text import link, literal
from bot.money import dollars, dollars_left
from bot.people.audience import Audience
from bot.runs.job import Job
from bot.runs.services import Services
from bot.runs.stop import Stop
from bot.runs.work import P, Work
from bot.store.tables import Outcome, Phase, Run, RunKind, Thread
from bot.triggers import health

LOOK_AGAIN = timedelta(minutes=1)
GIVE_WAY = timedelta(seconds=10)
MOVED = "It needs something which not everyone here may read, so I have sent it to {name} in a DM."


class ThreadWork(Work[P]):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.db, self.people, self.settings = job.services.db, job.services.people, job.services.settings
        with self.db.read() as session:
            self.thread = session.get_one(Thread, threads.thread_id_of(job.run))  # as it was when the turn began
        job.record.to, private_to = self.thread.channel, self.thread.private_to
        asker = self.people.canonical(self.person)
        job.audience = Audience(self.people, self.thread.channel, private_to, asker, may_move=private_to is None)
        if job.run.private_to and not private_to:  # in an earlier turn, it read what only the asker may
            job.audience = replace(job.audience, asker=job.run.private_to).in_dm()

    @property
    def zone(self) -> ZoneInfo:
        return self.people.zone(self.person)

    def switched_on(self) -> Stop | None:
        """It waits and is not dropped: unlike a trigger, it has no next slot."""
        with self.db.read() as session:
            off = health.all_off(session, self.settings)
        return Stop(Outcome.WAITING, off, self.job.now + LOOK_AGAIN) if off else None

    def nobody_waits(self) -> Stop | None:
        with self.db.read() as session:
            owed = any(run.phase == Phase.DUE for run in threads.unfinished(session, self.thread, RunKind.CHAT))
        return Stop(Outcome.WAITING, "a person's message goes first", self.job.now + GIVE_WAY) if owed else None

    @property
    def person(self) -> str | None:
        """Whom it is for."""
        return self.thread.person

    def ask(self, session: Session, **fields: Any) -> Ask:
        thread = self.thread
        # The model is told the time in the zone of the first.
        about = sorted(threads.speakers(session, thread), key=lambda each: each != self.person)
        return Ask(
            reader=thread.private_to,
            about=about,
            to=thread.channel,
            thread_ts=None if thread.opener_id else thread.thread_ts,
            **fields,
        )


def say(
    session: Session,
    services: Services,
    thread: Thread,
    run: Run,
    words: str,
    kind: str,
    *,
    opening: str = "",
    refused: bool = False,
    buttons: Sequence[Button] = (),
) -> None:
    """Add a run's words to its thread, which is locked. One that has moved says them in the DM, and only that here."""
    now, signed = services.clock.now(), footer(session, services, run, "chat" if kind == ANSWER else "ambient")
    own: dict[str, Any] = {"run": run, "footer": signed}
    if run.private_to and not thread.private_to:
        url = None if thread.opener_id else permalink("https://slack.com", thread.channel, thread.thread_ts)
        where = link(f"your thread in {services.people.channels.get(thread.channel).label}", url)
        text = _paragraphs(opening, f"_About {where}._", words)
        in_dm = "post" if kind == ANSWER else kind  # a post is part of what later conversations there are shown
        outbox.post(session, now, text, to=run.private_to, kind=in_dm, buttons=buttons, **own)
        words, own = literal(MOVED.format(name=services.people.name(run.private_to))), {}
    threads.add_turn(session, now, thread, "assistant", _paragraphs(opening, words), refused=refused)
    threads.post(session, now, thread, _paragraphs(opening, words), kind, buttons=buttons, **own)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def footer(session: Session, services: Services, run: Run, cap: str) -> str:
    left = ledger.balance(session, services.settings, services.clock.now(), cap).remaining
    return f"{run.kind} · {dollars(run.cost)} · {dollars_left(left)} left today"


def with_caveat(answer: Answer) -> str:
    return f"{answer.text}\n\n_{literal(answer.caveat)}_" if answer.caveat else answer.text
