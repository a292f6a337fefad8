"""The words with which people call a promise off, move it, or say that it is kept."""

import re
from dataclasses import dataclass
from enum import Flag, auto
from functools import lru_cache

from bot.listening.promised_time import delay_in, may_name_a_time, names_a_time
from bot.listening.promises import DEEDS
from bot.listening.topics import Topic, topic_of_words
from bot.listening.words import CACHED, any_of, clauses, plain

MAX_CLAUSES = 24

_NOT_NEEDED = any_of(
    r"never mind|no need(?! to (?:rush|hurry|apologi[sz]e|thank|worry|stress))|don't (?:bother|worry about|send)",
    r"(?:no longer|not|isn't|aren't) (?:be )?(?:needed|necessary|required|relevant|happening|a priority|going ahead)",
    r"(?:don't|doesn't|won't|no longer) (?:\w+ )?(?:need|want|require|have to)(?! to (?:rush|hurry))",
    r"(?<!n't )(?<!not )(?:forget|disregard|ignore|strike)(?=\W*$| (?:that|this|it|my|me|what|about|the above)\b)",
    r"(?<!from )scratch|take (?:that|it) back|retract(?:ed|ing)?|withdraw(?:n|ing)?|stand down|no point|no[ -]go",
    r"cancel(?:l?ed|l?ing|s)?|call(?:ed|ing)? (?:\w+ )?off|(?:is|it's|that's) (?:off|dead)|off the (?:table|hook)",
    r"scrap(?:ped|ping)?|shelv(?:e|ed|ing)|abandon(?:ed|ing)?|descoped|deprioriti[sz](?:ed|ing)|killed|axed|obsolete",
    r"(?:can|let's|please|just|to|i'll|we'll) (?:drop|skip|park|leave)|^(?:drop|skip|park|leave|hold(?:ing)?)",
    r"dropp(?:ed|ing)|skipping|park(?:ed|ing)|moot|nothing to (?:send|do|share|deliver)|instead of (?:me|you)",
    r"on hold|on ice|hold(?:ing)? off|paus(?:e|ed|ing)|fell through|pull(?:ed|ing) (?:out|the plug)|back burner",
    r"change of plans?|plans? (?:has |have )?changed|changed (?:my|our|their) minds?|on second thoughts?",
    r"(?:take|takes|taking|took|taken)(?= (?:it |this |that |them |the (?:\w+ ){1,2})?over\b)",
    r"hand(?:ed|ing)|reassign(?:ed|ing)?|taken care of",
    r"off (?:my|your) (?:plate|hands|list)|myself|decided (?:not to|against)|(?:good|fine|do|manage) without",
    r"already (?:have|got|found|did|done|sent|handled|sorted|covered)|(?:please|actually) don't(?=\W*$)",
)
_PUTS_OFF = any_of(
    r"postpon(?:e|ed|ing)|(?<!the )delay(?:ed|ing)?|slip(?:s|ped|ping)?|resched\w+|defer(?:red|ring)?|tbd",
    r"punt(?:ed|ing)?|put(?:ting)? (?:\w+ )?off|push(?:ed|ing)?(?= (?:\w+ ){0,3}back\b)",
    r"^(?:actually )?make that(?= .{0,20}(?:\d|day|week|month))",
    r"(?:push|mov|shift|bump)(?:ed|ing)(?= (?:it|this|that) (?:out|to)\b)",
)
_WILL_NOT = any_of(
    r"(?:won't|no longer)(?! (?:forget|be (?:late|long)|take long|let you|hurt))(?: (?:be able to|happen|work))?",
    r"(?:can't|couldn't)(?: manage| commit| promise| meet|(?=\W*$))",
    rf"(?:can't|couldn't)(?= (?:{DEEDS}|tomorrow|\w+day|this|anymore)\b)",
    r"(?:not|isn't|aren't) (?:going to(?: happen| work)?|able to|doing|sending|feasible|possible|realistic)|unable",
    r"too (?:tight|soon|optimistic|ambitious)|(?:more|extra) time|(?:takes?|taking|needs?) (?:\w+ ){0,2}longer",
    r"(?:has|have) to wait|(?:going to|will|i'll) miss|(?:will|is going to)(?= .{1,60} instead)",
    r"\w{3,6}day(?:'s| is) out",
    r"@ (?:will(?! (?:you|we|i|it|that|this)\b)|is going to|is \w+ing|has it|owns|can (?:do|take|send))",
)
_DOUBTS = any_of(
    r"running (?:\w+ ){0,2}(?:late|behind)|behind (?:on|schedule)|(?:be|is|it's) late|blocked|(?:out|off|home) sick",
    r"(?:don't|doesn't) (?:think|look like)|doubt|no way|unlikely|after all|wrong channel|jk|just kidding|not me",
    r"(?:offered|volunteered|agreed) to|(?:is|are) (?:doing|handling|covering|on) (?:it|this|that)",
)
_TAKES_OVER = any_of(
    r"i(?:'ll| can) (?:take|do|handle|send|cover) (?:it|this|that|them)(?: one| from here| instead| for you)?(?=\W*$)",
    r"i've got (?:this|it) (?:one|covered)|leave (?:it|this|that) (?:to|with) me",
)
_CORRECTS = any_of(r"make (?:that|it)|instead|mov(?:e|es|ed|ing)|meant?|correction|new (?:date|deadline|eta)")
_MOVES = any_of(
    _CORRECTS.pattern,
    r"(?:push|shift|bump|extend|chang)(?:e|es|s|ed|ing)?|more like(?:ly)?|rather|actually|eta|deadline|now|sorry",
    r"realistic(?:ally)?|looking like|let's (?:say|do)|until|till|expect|aiming|coming|earliest|late|another|more",
    r"(?:it'll|it's going to|will|going to|should) (?:\w+ )?(?:be|come|land|have to be)",
    r"is (?:fine|ok|okay|good|better|enough)|works|can wait|no (?:rush|hurry)",
)
_STANDS = any_of(r"still|on track|as (?:planned|promised|agreed)|no change")
_DENIED = any_of(r"(?:not|isn't|nothing|no) (?:\w+ )?(?:cancel\w*|delay\w*|slipp\w+|blocked|postponed|on hold)")
_KEPT = re.compile(
    r"(?:@ |ok |okay |just |all |i |i've |i have |we |we've |it's |that's |this is |now |already |finally ){0,4}"
    r"(?:done|sent|shipped|merged|deployed|posted|shared|uploaded|attached|fixed|finished|submitted|published|emailed"
    r"|delivered|completed|here (?:it is|you go|they are|you are|is|are)|here's|as promised(?=\W*$))\b"
    r"(?! (?:by|for (?:the day|today|now)|with)\b)"
)
_IS_KEPT = any_of(
    r"(?:is|are|has been|have been) (?:now |all )?(?:done|sent|merged|deployed|fixed|live|up|ready|here|attached)",
    r"(?<= )(?:done|sent|merged|deployed|booked|paid|ordered|submitted)(?=\W*$)",
)
_NOT_YET = any_of(r"once|when|if|until|after|before|not|almost|nearly|half|partly|soon|will|\w+'ll|going to")
_TELLS = any_of(*(cue.pattern for cue in (_NOT_NEEDED, _PUTS_OFF, _WILL_NOT, _DOUBTS, _TAKES_OVER, _IS_KEPT)))

