"""Telling a promise from other words: its writer will do something, at a time that they name."""

import re
from functools import lru_cache
from itertools import islice

from bot.listening.promised_time import may_name_a_time, names_a_time
from bot.listening.words import CACHED, any_of, plain, sentences

MAX_TRIED = 5  # of one sentence

DEEDS = (
    "do|send|share|get|have|fix|look|take|check|review|post|update|push|ship|write|follow|circle|finish|deploy|merge"
    "|reply|ping|add|open|file|draft|upload|email|call|book|pick|sort|handle|put|run|try|test|investigate|report|let"
    "|confirm|set|prepare|submit|publish|respond|create|dig|forward|release|schedule|ask|chase|make|give|deliver|pay"
    "|clean|wrap|roll|rotate|migrate|sign|order|renew|complete|document|reach|revert|restart|raise|read|circulate"
)
_WILL = any_of(
    r"(?:i|we)'ll|i (?:promise|plan|aim|intend) to|i can (?:have|get|send|do|take|look|review|fix|share)",
    rf"(?:ill|(?:i'm|we're) (?:going|planning|aiming) to)(?= (?:{DEEDS})\b)",
    rf"(?:^|(?<=[,:;–—-] )|(?<=and )|(?<=but )|(?<=ok )|(?<=sure )|(?<=yes )|(?<=yep ))(?:will|going to) (?:{DEEDS})",
    r"let me (?:get|check|look|take|send|dig|find|come)|you(?:'ll| will) (?:have|get) (?:it|them|the|my|an?)",
    r"(?:i |^)should have (?:it|this|that|them|the \w+|an? \w+) (?:done|ready|by|for you)|i'm (?:sending|shipping)",
    r"^expect (?:it|them|the|my|an?)|^(?:sending|shipping) (?:it|them|the)|^should be (?:done|ready)(?= by )",
    r"^(?:on it|sure|can do)(?=,? by )|^on it(?=,)",
)
_NO_DEED = re.compile(
    r" (?:(?:also|still|just|probably|then|all|only|likely|mostly) )?(?:not|never|no longer|maybe|miss|head"
    r"|need(?! to (?:check|ask|confirm))|leave(?! (?:comments|feedback|a))"
    r"|see(?! (?:to|if|what))|have to (?:leave|miss|skip|drop)|log off|sign off|skip|join|attend|catch you|bet|wfh"
    r"|work (?:from|remote\w*)|talk to you|take (?:\w+ ){1,3}off|have (?:limited|no|spotty|lunch|a (?:beer|coffee))"
    r"|(?:grab|get) (?:lunch|coffee|dinner)|call it a|stay|arrive|go (?:home|to bed)|come in"
    r"|be(?! (?:sending|sharing|posting|done|finished|ready with|able to|sure to|shipping|deploying|pushing|fixing"
    r"|reviewing|publishing|writing|in touch|back (?:to you|with))))\b"
)
_UNSURE = any_of(
    r"(?:don't|not) (?:think|know|sure)|doubt|maybe|perhaps|unlikely|(?:he|she|they) (?:said|says)|thought"
)
_CLAUSE_ENDS = re.compile(
    r";| \(?edit:|,? (?:but|because|since|though|although|as i|so that|unless|instead of|rather than)\b"
    r"|, (?:i'm|i was|it's|not)\b"
)
_OTHER_TIME = re.compile(r"\b(?:(?:from|for|about)(?: the)?|the) (?:\w{2,6}day|(?:next|this) week)\b")
_BEFORE_ENDS = re.compile(r"^.*(?:;|\b(?:but|so|and)\b)")
_NOT_ITS_TIME = any_of(r"out|off|away|ooo|busy|was|were|had|did|not|can't|won't|didn't|broke|\w+ed|morning")
_TAG = re.compile(
    r", (?:ok|okay|alright|(?:does|would|will) that work|is that \w+|sounds? good|if that's \w+)[ \w]{0,12}\?+$"
)


@lru_cache(CACHED)
def promises_in(text: str) -> tuple[str, ...]:
    """The plain words of each promise that it makes, among which is its time."""
    words = plain(text)
    if not may_name_a_time(words):
        return ()
    found = (_promise(_TAG.sub("", sentence)) for sentence in sentences(words))
    return tuple(filter(None, found))


def _promise(sentence: str) -> str | None:
    if sentence.endswith("?"):
        return None
    for will in islice(_WILL.finditer(sentence), MAX_TRIED):
        before = _BEFORE_ENDS.sub("", sentence[max(0, will.start() - 80) : will.start()])
        if _NO_DEED.match(sentence, will.end()) or _UNSURE.search(before):
            continue
        clause = _CLAUSE_ENDS.split(sentence[will.start() : will.end() + 300], maxsplit=1)[0]
        if names_a_time(own := _OTHER_TIME.sub("", clause)):
            return own
        if names_a_time(clause) and " for " in clause:
            return clause
        if names_a_time(before) and not _NOT_ITS_TIME.search(before.replace("tomorrow morning", "")):
            return before + clause
    return None
