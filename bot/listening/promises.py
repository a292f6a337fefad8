"""Telling a promise from other words: its writer will do something, at a time that they name."""

import re
from functools import lru_cache

from bot.listening.promised_time import names_a_time
from bot.listening.words import CACHED, any_of, plain, sentences

_DEEDS = (
    "do|send|share|get|have|fix|look|take|check|review|post|update|push|ship|write|follow|circle|finish|deploy|merge"
    "|reply|ping|add|open|file|draft|upload|email|call|book|pick|sort|handle|put|run|try|test|investigate|report|let"
    "|confirm|set|prepare|submit|publish|respond|create|dig|forward|release|schedule|ask|chase|make|give|come"
)
_WILL = any_of(
    r"(?:i|we)'ll|(?:i'm|we're) going to|i (?:promise|plan|aim|intend) to|i can (?:have|get|send|do|take|look)",
    rf"(?:^|(?<=[,:;@–—-] )|(?<=and )|(?<=but )|(?<=ok )|(?<=sure )|(?<=yes )|(?<=yep ))(?:will|going to) (?:{_DEEDS})",
    r"let me (?:get|check|look|take|send|dig|find|come)|you(?:'ll| will) (?:have|get) (?:it|them|the|my|an?)",
    r"i should have (?:it|this|that|them|the \w+) (?:done|ready|by)|i(?:'m| am) (?:sending|shipping)|on it,",
)
_NO_DEED = re.compile(
    r" (?:(?:also|still|just|probably|then|all|only|likely|mostly) )?(?:not|never|no longer|maybe|see(?! (?:to|if|what))"
    r"|miss|need|have to (?:leave|miss|skip|drop)|leave|head|log off|sign off|skip|join|attend|catch you|bet|work from|wfh"
    r"|talk to you|take (?:\w+ ){1,3}off|have (?:limited|no|spotty)"
    r"|be(?! (?:sending|sharing|posting|done|finished|ready with|able to|sure to|shipping|deploying|pushing|fixing"
    r"|reviewing|publishing|writing|back (?:to you|with))))\b"
)
_UNSURE = any_of(
    r"(?:don't|not) (?:think|know|sure)|doubt|maybe|perhaps|unlikely|(?:he|she|they) (?:said|says)|thought"
)
_CLAUSE_ENDS = re.compile(
    r";|,? (?:but|because|since|though|although|as i|so that|unless)\b|, (?:i'm|i was|it's|not)\b"
)
_BEFORE_ENDS = re.compile(r".*(?:;|\b(?:but|so|and)\b)")
_NOT_ITS_TIME = any_of(r"out|off|away|ooo|busy|was|were|had|did|not|can't|won't|didn't|broke|\w+ed|morning")
_TAG = re.compile(
    r", (?:ok|okay|alright|(?:does|would|will) that work|is that \w+|sounds? good|if that's \w+)[ \w]{0,12}\?+$"
)


@lru_cache(CACHED)
def promises_in(text: str) -> tuple[str, ...]:
    """The plain words of each promise that it makes, among which is its time."""
    words = plain(text)
    found = (_promise(_TAG.sub("", sentence)) for sentence in sentences(words))
    return tuple(filter(None, found))


def _promise(sentence: str) -> str | None:
    if sentence.endswith("?"):
        return None
    for will in _WILL.finditer(sentence):
        before = _BEFORE_ENDS.sub("", sentence[max(0, will.start() - 80) : will.start()])
        if _NO_DEED.match(sentence, will.end()) or _UNSURE.search(before):
            continue
        clause = _CLAUSE_ENDS.split(sentence[will.start() : will.end() + 300], maxsplit=1)[0]
        if names_a_time(clause):
            return clause
        if names_a_time(before) and not _NOT_ITS_TIME.search(before.replace("tomorrow morning", "")):
            return before + clause
    return None
