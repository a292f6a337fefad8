"""Which later words are about a promise, whether they name it or say only "it"."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from bot.listening.changes import Clause, Sign, changes_in
from bot.listening.promised_time import due_time
from bot.listening.promises import promises_in
from bot.listening.questions import asks
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import CONTEXT_BEFORE, OWN_WORDS_BEFORE, Talk, in_order, is_reply, root_of
from bot.listening.topics import Topic, things, topic, topic_of_words
from bot.listening.words import afterthought, mentioned
from bot.store.tables import HeardMessage

MAX_READ = 300  # of one person's later messages, counting only those that speak of a change or a time
NEXT = 2  # so many messages after it in the channel may answer it without saying so


@dataclass(frozen=True)
class Remark:
    """A later message, with those of its clauses that are about the promise."""

    message: HeardMessage
    clauses: tuple[Clause, ...]


class Remarks:
    """Those on one promise, oldest first."""

    def __init__(self, promise: Suspect, talk: Talk) -> None:
        self._promise, self._talk = promise, talk
        self._message = message = promise.message
        self._maker = message.person
        self.own = promised(message)
        leading = talk.leading_to(message)
        if self.own:  # it stands by itself, and what came before may be about anything
            leading = [each for each in leading if asks(each.text) or topic(each.text) & self.own]
        is_anew = not self.own and not any(asks(each.text) for each in leading)  # "I'll send it Monday instead"
        earlier = talk.by(self._maker).saying(promises_in).before(message, 1, OWN_WORDS_BEFORE) if is_anew else []
        self.about: Topic = (self.own or topic(message.text)).union(*(topic(each.text) for each in leading + earlier))
        self.things = things(self.about)
        listeners = [*leading, *(talk.leading_to(message) if is_reply(message) else [])]
        self.promised_to = {*mentioned(message.text), *(each.person for each in listeners)} - {self._maker, None}
        self._next = {each.ts for each in talk.outside.after(message, NEXT)} if not is_reply(message) else set()

    def candidates(self) -> list[HeardMessage]:
        """The later messages that speak of some change or time: of those who are party to it, or that name it."""
        talk, message = self._talk, self._message
        strands = [talk.thread(message), talk.naming(self._maker), *map(talk.by, (self._maker, *self.promised_to))]
        found = [each for strand in strands for each in strand.saying(changes_in).after(message, MAX_READ)]
        found += [
            each
            for each in talk.outside.saying(_releases).after(message, MAX_READ)
            if not self.things.isdisjoint(topic(each.text))
        ]
        return in_order([*found, *filter(None, map(talk.get, self._next))])

    def __iter__(self) -> Iterator[Remark]:
        if added := changes_in(afterthought(self._message.text)):
            yield Remark(self._message, added)
        for each in self.candidates():
            if changes_in(each.text) and (said := self._about_it(each)):
                yield Remark(each, said)

    def _about_it(self, later: HeardMessage) -> tuple[Clause, ...]:
        said = changes_in(later.text)
        unnamed = tuple(each for each in said if things(each.about) <= self.about)
        if any(each.about & self.things for each in said):
            return tuple(each for each in said if each.about & self.things or each in unnamed)
        if root_of(later) == root_of(self._message):
            return () if self._is_of_another(later) else said
        if topic(later.text) & self.things:
            anew = promises_in(later.text)
            return tuple(each for each in said if anew or each in unnamed or each.signs & Sign.CALLS_OFF)
        if is_reply(later) or not any(each.time or each.signs & ~(Sign.DOUBTS | Sign.MOVES) for each in unnamed):
            return ()
        if self.day(self._promise.due_at) in self._days_refused(later):
            return unnamed
        is_refused = any(each.signs & Sign.REFUSES for each in unnamed)
        if not is_refused and said[0] not in unnamed and (said[0].signs & Sign.CALLS_OFF or said[0].time):
            return ()  # it begins with another matter, as in "standup is cancelled, let's do Friday"
        return unnamed if self._means_it(later) and not self._is_of_another(later) else ()

    def _is_of_another(self, later: HeardMessage) -> bool:
        """Its maker has promised several things, and this names one of the others, or its day."""
        about, days = topic(later.text), self._days_refused(later)
        if about & self.things or self.day(self._promise.due_at) in days:
            return False
        made = self._talk.by(self._maker).saying(promises_in).before(later, 5)
        others = (suspect(each, self._promise.zone) for each in made if each.ts != self._message.ts)
        return any(
            (self.own and about & things(promised(each.message))) or self.day(each.due_at) in days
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

    def day(self, time: datetime | None) -> date | None:
        return time.astimezone(self._promise.zone).date() if time else None

    def day_refused(self, clause: Clause, at: datetime) -> date | None:
        """That which will not do, as in "can't make Thursday"."""
        if clause.time or not clause.signs & Sign.REFUSES:
            return None
        return self.day(due_time(clause.words, at, self._promise.zone, self.day(self._promise.due_at)))

    def _days_refused(self, later: HeardMessage) -> set[date]:
        days = (self.day_refused(each, later.written_at) for each in changes_in(later.text) if not each.about)
        return set(filter(None, days))


def _releases(text: str) -> bool:
    return any(each.signs & Sign.RELEASES for each in changes_in(text))


def promised(message: HeardMessage) -> Topic:
    return topic_of_words(" ".join(promises_in(message.text)))
