"""The words with which people call a promise off, move it, or say that it is kept."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.listening.promised_time import names_a_time
from bot.listening.topics import Topic, topic_of_words
from bot.listening.words import CACHED, LINK, any_of, clauses, plain

# Anybody may say these.
_NOT_NEEDED = any_of(
    r"never mind|no need(?! to (?:rush|hurry|apologi[sz]e|thank|worry|stress))|don't (?:bother|worry about|send)",
    r"(?:no longer|not|isn't|aren't) (?:be )?(?:needed|necessary|required|relevant|happening|a priority)",
    r"(?:don't|doesn't|won't|no longer) (?:\w+ )?(?:need|want|require|have to)(?! to (?:rush|hurry))",
    r"(?<!don't )(?<!won't )(?<!not )forget|disregard|ignore|scratch(?<!from scratch)|strike that|take (?:that|it) back",
    r"cancel(?:l?ed|l?ing|s)?|call(?:ed|ing)? (?:\w+ )?off|(?:is|it's|that's|deal's) off|off the (?:table|hook)|moot",
    r"scrap(?:ped|ping)?|shelv(?:e|ed|ing)|abandon(?:ed|ing)?|descoped|deprioriti[sz](?:ed|ing)|killed|axed|obsolete",
    r"(?:can|let's|please|just|to|i'll|we'll) (?:drop|skip|park|leave)|dropp(?:ed|ing)|skipping|park(?:ed|ing)",
    r"on hold|on ice|hold(?:ing)? off|paus(?:e|ed|ing)|fell through|pull(?:ed|ing) (?:out|the plug)|back burner",
    r"change of plans?|plans? (?:has |have )?changed|changed (?:my|our|their) minds?|on second thoughts?",
    r"(?:take|takes|taking|took|taken) (?:\w+ ){0,2}over|hand(?:ed|ing) (?:\w+ ){0,2}(?:over|off|to)|reassign(?:ed|ing)?",
    r"off (?:my|your) (?:plate|hands|list)|(?:it|this|that|them) myself|decided (?:not to|against)",
    r"already (?:have|got|found|did|done|sent|handled|sorted|covered)",
)
_WILL_NOT = any_of(
    r"(?:won't|can't|couldn't|no longer)(?! (?:forget|wait|believe|be (?:late|long)|take long|let you|hurt|thank))"
    r"(?: (?:be able to|manage|deliver|happen|work|commit))?",
    r"(?:not|isn't|aren't) (?:going to(?: happen| work)?|able to|doing|sending|ready|feasible|possible|realistic)|unable",
    r"too (?:tight|soon|optimistic|ambitious)|no way|unlikely|(?:more|extra) time|(?:take|takes|taking) (?:\w+ ){0,2}longer",
    r"running (?:\w+ ){0,2}(?:late|behind)|behind (?:on|schedule)|(?:be|is|it's) late|blocked|(?:has|have) to wait",
    r"(?:out|off|home) sick|@ (?:will|is going to|is \w+ing|has it|owns|can (?:do|take|send))|after all",
)
_PUTS_OFF = any_of(
    r"postpon(?:e|ed|ing)|delay(?:ed|ing)?|slip(?:s|ped|ping)?|resched\w+|defer(?:red|ring)?|punt(?:ed|ing)?"
)
_MOVES = any_of(
    r"make (?:that|it)|instead|(?:push|mov|shift|bump|extend|chang)(?:e|es|s|ed|ing)?|more like(?:ly)?|rather|meant?",
    r"actually|correction|eta|new (?:date|deadline|plan)|deadline|now|realistic(?:ally)?|looking like|let's (?:say|do)",
    r"(?:it'll|it's going to|will|going to|should) (?:\w+ )?(?:be|come|land|have to be)|until|till|expect|aiming|sorry",
    r"(?:give me|need) (?:another|an?|\w+ more)|is (?:fine|ok|okay|good|better|enough)|works|can wait|no (?:rush|hurry)",
)
_STANDS = any_of(r"still|on track|as (?:planned|promised|agreed)|no change")
_AWAY = any_of(
    r"(?:i'm|we're|i'll be|we'll be) (?:\w+ )?(?:out|off|away|ooo|on (?:leave|vacation|holiday|pto))|see you"
)
_KEPT = re.compile(
    r"(?:@ |ok |okay |just |all |i |i've |i have |we |we've |it's |that's |this is |now |already |finally ){0,4}"
    r"(?:done|sent|shipped|merged|deployed|posted|shared|uploaded|attached|fixed|finished|submitted|published|emailed"
    r"|delivered|completed|here (?:it is|you go|they are|you are)|as promised(?=\W*$))\b(?! (?:by|for the day|with (?:my|the) ))"
)
_IS_KEPT = any_of(
    r"(?:is|are|has been|have been) (?:now |all )?(?:done|sent|merged|deployed|fixed|live|attached|up|ready)"
)
_NOT_YET = any_of(r"once|when|if|until|after|before|not|almost|nearly|half|partly|soon|will|\w+'ll|going to")
_OLD_TIME = re.compile(r"\b(?:instead of|rather than|from|not(?! until| till| before)) (?:by |on |this )?[\w:]+")
_NOT_BEFORE = re.compile(r"\b(?:until|till|before)\b.*")
_DENIED = any_of(
    r"(?:not|isn't|nothing|no) (?:\w+ )?(?:cancel\w*|delay\w*|slipp\w+|blocked|postponed|dropp\w+|on hold)"
)
_TO = re.compile(r"(?:^|(?<= ))(?=\d\d?(?::\d\d)?\b(?! ?[a-z]))")
_CUES = (_NOT_NEEDED, _WILL_NOT, _PUTS_OFF, _MOVES, _KEPT, _IS_KEPT)
MAX_CLAUSES = 24


@dataclass(frozen=True)
class Clause:
    """A part of a message that may change a promise."""

    words: str
    about: Topic  # without the words that tell of the change; empty when it says only "it"
    not_needed: bool
    will_not: bool  # it counts only from the promise's maker, as does `kept`
    puts_off: bool
    moves: bool  # it counts only where the message names a time
    kept: bool
    time: str  # the words that may name a new time

    @property
    def calls_off(self) -> bool:
        return self.not_needed or self.will_not or self.puts_off


@lru_cache(CACHED)
def changes_in(text: str) -> tuple[Clause, ...]:
    """Nothing, for most messages."""
    words = _DENIED.sub("still", plain(text))
    if words == LINK:
        return (Clause(words, frozenset(), False, False, False, False, kept=True, time=""),)
    parts = clauses(words)
    found = [_clause(each) for each in parts[: MAX_CLAUSES // 2] + parts[MAX_CLAUSES // 2 :][-MAX_CLAUSES // 2 :]]
    if not any(each.calls_off or each.kept or each.time for each in found):
        return ()
    return tuple(each for each in found if each.calls_off or each.kept or each.time or each.moves)


def _clause(words: str) -> Clause:
    asked = words.endswith("?")
    not_needed, will_not = bool(_NOT_NEEDED.search(words)), bool(_WILL_NOT.search(words))
    puts_off = bool(_PUTS_OFF.search(words))
    kept = bool(_KEPT.match(words) or _IS_KEPT.search(words)) and not asked and not _NOT_YET.search(words)
    time = _new_time(words, refused=not_needed or will_not) if not kept else ""
    moves = bool(_MOVES.search(words)) and not _STANDS.search(words)
    rest = words
    if not_needed or will_not or puts_off or kept or time:
        for cue in _CUES:
            rest = cue.sub(" ", rest)
    return Clause(words, topic_of_words(rest), not_needed, will_not, puts_off, moves, kept, time)


def _new_time(words: str, *, refused: bool) -> str:
    """The Thursday of "can't do Thursday" and "instead of Thursday" is the old time. "Not before Monday" is a new one."""
    if not names_a_time(words) and not names_a_time(words := _TO.sub("by ", words)):
        return ""
    if limit := _NOT_BEFORE.search(words):
        words = limit[0]
    elif refused or _AWAY.search(words):
        return ""
    words = _OLD_TIME.sub("", words)
    return words if names_a_time(words) else ""
