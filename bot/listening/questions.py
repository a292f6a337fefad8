"""Telling a question from other words, with or without its mark, and an answer from a "bump"."""

import re
from functools import lru_cache

from bot.listening.words import CACHED, LINK, any_of, plain, sentences

MIN_LETTERS = 4

_GREETING = (
    r"(?:@|hi|hey|hello|yo|(?:good )?(?:morning|afternoon)|all|team|folks|guys|everyone|there|so|also|and|but|btw|ok"
    r"|okay|sorry|hmm+|(?:quick|dumb|silly|stupid|newbie) (?:question|q|one)|question|qq)\b"
)
_OPENING = re.compile(rf"(?:[\W_]{{0,6}}{_GREETING}){{0,6}}[\W_]{{0,12}}")
_SUBJECT = r"(?:i|we|you|they|it|there|this|that|these|anyone|someone|the|our|my)"
_VERB = r"(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have|am|isn't|aren't|doesn't|can't|won't)"
_ASKS_AT_START = any_of(
    r"anyone(?! (?:can|who|with|that|is|may|could|should|will|on the|in the)\b) \w+",
    r"(?:can|could|would|will|does|did|has|is|was) (?:anyone|someone)",
    r"(?:can|could|would|do|did|have|are) (?:you|we|i)(?! (?:believe|imagine)\b) \w+",
    r"(?:should|shall|may) (?:i|we)|am i|what time (?:is|does|do|are)|(?:did|has) (?:the|our) \w+ \w+",
    r"is \w+ (?:down|up|broken|slow|working|still)|does (?!not\b)\w+ (?:use|have|support|need|work|still)",
    r"looking for (?:someone|anyone|help|advice|a volunteer)",
    r"(?:is|are) (?:there|it|this|that|these|the|our) \w+|does (?:it|this|that|the|our) \w+",
    rf"(?:how|where|why|when|what|who|which) {_VERB} {_SUBJECT}",
    r"(?:where|why|who) (?:is|are|does|isn't) \w+|(?:what|where|when)'s (?:the|our)|how (?:come|to)",
    r"who(?:'s (?:around|on|the|in|got|\w+ing)| owns| knows| has| can| maintains| handles| manages| runs)",
    rf"(?:which|what|how many|how much|how long) (?!a |an )(?:\w+ )?{_VERB} (?:i|we|you)",
    r"any (?:ideas?|chance|clue|thoughts|tips|pointers|suggestions|recommendations|advice|objections|updates? on)",
    r"(?:i )?need (?:some )?help|please (?:help|advise|review|take a look)|ptal",
)
_ASKS_ANYWHERE = any_of(
    r"(?<!if )(?<!let )anyone (?:here |else )?(?:know|have (?:an|any)|seen|able to)",
    r"(?<!nor )(?:can|could) (?:someone|anyone|you please)",
    r"wondering (?:if|whether) (?:anyone|someone|you|we|there)",
    r"any ideas? (?:why|what|how|where|who)|(?<=, )(?:any (?:ideas|pointers|tips|suggestions)|please (?:help|advise))",
    r"if (?:anyone|someone) (?:knows|could)",
    r"any (?:help|pointers|ideas|advice) (?:is |would be )?(?:much |greatly )?(?:appreciated|welcome)",
    r"(?:please let me know|lmk) (?:which|what|when|where|who|how|whether)",
)
_NO_ANSWER_WANTED = re.compile(
    r"(?:lol |haha |wait,? |oh,? |wow,? )?(?:wh?a+t|huh|really|seriously|right|you know|who knew|why not|wtf|eh|why me"
    r"|guess what|(?:isn't|ain't) (?:it|that|this) (?:great|cool|nice|fun|lovely)|am i right|is it friday yet"
    r"|how (?:cool|great|good|nice) is (?:that|this)|what could (?:possibly )?go wrong|can you believe .{1,80}"
    r"|how(?:'s| is| are| was) (?:it going|everyone|you|your weekend|the weekend|things)(?: all| doing| today){0,2}"
    r"|are you (?:kidding|serious)(?: me)?|what's up|(?:does that |that )?makes? sense|sounds? good|ok|okay|no|yeah)\W*"
)
_FILLER = (
    r"hi|hey|hello|sorry|just|so|please|thanks|all|team|folks|guys|(?<=\w )here|again|yet|still|too|also|lol|hmm+|oh"
    r"|ugh|as well|on (?:my|our) (?:end|side|machine)|for (?:me|us)|actually|tho(?:ugh)?"
)
_THIS = r"(?: (?:on|about|with|for|to|at|into))?(?: (?:this one|this|that|it|the above|above|my question))?"
_NUDGE = (
    r"(?:(?:friendly|gentle|quick) )?(?:bump(?:ing)?|ping(?:ing)?|nudge|reminder|following up|checking in|resurfacing)"
    rf"{_THIS}(?: up)?(?: for visibility)?",
    r"(?:(?:is|are) there |do (?:you|we) have )?any "
    rf"(?:updates?|news|luck|progress|word|ideas?|thoughts|takers|answer|eta){_THIS}",
    rf"still (?:waiting|stuck|blocked|open|looking|wondering|need(?: help| an answer)?){_THIS}",
    r"anyone(?: know)?|someone|updates?|news|eta|status|thoughts|this",
    r"did (?:you|anyone) (?:ever )?(?:figure|find|get|solve|sort|see)(?: this| it| an answer)?(?: out| sorted)?",
)
_ECHO = (
    r"\+ ?\d{1,3}|plus one|me too|ditto|subscribing|subscribed|cc|fyi|(?:good|great) question|no (?:idea|clue)",
    r"(?:following|watching)(?: this| along)?(?: thread)?",
    r"(?:i'm |i |we're |we )?(?:also )?(?:have |having |seeing |getting |got |hitting )?(?:the )?same"
    r"(?: question| issue| problem| thing| error)?",
    r"(?:i'm |we're )?(?:also )?(?:seeing|getting|hitting|having) (?:this|that|it)",
    r"(?:i'd |i would |would |i )?(?:also )?(?:like|love|want|need) (?:to know(?: this| that)?|this(?= too))",
    rf"(?:i'm |i was )?(?:also )?(?:wondering|curious|interested)(?: in| the same(?: thing)?)?{_THIS}",
    r"(?:i )?(?:don't know|dunno)|idk|not sure",
)
_EMPTY = any_of(*_NUDGE, *_ECHO, _FILLER)
_CHASES = any_of(
    r"bump(?:ing)?(?=\W*$|[,:.!]| (?:this|my))|still (?:waiting|looking|hoping) (?:on|for)",
    r"following up on|asking again",
    r"still (?:stuck|no luck|not working|failing|broken)",
    r"any (?:updates?|news|luck|progress|word)|my (?:earlier )?question",
)
_LETTER = re.compile(r"[^\W_]")
_MARKED = re.compile(r"\?[!?.]*$|^¿")
_ASIDE = re.compile(r"\([^()]{0,40}\?\)")
MAX_BUMP_CHARS = 160


