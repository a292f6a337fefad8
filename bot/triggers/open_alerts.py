"""The loose ends of one trigger's alerts, which its runs open and end in the transactions that post."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cached_property

from sqlmodel import Session, col, select

from bot.agent.ask import Finding
from bot.config.secrets import scrub, secrets_in
from bot.delivery import outbox
from bot.delivery.escalations import alerts_of
from bot.delivery.text import labels_only, literal, plain
from bot.loose_ends import alert_posts, alerts, escalation
from bot.runs.job import Job
from bot.sources import items
from bot.sources.tables import is_table
from bot.store.tables import AlertMessage, Approval, LooseEnd, LooseEndKind, Message, Trigger
from bot.triggers.cursors import News
from bot.triggers.posts import Posts
from bot.triggers.spec import TriggerType

MAX_WORDED = 50  # items of one post; the others go by their names, as wording each would hold up the alert
MAX_WORDS_CHARS = 2000
MAX_TITLE_CHARS = 200

Wording = Callable[[Finding], str]  # an item's alert as Markdown, with no model


class OpenAlerts:
    """A trigger with `once` has none: it would never see them end."""

    def __init__(self, job: Job, trigger: Trigger, spec: TriggerType, posts: Posts) -> None:
        self._job, self._trigger, self._spec, self._posts = job, trigger, spec, posts
        self._services = job.services

    def is_snoozed(self, key: str) -> bool:
        return self._posts.subject(key) in self._snoozed

    @cached_property
    def _snoozed(self) -> set[str]:
        snoozed = LooseEnd.trigger_id == self._trigger.id, col(LooseEnd.snoozed_until) > self._job.now
        with self._services.db.read() as session:
            return set(session.exec(select(LooseEnd.subject).where(*snoozed)))

    def standing(self, session: Session, keys: Collection[str], *, lock: bool = True) -> dict[str, LooseEnd]:
        """The alerts of these items that have not ended, by key."""
        if not keys:
            return {}
        where = LooseEnd.trigger_id == self._trigger.id, alerts.NOT_ENDED
        ends = alerts.lock(session, *where) if lock else session.exec(select(LooseEnd).where(*where)).all()
        by_subject = {end.subject: end for end in ends}
        return {key: by_subject[subject] for key in keys if (subject := self._posts.subject(key)) in by_subject}

    def open(
        self,
        session: Session,
        post: Message,
        news: Sequence[News],
        wording: Wording,
        *,
        repeats: Collection[str] = (),
        was: dict[str, str] | None = None,
    ) -> None:
        """One for each item that `post` tells of. An item among the `repeats` keeps the alert that it has.

        If it has none, it began under an earlier release, and so escalates nothing.
        """
        if self._spec.once or not news:
            return
        now, before = self._job.now, self.standing(session, [each.key for each in news])
        replaced = [before.pop(key) for key in list(before) if key not in repeats]
        alerts.withdraw(session, self._services, replaced, alerts.REPLACED)
        steps = escalation.freeze(self._spec.escalate, self._services.people, self._job.shared)
        ends = []
        for index, each in enumerate(news):
            end = before.get(each.key)
            if end is None:
                end = self._new(each, post, now, wording if index < MAX_WORDED else None)
                end.steps, end.was = [] if each.key in repeats else steps, (was or {}).get(each.key)
                alerts.plan(end, now)
            end.message_id = post.id
            ends.append(end)
        session.add_all(ends)
        session.flush()
        session.add_all(AlertMessage(loose_end_id=end.id, message_id=post.id) for end in ends)
        for message in [*self._root_above(session, post, ends), post, *self._cards_elsewhere(session, post, ends)]:
            if locked := outbox.lock(session, message.id):
                alert_posts.bring_up_to_date(session, self._services, locked)

    def last_post(self, session: Session, key: str, thread: int | None) -> Message | None:
        """The message that last told of an item's alert; or else, as under an earlier release, its `thread`."""
        posts = select(Message).join(LooseEnd, col(LooseEnd.message_id) == Message.id)
        latest = posts.where(LooseEnd.subject == self._posts.subject(key)).order_by(col(LooseEnd.id).desc())
        return session.exec(latest.limit(1)).first() or (session.get(Message, thread) if thread else None)

    def recover(self, session: Session, keys: Collection[str], *, announced: Collection[str]) -> None:
        """Those that are `announced` are told where the trigger posts, which needs no second message."""
        ends = self.standing(session, keys)
        posts = [session.get(Message, id) for id in {end.message_id for end in ends.values() if end.steps}]
        reached = all(post and post.status == "sent" for post in posts) and ends.keys() <= {*announced}
        said_in = {post.to for post in posts if post} if reached else set()
        alerts.recover(session, self._services, list(ends.values()), said_in=said_in)

    def withdraw(self, session: Session, keys: Collection[str], why: str) -> None:
        alerts.withdraw(session, self._services, list(self.standing(session, keys).values()), why)

    def withdraw_before(self, session: Session, time: datetime, why: str) -> None:
        older = LooseEnd.trigger_id == self._trigger.id, alerts.NOT_ENDED, LooseEnd.opened_at < time
        alerts.withdraw(session, self._services, alerts.lock(session, *older), why)

    def _new(self, news: News, post: Message, now: datetime, wording: Wording | None) -> LooseEnd:
        name = self._trigger.name
        if words := scrub(wording(news.finding), self._secrets) if wording else "":
            line = plain(labels_only(words[:MAX_WORDS_CHARS]))
        else:
            line = scrub(items.title(news.finding.item), self._secrets)
            words = literal(line)
        title = f"{name}: {_one_line(line)}"
        # A built-in source lists what the trigger's own readers may know, which says nothing of others.
        quotable = not is_table(news.finding.source, self._job.shared)
        return LooseEnd(
            kind=LooseEndKind.ALERT,
            subject=self._posts.subject(news.key),
            title=_cut(title, MAX_TITLE_CHARS),
            words=_cut(words, MAX_WORDS_CHARS) if quotable and self._spec.escalate else "",
            trigger_id=self._trigger.id,
            trigger=name,
            private_to=post.private_to,
            opened_at=now,
            raised_at=now,
        )

    @cached_property
    def _secrets(self) -> set[str]:
        secrets = {*self._job.shared.secrets, *secrets_in(self._trigger.spec, self._services.settings.environ)}
        return secrets | {literal(secret) for secret in secrets}

    def _root_above(self, session: Session, post: Message, ends: Sequence[LooseEnd]) -> list[Message]:
        """The channel shows only a thread's first post, so that stands for an item which reopens under it.

        A card does not, as it was decided or withdrawn for the earlier crossing.
        """
        root = session.get(Message, post.parent_id) if post.parent_id else None
        if root is None or root.approval_id or root.status in ("folded", "withdrawn"):
            return []
        subjects = {end.subject for end in alerts_of(session, root.id)}
        reopened = [end for end in ends if end.subject in subjects]
        for end in reopened:
            session.merge(AlertMessage(loose_end_id=end.id, message_id=root.id))
        return [root] if reopened else []

    def _cards_elsewhere(self, session: Session, post: Message, ends: Sequence[LooseEnd]) -> list[Message]:
        """In the copy of somebody who is no approver, the card is the owner's, and apart from the post."""
        if not self._spec.propose or post.approval_id:
            return []
        cards = []
        for end in ends:
            waiting = select(Message).join(Approval, col(Approval.message_id) == Message.id)
            for card in session.exec(
                waiting.where(Approval.subject == end.subject, Approval.status == "pending")
            ).all():
                session.merge(AlertMessage(loose_end_id=end.id, message_id=card.id))
                cards.append(card)
        return cards


def by_post(posts: Sequence[Message], news: list[News]) -> list[tuple[Message, list[News]]]:
    """What `tell` posted is one message for all the news, or a card for each piece."""
    return [(post, news if len(posts) == 1 else [news[index]]) for index, post in enumerate(posts)]


def _one_line(text: str) -> str:
    """Without the red mark, as a title is also shown after the recovery."""
    lines = (" ".join(line.split()) for line in text.removeprefix("🔴").splitlines())
    return " · ".join(filter(None, lines))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
