"""What has become of a promise, by the later words of its maker and of those it was made to. In doubt, it is silent."""

from dataclasses import dataclass
from datetime import datetime

from bot.listening.changes import Clause, changes_in
from bot.listening.promised_time import due_time
from bot.listening.promises import promises_in
from bot.listening.questions import asks
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import CONTEXT_BEFORE, Talk, in_order, is_reply, root_of
from bot.listening.topics import Topic, topic, topic_of_words
from bot.listening.verdict import Outcome, Verdict
from bot.listening.words import afterthought, mentioned
from bot.store.tables import HeardMessage

MAX_READ = 300  # of one person's later messages, counting only those that speak of a change or a time
NEXT = 2  # so many messages after it in the channel may answer it without saying so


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
        if self._own and not is_reply(message):  # it stands by itself, and the message before may be about anything
            leading = [each for each in leading if asks(each.text) or topic(each.text) & self._own]
        earlier = [] if self._own else talk.by(self._maker).saying(promises_in).before(message, 1, 7 * CONTEXT_BEFORE)
        self.about: Topic = (self._own or topic(message.text)).union(*(topic(each.text) for each in leading + earlier))
        self.promised_to = {*mentioned(message.text), *(each.person for each in leading)} - {self._maker, None}
        self._next = {each.ts for each in talk.outside.after(message, NEXT)} if not is_reply(message) else set()

    def verdict(self) -> Verdict | None:
        """A later promise takes its place, and is a suspect itself. Any other new time becomes its own."""
        moved: Verdict | None = None
        for remark in self.remarks():
            found = self._read(remark, moved.due_at if moved else self._promise.due_at)
            if found and found.outcome is not Outcome.MOVED:
                return found
            moved = found or moved
        return moved

    def candidates(self) -> list[HeardMessage]:
        """The later messages that speak of some change or time, by those who could change it."""
        talk = self._talk
        strands = [
            talk.thread(self._message),
            talk.naming(self._maker),
            *map(talk.by, (self._maker, *self.promised_to)),
        ]
        found = [each for strand in strands for each in strand.saying(changes_in).after(self._message, MAX_READ)]
        return in_order([*found, *filter(None, map(talk.get, self._next))])

    def remarks(self) -> list[Remark]:
        found = [Remark(self._message, changes_in(afterthought(self._message.text)))]
        found += [Remark(each, self._about_it(each)) for each in self.candidates()]
        return [each for each in found if each.clauses]

    def _about_it(self, later: HeardMessage) -> tuple[Clause, ...]:
        said = changes_in(later.text)
        if root_of(later) == root_of(self._message):
            return () if self._is_of_another(later) else said
        if any(each.about & self.about for each in said):
            return tuple(each for each in said if each.about & self.about or not each.about)
        unnamed = tuple(each for each in said if not each.about)
        if is_reply(later) or not unnamed:
            return ()
        if any(each.about and (each.calls_off or each.time) for each in said[:1]) and not self._names_its_day(later):
            return ()  # it begins with another matter, as in "standup is cancelled, let's do Friday"
        return unnamed if topic(later.text) & self.about or self._means_it(later) else ()

    def _is_of_another(self, later: HeardMessage) -> bool:
        """Its maker has promised several things in this thread, and this names one of the others."""
        others = self._talk.thread(later).saying(promises_in).before(later, 5)
        theirs = [_promised(each) for each in others if each.person == self._maker and each.ts != self._message.ts]
        named = topic(later.text)
        return bool(self._own) and not named & self._own and any(named & each for each in theirs)

    def _means_it(self, later: HeardMessage) -> bool:
        """Whether "it" and "that" are this promise, outside its thread."""
        talk = self._talk
        if self._names_its_day(later):
            return True
        if [each.ts for each in talk.by(self._maker).saying(promises_in).before(later, 1)] != [self._message.ts]:
            return False
        if later.person != self._maker:
            return later.ts in self._next or self._maker in mentioned(later.text) or self._is_next_word(later)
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

    def _names_its_day(self, later: HeardMessage) -> bool:
        """As the day that will not do."""
        zone, due_at = self._promise.zone, self._promise.due_at
        day = due_at.astimezone(zone).date() if due_at else None
        refused = (each.words for each in changes_in(later.text) if each.calls_off and not each.about)
        times = (due_time(words, later.written_at, zone, day) for words in refused)
        return any(each and each.astimezone(zone).date() == day for each in times)

    def _read(self, remark: Remark, due_at: datetime | None) -> Verdict | None:
        later, said = remark.message, remark.clauses
        is_edit, by_maker = later.ts == self._message.ts, later.person == self._maker
        at = (later.edited_at if is_edit else None) or later.written_at
        who = "its maker" if by_maker else "somebody"

        def verdict(outcome: Outcome, why: str, due_at: datetime | None = None) -> Verdict:
            return Verdict(outcome, why, later.person, at, due_at)

        if not by_maker:
            said = tuple(each for each in said if not each.words.endswith("?") or each.moves and each.time)
        off = any(each.calls_off if by_maker else each.not_needed or each.puts_off for each in said)
        if by_maker and not is_edit and suspect(later, self._promise.zone) and promises_in(later.text):
            return verdict(Outcome.CANCELLED, "a later promise takes its place") if self._replaces(remark) else None
        if new := self._new_time(said, at, due_at, off=off, by_maker=by_maker):
            return verdict(Outcome.MOVED, f"{who} named another time", new) if new != due_at else None
        if by_maker and any(each.kept for each in said):
            return verdict(Outcome.ANSWERED, "its maker says that it is done")
        return verdict(Outcome.CANCELLED, f"{who} called it off") if off else None

    def _replaces(self, remark: Remark) -> bool:
        """ "I'll also book the room" is another promise. "I'll send it Monday" is this one again."""
        new = _promised(remark.message)
        if any(each.calls_off or (each.moves and not each.about - self.about) for each in remark.clauses):
            return True
        if " also " in " ".join(promises_in(remark.message.text)):
            return False
        return new <= self.about or bool(self._own and self._own <= new)

    def _new_time(
        self, said: tuple[Clause, ...], at: datetime, due_at: datetime | None, *, off: bool, by_maker: bool
    ) -> datetime | None:
        """The last that is named. It takes plain words of its maker's to bring a promise forward."""
        zone = self._promise.zone
        day = due_at.astimezone(zone).date() if due_at else None
        moves = off or any(each.moves for each in said)
        for clause in reversed(said):
            new = due_time(clause.time, at, zone, day) if clause.time else None
            if not new or not due_at:
                continue
            if new >= due_at and (moves or (by_maker and not clause.about - self.about)):
                return new
            if by_maker and clause.moves and not clause.about - self.about:
                return new
        return None


def _promised(message: HeardMessage) -> Topic:
    return topic_of_words(" ".join(promises_in(message.text)))