_AWAY = any_of(r"(?:i'm|we're|i'll be|we'll be) (?:\w+ )?(?:out|off|away|ooo|on (?:leave|vacation|holiday))|see you")
_OLD_TIME = re.compile(
    r"\b(?:instead of|rather than|from|not(?! until| till| before)) (?:by |on |this )?[\w:]+|\b\w+ ?(?:->|→)|^s/\w+"
)
_NOT_BEFORE = re.compile(r"\b(?:until|till|before)\b.*")
_BARE_HOUR = re.compile(r"(?<=make it )(?=\d)|(?<=make that )(?=\d)")


class Sign(Flag):
    NOT_NEEDED = auto()  # or put off with no new time; anybody may say so
    WILL_NOT = auto()  # this and the next two count only from the promise's maker
    DOUBTS = auto()  # words so common that they count only in its thread, or where they name it
    KEPT = auto()
    TAKES_OVER = auto()  # it counts only from somebody else
    MOVES = auto()  # it counts only where the message names a time
    CORRECTS = auto()  # it can also bring a promise forward
    REFUSES = NOT_NEEDED | WILL_NOT
    CALLS_OFF = NOT_NEEDED | WILL_NOT | DOUBTS
    RELEASES = NOT_NEEDED | TAKES_OVER


@dataclass(frozen=True)
class Clause:
    """A part of a message that may change a promise."""

    words: str
    about: Topic  # without the words that tell of the change; empty when it says only "it"
    signs: Sign
    time: str = ""  # the words that may name a new time


@lru_cache(CACHED)
def changes_in(text: str) -> tuple[Clause, ...]:
    """Nothing, for most messages."""
    parts, half = clauses(plain(text)), MAX_CLAUSES // 2
    if not any(may_name_a_time(each) or _TELLS.search(each) or _KEPT.match(each) for each in parts):
        return ()
    found = tuple(filter(None, map(_clause, parts[:half] + parts[half:][-half:])))
    return found if any(each.time or each.signs & ~(Sign.MOVES | Sign.CORRECTS) for each in found) else ()


def _clause(words: str) -> Clause | None:
    words = _DENIED.sub("still", words)
    refused = bool(_NOT_NEEDED.search(words) or _WILL_NOT.search(words))
    holds = {
        Sign.NOT_NEEDED: _NOT_NEEDED.search(words) or _PUTS_OFF.search(words),
        Sign.WILL_NOT: _WILL_NOT.search(words),
        Sign.DOUBTS: _DOUBTS.search(words),
        Sign.KEPT: (_KEPT.match(words) or _IS_KEPT.search(words)) and "?" not in words and not _NOT_YET.search(words),
        Sign.TAKES_OVER: _TAKES_OVER.search(words),
        Sign.MOVES: _MOVES.search(words) and not _STANDS.search(words),
        Sign.CORRECTS: _CORRECTS.search(words),
    }
    signs = Sign(sum(sign.value for sign, found in holds.items() if found))
    time = "" if Sign.KEPT in signs else _new_time(words, refused=refused)
    if not signs and not time:
        return None
    rest = _MOVES.sub(" ", _TELLS.sub(" ", words))
    return Clause(words, topic_of_words(_KEPT.sub(" ", rest) if Sign.KEPT in signs else rest), signs, time)


def _new_time(words: str, *, refused: bool) -> str:
    """In "can't do Thursday" and "instead of Thursday" it is the old time. In "not before Monday" it is the new."""
    if not may_name_a_time(words):
        return ""
    if delay_in(words):
        return words
    if limit := _NOT_BEFORE.search(words):
        words = limit[0]
    elif refused or _AWAY.search(words):
        return ""
    words = _BARE_HOUR.sub("by ", _OLD_TIME.sub("", words))
    return words if names_a_time(words) else ""