@lru_cache(CACHED)
def asks(text: str) -> bool:
    words = plain(text)
    if _ASIDE.fullmatch(words) is None:
        words = _ASIDE.sub("", words)
    return any(map(_is_question, sentences(words))) and not is_bump(text)


@lru_cache(CACHED)
def is_bump(text: str) -> bool:
    """It neither answers nor asks anything new: "bump", "any update?", "+1", "same here", "???", a bare mention."""
    words = plain(text)
    if len(words) > MAX_BUMP_CHARS or "👍" in words or "✅" in words:
        return False
    return bool(words or "👀" in text or ":eyes:" in text) and not _LETTER.search(_EMPTY.sub("", words))


def chases(text: str) -> bool:
    """It asks after something that was asked before, perhaps by name: "any update on the invoice?"."""
    return is_bump(text) or bool(_CHASES.search(plain(text)))


@lru_cache(CACHED)
def only_chases(text: str) -> bool:
    parts = sentences(plain(text))
    return is_bump(text) or (bool(parts) and all(is_bump(each) or _CHASES.match(_opened(each)) for each in parts))


def _opened(sentence: str) -> str:
    """Without its greeting."""
    opening = _OPENING.match(sentence)
    return sentence[opening.end() if opening else 0 :]


def _is_question(sentence: str) -> bool:
    rest = _opened(sentence.replace(LINK, ""))
    if _NO_ANSWER_WANTED.fullmatch(rest):
        return False
    if _MARKED.search(sentence):
        return len(_LETTER.findall(rest)) >= (MIN_LETTERS if rest.isascii() else 2)
    return bool(_ASKS_AT_START.match(rest) or _ASKS_ANYWHERE.search(rest))
