"""A trigger's posts, replies and cards: where they go, and their footer and buttons."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlmodel import Session, func, select

from bot.actions.proposals import ActionError, prepare
from bot.agent.ask import Finding
from bot.approvals import cards
from bot.budget import ledger
from bot.config.triggers import TriggerSpec
from bot.delivery import outbox
from bot.delivery.outbox import OWNER, Button
from bot.delivery.text import aside, closed, literal
from bot.money import dollars, dollars_left
from bot.runs.job import Job
from bot.schedule import Once
from bot.store.tables import Json, Message, Run, Trigger
from bot.triggers import watches
from bot.triggers.about import about
from bot.triggers.copies import is_copy
from bot.triggers.destination import destination

MAX_CARDS = 5  # in one run; the other items wait for the next
ASKED_FOR = ("wake", "welcome")
LESS = "less"  # the action of the button "Less like this", whose value is the id of its post


def rules_can_change(spec: TriggerSpec) -> bool:
    """Whether it has items to hide, or a model to instruct."""
    return bool(spec.source_names) or spec.needs_model


class Posts:
    def __init__(self, job: Job, trigger: Trigger, spec: TriggerSpec) -> None:
        self._job, self._trigger, self._spec = job, trigger, spec
        to = destination(job.services.settings, trigger, spec)
        self.silent, self.to = to is None, to or OWNER
        self.reader = job.services.people.reader(self.to)

    def post(
        self,
        session: Session,
        run: Run,
        text: str,
        *,
        expires_at: datetime | None = None,
        news: Sequence[Finding] = (),
    ) -> Message:
        trigger, spec = self._trigger, self._spec
        keeps_its_own_time = trigger.person is None or is_copy(trigger) or watches.is_watch(trigger)
        options = self.options(session, run)
        message = outbox.post(
            session,
            self._job.now,
            "\n\n".join([closed(text), link]) if (link := watches.link_back(trigger)) else text,
            buttons=options.pop("extra_buttons"),
            unasked=keeps_its_own_time and run.woke_by not in ASKED_FOR,
            urgent=spec.urgent,
            expires_at=expires_at,
            **options,
        )
        message.about = about(news, self._job.shared)
        if self._speaks_again and rules_can_change(spec):
            message.buttons = [*message.buttons, asdict(Button(LESS, "Less like this", str(message.id)))]
        return message

    def reply(self, session: Session, run: Run, text: str, parent_id: int | None, *, pings: bool = False) -> Message:
        """In the thread of an earlier post; on its own if that post's record has been pruned."""
        options = self.options(session, run, parent_id)
        options["mention"] = self._spec.mention if pings else ()
        why = options.pop("extra_buttons")[:1]
        return outbox.post(session, self._job.now, text, kind="reply", buttons=why, **options)

    def card(
        self,
        session: Session,
        run: Run,
        intro: str,
        params: Json,
        subject: str,
        parent_id: int | None = None,
        *,
        news: Sequence[Finding] = (),
    ) -> Message:
        """Propose the trigger's action. An earlier card about the same subject gives way.

        In the copy of somebody who is no approver, they get the `intro`, and the owner a card without it.
        """
        job, spec, people = self._job, self._spec, self._job.services.people
        assert spec.propose
        try:
            prepared = prepare(job.shared, spec.propose.action, params, job.now, self._trigger.last_read_at)
        except ActionError as error:  # one odd item must not keep the others from their cards
            text = f"{intro}\n\n⚠️ No card for {literal(spec.propose.action)}: {literal(error)}"
            return self._say(session, run, text, parent_id)
        options, told = self.options(session, run, parent_id), None
        if is_copy(self._trigger) and not people.is_approver(self.to):
            waits = aside(f"{people.name()} is asked to approve: {prepared.title}")
            told = self._say(session, run, f"{intro}\n\n{waits}", parent_id)
            intro = f"For {literal(people.name(self.to))}."
            options = {"run": run, "private_to": people.owner, "footer": options["footer"]}
        cards.withdraw(session, job.now, subject, "a newer card replaces it")
        approval = cards.propose(
            session,
            job.now,
            kind="action",
            title=prepared.title,
            shown=prepared.shown,
            proposal=prepared.proposal,
            editable=prepared.editable,
            intro=intro,
            subject=subject,
            expires_after=spec.expires_after,
            **options,
        )
        message = told or cards.card_of(session, approval.id)
        message.about = about(news, job.shared)
        return message

    def _say(self, session: Session, run: Run, text: str, parent_id: int | None) -> Message:
        return self.reply(session, run, text, parent_id, pings=True) if parent_id else self.post(session, run, text)

    def first_of(self, session: Session, run: Run) -> int | None:
        """The id of the first message of a run."""
        return session.exec(select(func.min(Message.id)).where(Message.run_id == run.id)).one()

    def subject(self, key: str) -> str:
        return f"{self._trigger.lane}:{key}"

    def options(self, session: Session, run: Run, parent_id: int | None = None) -> dict[str, Any]:
        """What all its messages share, as `cards.propose` takes it."""
        parent = session.get(Message, parent_id) if parent_id else None
        balance = ledger.balance(session, self._job.services.settings, self._job.now)
        return {
            "run": run,
            "to": parent.to if parent else self.to,
            "parent_id": parent.id if parent else None,
            "thread_ts": None if parent else self._trigger.thread_ts,
            "footer": f"{self._trigger.name} · {dollars(run.cost)} · {dollars_left(balance.remaining)} left today",
            "mention": self._spec.mention,
            "extra_buttons": self._buttons(run),
        }

    @property
    def _speaks_again(self) -> bool:
        return not (self._spec.once or isinstance(self._spec.cadence(self._job.services.people.zone()), Once))

    def _buttons(self, run: Run) -> Sequence[Button]:
        why = Button("why", "Why?", str(run.id))
        if not self._speaks_again:
            return [why]
        return [why, Button("snooze", "Snooze", str(self._trigger.id)), Button("mute", "Mute", str(self._trigger.id))]
