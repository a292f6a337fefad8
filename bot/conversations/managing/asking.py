"""The conversation in which a person manages triggers: which one they mean, and where a card for them goes."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.agent.audience import admit
from bot.agent.tool import ToolError, text_in
from bot.approvals import cards
from bot.conversations import threads
from bot.people.audience import Audience
from bot.runs.job import Job
from bot.runs.services import Services
from bot.store.catalog import digest
from bot.store.tables import Approval, Json, Message, Thread, Trigger
from bot.triggers import access, watches
from bot.triggers.copies import entry_name


@dataclass(frozen=True)
class Asking:
    job: Job
    thread: Thread
    person: str

    @property
    def services(self) -> Services:
        return self.job.services

    @property
    def zone(self) -> ZoneInfo:
        return self.services.people.zone(self.person)

    def meant(self, arguments: Json) -> list[Trigger]:
        """The trigger of that `name`, or the copies of that entry; with no name, the one that this thread is about.

        If it may be spoken of only in their DM, the answer moves there. Raises ToolError.
        """
        name = text_in(arguments, "name", "").strip() or self._only_one_here()
        found: list[Trigger] = []

        def finds(audience: Audience) -> bool:
            found[:] = access.named(access.shown(self.services, audience), name) or self._for_approver(audience, name)
            return bool(found)

        if not admit(self.job, self.job.audience, finds):
            raise ToolError(access.not_found(access.shown(self.services, self.job.audience), self.job.audience, name))
        ids = self.services.people.ids_of(self.person)
        return [each for each in found if each.person in ids] or found

    def of_this_thread(self) -> list[Trigger]:
        """Those that have posted in it, and the watches that were asked for in it."""
        channel, ts = self.thread.channel, self.thread.thread_ts
        here = Message.channel == channel, (col(Message.ts) == ts) | (col(Message.thread_ts) == ts)
        with self.services.db.read() as session:
            posted = col(Trigger.name).in_(select(Message.trigger).where(*here)), col(Trigger.removed_at).is_(None)
            found = {each.id: each for each in (*session.exec(select(Trigger).where(*posted)), *self._asked(session))}
        return access.shown_among(self.job.audience, self.services, list(found.values()))

    def need_say_in(self, trigger: Trigger) -> None:
        if not access.may_pause(self.services, trigger, self.person):
            raise ToolError(f"Only {access.who_may_pause(trigger)} can do that to {entry_name(trigger)}.")

    def propose(self, *, kind: str, title: str, shown: str, proposal: Json, person: str | None) -> str:
        """Post a card, once however often the call is repeated. `person` may decide it; None means the approvers."""
        job, thread = self.job, self.thread
        subject = f"{kind}:{job.run.id}:{digest(proposal)}"
        with job.claim.transaction() as (session, run):
            if session.exec(select(Approval.id).where(Approval.subject == subject)).first() is None:
                cards.propose(
                    session,
                    job.now,
                    kind=kind,
                    title=title,
                    shown=shown,
                    proposal=proposal,
                    run=run,
                    subject=subject,
                    person=person,
                    **threads.place_of(thread),
                )
        where = "their DM" if job.audience.moved else "this thread"
        return f"Not changed yet: a card in {where} shows the change, and waits for approval."

    def _asked(self, session: Session) -> list[Trigger]:
        """The address of a message holds its own time, and that of its thread."""
        origin, channel, ts = col(Trigger.origin), self.thread.channel, self.thread.thread_ts
        began_it = origin.contains(f"/{channel}/p{ts.replace('.', '')}", autoescape=True)
        return watches.live(session, began_it | origin.contains(f"thread_ts={ts}&cid={channel}", autoescape=True))

    def _only_one_here(self) -> str:
        names = [each.name for each in self.of_this_thread()]
        if len(names) != 1:
            about = f"This thread is about several: {', '.join(names)}." if names else "This thread is about none."
            raise ToolError(f"Give `name`. {about} list_triggers says when each was made and last posted.")
        return names[0]

    def _for_approver(self, audience: Audience, name: str) -> list[Trigger]:
        """An approver may name any trigger of the file, as with /ambient pause, though its list is not theirs."""
        if not (audience.alone and self.services.people.is_approver(self.person)):
            return []
        with self.services.db.read() as session:
            of_files = select(Trigger).where(col(Trigger.file).is_not(None), col(Trigger.removed_at).is_(None))
            return access.named(session.exec(of_files.order_by(col(Trigger.id))).all(), name)
