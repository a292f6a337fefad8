"""What has become of a promise, by what has been said of it since. In doubt, it is not chased."""

from datetime import datetime

from bot.listening.changes import Clause, Sign
from bot.listening.promised_time import MAX_AHEAD, delay_in, due_time
from bot.listening.promises import promises_in
from bot.listening.remarks import MAX_READ, Remark, Remarks, promised
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import Talk, root_of
from bot.listening.topics import topic
from bot.listening.verdict import Outcome, Verdict
from bot.listening.words import LINK, any_of, plain

_EXTRA = any_of(r"also|as well|too(?=\W*$)|^(?:and|then)")
_IT = any_of(r"it|them|this(?! week| morning| afternoon| evening)")


class Plan:
    def __init__(self, promise: Suspect, talk: Talk) -> None:
        self._promise, self._talk, self._remarks = promise, talk, Remarks(promise, talk)
        self._message, self._maker = promise.message, promise.message.person

    def verdict(self) -> Verdict | None:
        """A later promise takes its place, and is a suspect itself. Any other new time becomes its own."""
        moved, due_at = None, self._promise.due_at or self._message.written_at
        for remark in self._remarks:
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
        is_for_today = Sign.NOT_NEEDED not in clause.signs and self._remarks.day_refused(
            clause, at
        ) == self._remarks.day(at)
        return not is_for_today or self._remarks.day(due_at) == self._remarks.day(at) or due_at < at

    def _is_it(self, clause: Clause) -> bool:
        return not clause.about or bool(clause.about & self._remarks.about)

    def _replaces(self, remark: Remark) -> bool:
        """Whether a new promise is this one again, as "I'll send it Monday" is, and "I'll book the room" is not."""
        for each in remark.clauses:
            if each.signs & Sign.CALLS_OFF or (each.signs & Sign.CORRECTS and self._is_it(each)):
                return True
        later = remark.message
        new, words = promised(later), " ".join(promises_in(later.text))
        if _EXTRA.search(plain(later.text)):
            return False
        if new <= self._remarks.about or (self._remarks.own and self._remarks.own <= new):
            return True
        besides = topic(later.text) - new  # an excuse, or "update on the contract:"
        if root_of(later) == root_of(self._message):
            return bool(besides or _IT.search(words))
        return bool(besides & self._remarks.things)

    def _new_time(
        self, said: list[Clause], at: datetime, due_at: datetime, *, off: bool, by_maker: bool
    ) -> datetime | None:
        """The last that is named. Only its maker's plain correction brings a promise forward."""
        # In "not today, make it Thursday", said on a Thursday, that is a week off.
        day = None if off and self._remarks.day(due_at) == self._remarks.day(at) else self._remarks.day(due_at)
        may_move = by_maker or off or any(Sign.MOVES in each.signs for each in said)
        for clause in reversed(said if may_move else []):
            if delay := delay_in(clause.time):
                return max(due_at, at) + delay if delay <= MAX_AHEAD else None
            new = due_time(clause.time, at, self._promise.zone, day)
            if new and (
                new >= due_at or (by_maker and Sign.CORRECTS in clause.signs and clause.about <= self._remarks.about)
            ):
                return new
        return None
