"""What words are about, so that two messages can be told to speak of the same thing."""

import re
from functools import lru_cache

from bot.listening.promised_time import without_times
from bot.listening.promises import DEEDS
from bot.listening.words import CACHED, plain

Topic = frozenset[str]

_WORD = re.compile(r"(?<![\w'])[^\W_]+(?!\w|'t)")
_COMMON_WORDS = """
    a i an am as at be by do go he hi if in is it me my no of oh ok on or so to up us we ah ugh oops hmm fyi btw lol
    the and for you your our its are was were has have had not but can could would should will she him his her
    this that these those there here they them their then than with without from into onto about over out off any
    anyone someone everyone anything something all some one who what when where why how which does did done doing get
    got getting going just also still yet now too very really please thanks sorry hey hello team folks guys know idea
    need needs needed want let take make made send sent sending share have give put back more new way use using
    able been being after before until till instead actually sure okay yes yeah yep well like think see try time soon
    next end day first thing things never mind longer else again ready finish later early late plan plans promised said
    due because since though probably maybe might anymore bit looks seems afraid unfortunately apologies heads quick
    myself already earlier above rather other another either only even much many around away right good great fine
    latest update updates news luck turns say honestly sadly guess nope wait bad anyway currently further notice
    sprint quarter utc gmt bst cet cest et est edt ct cst cdt pt pst pdt
"""
_COMMON = frozenset(_COMMON_WORDS.split())


@lru_cache(CACHED)
def topic(text: str) -> Topic:
    return topic_of_words(plain(text))


@lru_cache(CACHED)
def topic_of_words(words: str) -> Topic:
    """The stems of those plain words that are neither times nor common."""
    return frozenset(_stem(word) for word in _WORD.findall(without_times(words)) if word not in _COMMON)


def things(about: Topic) -> Topic:
    """Without such verbs as "fix" and "review", which many matters share, unless it has nothing else."""
    return about - _VERBS or about


def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 2:
            return word.removesuffix(ending)
    return word


_VERBS = frozenset(map(_stem, DEEDS.split("|"))) - {"report", "draft", "releas", "order", "document"}
