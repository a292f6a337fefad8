"""Taking heard messages through the free rules and the model's verdicts. It changes copies of rows, and stores none."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, or_, select

from bot.listening import judging
from bot.listening.settling import settled
from bot.listening.surroundings import surroundings
from bot.listening.suspects import Suspect, could_be_one, suspect
from bot.listening.talk import CONTEXT_BEFORE, OWN_WORDS_BEFORE, Talk
from bot.listening.verdict import Outcome, Verdict
from bot.people.directory import People
from bot.runs.record import Heard
from bot.store.catalog import digest
from bot.store.tables import Fate, HeardMessage, LooseEndKind, Sifted

MOST_TRIES = 3  # after so many paid requests with no verdict, the rules alone decide on a question
MOST_VERDICTS = 2  # after these, only new words of a promise's maker send a suspect back to the model

GONE = Verdict(Outcome.CANCELLED, "it was deleted")
NOT_KEPT = Verdict(Outcome.CANCELLED, "its message is no longer kept")
EDITED = Verdict(Outcome.NOT_ONE, "it is none since it was edited")
UNJUDGED = Verdict(Outcome.NOT_ONE, "a promise is chased only if a model has judged it")


@dataclass(frozen=True)
class Terms:
    """What a trigger listens for."""

    trigger_id: int
    kinds: Collection[LooseEndKind]
    after: timedelta
    has_model: bool


def falls_due(found: Suspect, after: timedelta) -> datetime:
    return found.due_at or found.message.written_at + after


class Sifter:
    def __init__(self, people: People, terms: Terms, now: datetime, count: Heard, rows: Iterable[Sifted] = ()) -> None:
        self._people, self._terms, self._now, self._count = people, terms, now, count
        self.rows = {(row.channel, row.ts): row for row in rows}  # those to be stored
        self.closed: list[tuple[Sifted, Verdict]] = []  # had been raised, and are settled or moved now
        self._talks: dict[str, Talk] = {}

    def own(self, row: Sifted) -> Sifted:
        """The one copy of it, which will be stored."""
        return self.rows.setdefault((row.channel, row.ts), row)

    def sift(self, message: HeardMessage, before: Sifted | None, since: datetime) -> None:
        """For a message that is new or edited. Nothing written before `since` is chased."""
        words = digest(message.text)
        if before and before.words == words:
            self.own(before).edited_at = message.edited_at
            return
        place = message.model_dump(include={"channel", "ts", "thread_ts", "written_at", "edited_at"})
        row = Sifted(trigger_id=self._terms.trigger_id, words=words, author=message.person, **place)
        self.rows[row.channel, row.ts] = row
        found = self._suspect(message) if before or message.written_at >= since else None
        if before and before.fate == Fate.RAISED:
            row.kind, row.fate, row.promised_for = before.kind, before.fate, found.due_at if found else None
            row.due_at = self._now
        elif found:
            row.kind, row.fate, row.promised_for = found.kind, Fate.PENDING, found.due_at
            row.due_at = falls_due(found, self._terms.after)
        elif before and before.kind:
            row.kind = before.kind
            self.settle(row, EDITED, Fate.RULE)

    def read(self, session: Session, rows: Sequence[Sifted]) -> None:
        """Load what has been said around them."""
        for channel in {row.channel for row in rows}:
            here = [row for row in rows if row.channel == channel]
            first = min(row.written_at for row in here)
            roots, authors = {row.thread_ts for row in here if row.thread_ts}, {row.author for row in here}
            near = or_(
                col(HeardMessage.written_at) >= first - CONTEXT_BEFORE,
                (col(HeardMessage.written_at) >= first - OWN_WORDS_BEFORE) & col(HeardMessage.person).in_(authors),
                col(HeardMessage.ts).in_(roots),
                col(HeardMessage.thread_ts).in_(roots),
            )
            self._talks[channel] = Talk(session.exec(select(HeardMessage).where(HeardMessage.channel == channel, near)))

    def bring_forward(self, row: Sifted) -> None:
        """For a promise that is not due yet. All else that was said of it counts when its time has come."""
        message = self._talks[row.channel].get(row.ts)
        found = message and self._suspect(message)
        verdict = found and settled(found, self._talks[row.channel])
        if verdict and verdict.due_at and row.due_at and verdict.due_at < row.due_at and not row.tries:
            row.promised_for = row.due_at = verdict.due_at

    def by_rules(self, row: Sifted, kept_since: datetime | None = None) -> Suspect | None:
        """The suspect, unless the rules settle it or put it off. Its surroundings have been `read`."""
        message = self._talks[row.channel].get(row.ts)
        if message is None and row.fate == Fate.RAISED:  # a deletion would have closed it
            row.due_at = None
            return None
        found = message and self._suspect(message)
        if not found:
            is_kept = kept_since is None or row.written_at >= kept_since
            verdict: Verdict | None = EDITED if message else GONE if is_kept else NOT_KEPT
        else:
            verdict = settled(found, self._talks[row.channel], alone=self._is_left_to_rules(row))
            if row.fate == Fate.RAISED and not verdict and found.due_at:
                verdict = Verdict(Outcome.MOVED, "an edit moved it", due_at=found.due_at)
        if verdict and self.settle(row, verdict, Fate.RULE):
            return None
        if found and row.fate == Fate.PENDING and not self._terms.has_model and self.needs_verdict(row, found):
            self.settle(row, UNJUDGED, Fate.RULE)
            return None
        return found or None

    def is_edited(self, row: Sifted, found: Suspect) -> bool:
        """Since it was sifted."""
        return row.words != digest(found.message.text)

    def needs_verdict(self, row: Sifted, found: Suspect) -> bool:
        """Whether it may not be raised as it stands: it is unjudged, or more has been said since."""
        if self._is_left_to_rules(row):
            return False
        if row.judged_on is None:
            return True
        (own, others), (own_now, others_now) = row.judged_on.split(), self.said(found).split()
        return own != own_now or (others != others_now and row.verdicts < MOST_VERDICTS)

    def said(self, found: Suspect) -> str:
        """Two digests of what the model is shown after it: the words of a promise's maker, and everybody's."""
        message, talk = found.message, self._talks[found.message.channel]
        shown = [each for each in surroundings(found, talk) if each.written_at > message.written_at]
        own = [each for each in shown if each.person == message.person and found.kind is LooseEndKind.PROMISE]
        return " ".join(digest([(each.ts, each.text) for each in messages]) for messages in (own, shown))

    def case(self, found: Suspect) -> judging.Case:
        return judging.case(found, self._talks[found.message.channel])

    def judged(self, row: Sifted, verdict: Verdict, said: str) -> None:
        """`said` is as it was when the model was asked."""
        row.tries = 0
        if not self.settle(row, verdict, Fate.MODEL):
            row.judged_on, row.verdicts = said, row.verdicts + 1
            row.due_at = None if row.fate == Fate.RAISED else row.due_at

    def settle(self, row: Sifted, verdict: Verdict, by: Fate) -> bool:
        """False if the verdict leaves it open, as a move to a time that has passed does."""
        later = verdict.due_at if verdict.due_at and verdict.due_at > self._now else None
        if verdict.status is None and later is None:
            return False
        if row.fate == Fate.RAISED:
            self.closed.append((row, verdict))
        if later:
            row.fate, row.promised_for, row.due_at, row.judged_on, row.verdicts = Fate.PENDING, later, later, None, 0
        elif row.fate == Fate.RAISED:
            row.due_at = None
        else:
            row.fate, row.why, row.due_at = by, verdict.why, None
        counts = self._count.by_model if by is Fate.MODEL else self._count.by_rules
        counts[verdict.why] = counts.get(verdict.why, 0) + 1
        return True

    def _is_left_to_rules(self, row: Sifted) -> bool:
        return row.kind == LooseEndKind.QUESTION and (not self._terms.has_model or row.tries >= MOST_TRIES)

    def _suspect(self, message: HeardMessage) -> Suspect | None:
        if message.to_bot or not could_be_one(message):
            return None
        found = suspect(message, self._people.zone(message.person))
        return found if found and found.kind in self._terms.kinds else None
