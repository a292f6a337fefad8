"""What has become of a promise, by the later words of its maker and of those it was made to. In doubt, it is silent."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from bot.listening.changes import Clause, Sign, changes_in
from bot.listening.promised_time import MAX_AHEAD, delay_in, due_time
from bot.listening.promises import promises_in
from bot.listening.questions import asks
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import CONTEXT_BEFORE, OWN_WORDS_BEFORE, Talk, in_order, is_reply, root_of
from bot.listening.topics import Topic, things, topic, topic_of_words
from bot.listening.verdict import Outcome, Verdict
from bot.listening.words import LINK, afterthought, any_of, mentioned, plain
from bot.store.tables import HeardMessage

MAX_READ = 300  # of one person's later messages, counting only those that speak of a change or a time
NEXT = 2  # so many messages after it in the channel may answer it without saying so

_EXTRA = any_of(r"also|as well|too(?=\W*$)|^(?:and|then)")
_IT = any_of(r"it|them|this(?! week| morning| afternoon| evening)")


@dataclass(frozen=True)
class Remark:
    """A later message, with those of its clauses that are about the promise."""

    message: HeardMessage
    clauses: tuple[Clause, ...]


class Plan:
    """A promise among the messages of its channel."""

    def __init__(self, promise: Suspect, talk: Talk) -> None:
        self._promise, self._talk = promise, talk
        self._message = message = promise.message
        self._maker = message.person
        self._own = _promised(message)
        leading = talk.leading_to(message)
        if self._own:  # it stands by itself, and what came before may be about anything
            leading = [each for each in leading if asks(each.text) or topic(each.text) & self._own]
        earlier = [] if self._own else talk.by(self._maker).saying(promises_in).before(message, 1, OWN_WORDS_BEFORE)
        self.about: Topic = (self._own or topic(message.text)).union(*(topic(each.text) for each in leading + earlier))
        self._things = things(self.about)
        listeners = [*leading, *(talk.leading_to(message) if is_reply(message) else [])]
        self.promised_to = {*mentioned(message.text), *(each.person for each in listeners)} - {self._maker, None}
        self._next = {each.ts for each in talk.outside.after(message, NEXT)} if not is_reply(message) else set()

    def verdict(self) -> Verdict | None:
        """A later promise takes its place, and is a suspect itself. Any other new time becomes its own."""
        moved, due_at = None, self._promise.due_at or self._message.written_at
        for remark in self.remarks():
            if found := self._read(remark, due_at):
                if found.due_at is None:
                    return found
                moved, due_at = found, found.due_at
        return self._delivered() or moved

    def _delivered(self) -> Verdict | None:
        for each in self._talk.thread(self._message).after(self._message, MAX_READ):
            if each.person == self._maker and (plain(each.text) == LINK or (each.has_files and not plain(each.text))):
                return Verdict(
                    Outcome.ANSWERED, "its maker put a file or a link in its thread", each.person, each.written_at
                )
        return None

    def candidates(self) -> list[HeardMessage]:
        """The later messages that speak of some change or time: of those who are party to it, or that name it."""
        talk, message = self._talk, self._message
        strands = [talk.thread(message), talk.naming(self._maker), *map(talk.by, (self._maker, *self.promised_to))]
        found = [each for strand in strands for each in strand.saying(changes_in).after(message, MAX_READ)]
        found += [
            each
            for each in talk.outside.saying(_releases).after(message, MAX_READ)
            if not self._things.isdisjoint(topic(each.text))
        ]
        return in_order([*found, *filter(None, map(talk.get, self._next))])

    def remarks(self) -> Iterator[Remark]:
        if added := changes_in(afterthought(self._message.text)):
            yield Remark(self._message, added)
        for each in self.candidates():
            if changes_in(each.text) and (said := self._about_it(each)):
                yield Remark(each, said)

    def _about_it(self, later: HeardMessage) -> tuple[Clause, ...]:
        said = changes_in(later.text)
        unnamed = tuple(each for each in said if things(each.about) <= self.about)
        if any(each.about & self._things for each in said):
            return tuple(each for each in said if each.about & self._things or each in unnamed)
        if root_of(later) == root_of(self._message):
            return () if self._is_of_another(later) else said
        if topic(later.text) & self._things:
            anew = promises_in(later.text)
            return tuple(each for each in said if anew or each in unnamed or each.signs & Sign.CALLS_OFF)
        if is_reply(later) or not any(each.time or each.signs & ~(Sign.DOUBTS | Sign.MOVES) for each in unnamed):
            return ()
        if self._day(self._promise.due_at) in self._days_refused(later):
            return unnamed
        is_refused = any(each.signs & Sign.REFUSES for each in unnamed)
        if not is_refused and said[0] not in unnamed and (said[0].signs & Sign.CALLS_OFF or said[0].time):
            return ()  # it begins with another matter, as in "standup is cancelled, let's do Friday"
        return unnamed if self._means_it(later) and not self._is_of_another(later) else ()

    def _is_of_another(self, later: HeardMessage) -> bool:
        """Its maker has promised several things, and this names one of the others, or its day."""
        about, days = topic(later.text), self._days_refused(later)
        if about & self._things or self._day(self._promise.due_at) in days:
            return False
        made = self._talk.by(self._maker).saying(promises_in).before(later, 5)
        others = (suspect(each, self._promise.zone) for each in made if each.ts != self._message.ts)
        return any(
            (self._own and about & things(_promised(each.message))) or self._day(each.due_at) in days
            for each in others
            if each and (not is_reply(later) or root_of(each.message) == root_of(later))
        )

    def _means_it(self, later: HeardMessage) -> bool:
        """Whether "it" and "that" are this promise, outside its thread."""
        talk = self._talk
        if [each.ts for each in talk.by(self._maker).saying(promises_in).before(later, 1)] != [self._message.ts]:
            return False
        if later.person != self._maker:
            is_party = later.person in self.promised_to or later.ts in self._next
            return self._maker in mentioned(later.text) or (is_party and self._is_next_word(later))
        asked = [*talk.leading_to(later), *talk.by(self._maker).before(later, 1, CONTEXT_BEFORE)]
        return not any(self._is_other_question(each) for each in asked)

    def _is_next_word(self, later: HeardMessage) -> bool:
        """Its writer has spoken of nothing else since the promise."""
        between = self._talk.by(later.person).after(self._message, 5)
        said = [topic(each.text) for each in between if each.written_at < later.written_at]
        return all(not each or each & self.about for each in said)

    def _is_other_question(self, message: HeardMessage) -> bool:
        if message.written_at <= self._message.written_at or not asks(message.text):
            return False
        return bool(topic(message.text)) and not topic(message.text) & self.about

    def _day(self, time: datetime | None) -> date | None:
        return time.astimezone(self._promise.zone).date() if time else None

    def _day_refused(self, clause: Clause, at: datetime) -> date | None:
        """That which will not do, as in "can't make Thursday"."""
        if clause.time or not clause.signs & Sign.REFUSES:
            return None
        return self._day(due_time(clause.words, at, self._promise.zone, self._day(self._promise.due_at)))

    def _days_refused(self, later: HeardMessage) -> set[date]:
        days = (self._day_refused(each, later.written_at) for each in changes_in(later.text) if not each.about)
        return set(filter(None, days))

    def _read(self, remark: Remark, due_at: datetime) -> Verdict | None:
        later = remark.message
        is_edit, by_maker = later.ts == self._message.ts, later.person == self._maker
        at = (later.edited_at if is_edit else None) or later.written_at
        who = "its maker" if by_maker else "somebody"

        def verdict(outcome: Outcome, why: str, due_at: datetime | None = None) -> Verdict:
            return Verdict(outcome, why, later.person, at, due_at)

        if by_maker and not is_edit and (again := suspect(later, self._promise.zone)) and again.due_at:
            return verdict(Outcome.CANCELLED, "a later promise takes its place") if self._replaces(remark) else None
        said = [each for each in remark.clauses if self._counts(each, at, due_at, by_maker=by_maker)]
        off = any(each.signs & (Sign.CALLS_OFF if by_maker else Sign.RELEASES) for each in said)
        if off and not by_maker and promises_in(later.text):
            return verdict(Outcome.CANCELLED, "somebody else took it over")
        if new := self._new_time(said, at, due_at, off=off, by_maker=by_maker):
            return verdict(Outcome.MOVED, f"{who} named another time", new) if new != due_at else None
        if by_maker and any(Sign.KEPT in each.signs and self._is_it(each) for each in said):
            return verdict(Outcome.ANSWERED, "its maker says that it is done")
        return verdict(Outcome.CANCELLED, f"{who} called it off") if off else None

    def _counts(self, clause: Clause, at: datetime, due_at: datetime, *, by_maker: bool) -> bool:
        """Not "is it cancelled?", nor a "can't get to it today" when it is for Thursday."""
        if not by_maker and clause.words.endswith("?"):
            return Sign.MOVES in clause.signs and bool(clause.time)
        is_for_today = Sign.NOT_NEEDED not in clause.signs and self._day_refused(clause, at) == self._day(at)
        return not is_for_today or self._day(due_at) == self._day(at) or due_at < at

    def _is_it(self, clause: Clause) -> bool:
        return not clause.about or bool(clause.about & self.about)

    def _replaces(self, remark: Remark) -> bool:
        """Whether a new promise is this one again, as "I'll send it Monday" is, and "I'll book the room" is not."""
        for each in remark.clauses:
            if each.signs & Sign.CALLS_OFF or (each.signs & Sign.CORRECTS and self._is_it(each)):
                return True
        later = remark.message
        new, words = _promised(later), " ".join(promises_in(later.text))
        if _EXTRA.search(plain(later.text)):
            return False
        if new <= self.about or (self._own and self._own <= new):
            return True
        besides = topic(later.text) - new  # an excuse, or "update on the contract:"
        if root_of(later) == root_of(self._message):
            return bool(besides or _IT.search(words))
        return bool(besides & self._things)

    def _new_time(
        self, said: list[Clause], at: datetime, due_at: datetime, *, off: bool, by_maker: bool
    ) -> datetime | None:
        """The last that is named. Only its maker's plain correction brings a promise forward."""
        # In "not today, make it Thursday", said on a Thursday, that is a week off.
        day = None if off and self._day(due_at) == self._day(at) else self._day(due_at)
        may_move = by_maker or off or any(Sign.MOVES in each.signs for each in said)
        for clause in reversed(said if may_move else []):
            if delay := delay_in(clause.time):
                return max(due_at, at) + delay if delay <= MAX_AHEAD else None
            new = due_time(clause.time, at, self._promise.zone, day)
            if new and (new >= due_at or (by_maker and Sign.CORRECTS in clause.signs and clause.about <= self.about)):
                return new
        return None


def _releases(text: str) -> bool:
    return any(each.signs & Sign.RELEASES for each in changes_in(text))


def _promised(message: HeardMessage) -> Topic:
    return topic_of_words(" ".join(promises_in(message.text)))
