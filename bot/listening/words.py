"""A message's own words, as the rules read them: in small letters, with no links, code or quotations."""

import re
from functools import lru_cache

from bot.delivery.slack_text import own_words

MAX_CHARS = 4_000  # the rules read the beginning and the end of a longer message
CACHED = 4_096  # texts, as a message is read once for each suspect that it follows
LINK, CODE = "_link_", "_code_"  # what stands in their place

_MARKUP = re.compile(rf"[^a-zA-Z0-9 ,.'!?\n-]|www\.|^.{{{MAX_CHARS}}}", re.S)  # most messages have none
MENTION = re.compile(r"<@(\w{1,30})(?:\|[^<>\n]{0,80})?>")
_GROUP = re.compile(r"<![^<>\n]{1,120}>|(?<!\S)@(?:here|channel|everyone)\b")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.S)
_QUOTED = re.compile(
    r"^>>>(?s:.*)|^[ \t]{0,8}(?:>|&gt;).*|\"[^\"\n]{1,300}\"|“[^“”\n]{1,300}”|「[^「」\n]{1,300}」", re.M
)
_STRUCK = re.compile(r"(?<!\S)~(?=[^\s\d])[^~\n]{1,300}(?<=\S)~")
_LINK = re.compile(r"(?:\b[a-z]{2,10}://|\bwww\.|\bmailto:)[^\s<>]+|(?<!\S)\S{1,200}\?[\w%.\[\]-]{1,40}=\S*")
_EMOJI = re.compile(r"(?<![a-z0-9]):(?:[a-z_+-][a-z0-9_+-]{0,40}|100):")
_EMPHASIS = re.compile(r"\*|(?<!\w)_|_(?!\w)")
_SENTENCE = re.compile(r"(?:[^.!?\n。！]|[.!?](?=\w))+[.!?。！]*")
_MARKS = str.maketrans({"’": "'", "‘": "'", "´": "'", "？": "? ", "؟": "?", "⁇": "?", "⁉": "?", "‽": "?", "…": "..."})
_SPELLED_OUT = {
    "i will": "i'll",
    "i shall": "i'll",
    "we will": "we'll",
    "im": "i'm",
    "i am": "i'm",
    "we are": "we're",
    "it is": "it's",
    "it will": "it'll",
    "ive": "i've",
    "wont": "won't",
    "will not": "won't",
    "i will not": "i won't",
    "we will not": "we won't",
    "it will not": "it won't",
    "cant": "can't",
    "cannot": "can't",
    "dont": "don't",
    "do not": "don't",
    "doesnt": "doesn't",
    "didnt": "didn't",
    "did not": "didn't",
    "isnt": "isn't",
    "havent": "haven't",
    "have not": "haven't",
    "whats": "what's",
    "thats": "that's",
    "lets": "let's",
    "gonna": "going to",
    "pls": "please",
    "plz": "please",
    "u": "you",
    "anybody": "anyone",
    "any1": "anyone",
    "somebody": "someone",
    "nvm": "never mind",
    "nevermind": "never mind",
    "thx": "thanks",
    "ty": "thanks",
    "thank you": "thanks",
    "tmrw": "tomorrow",
    "tmr": "tomorrow",
    "tomorow": "tomorrow",
    "tommorow": "tomorrow",
    "tommorrow": "tomorrow",
    "a.m.": "am",
    "p.m.": "pm",
}
_SPELLING = re.compile(
    rf"(?<![a-z'])(?:{'|'.join(map(re.escape, sorted(_SPELLED_OUT, key=len, reverse=True)))})(?![\w'])"
)
_CLAUSE_ENDS = re.compile(r"[,;()—–]|:(?!\d)| -+ | (?:but|because|so|since|and) ")
_ADDED = re.compile(
    r"(?<=\W)(?:edit(?:ed)?|updated?|upd) ?[:–—-]"
    r"|(?<=[.!?,;\n–—-]) ?(?=never mind|scratch that|(?:actually,? )?make that)"
    r"|[(\[](?P<label>(?:cancel|done|(?:re)?solved|answered|fixed|moved|postponed|no longer)[^()\[\]]{0,60})[)\]]"
)
_ADDRESS = re.compile(
    r"(?<!cc )(?<!cc: )(?<!from )(?<!with )(?<!that )(?<!if )(?<!where )(?<!is )<@(\w{1,30})[^<>]{0,80}>(?!['’]s)"
)


def any_of(*patterns: str) -> re.Pattern[str]:
    """Finds any of them, as whole words."""
    return re.compile(rf"(?<![\w'])(?:{'|'.join(patterns)})(?![\w'])")


def mentioned(text: str) -> list[str]:
    """The people whom it mentions, in order."""
    return list(dict.fromkeys(MENTION.findall(text))) if "<@" in text else []


def addressed(text: str) -> list[str]:
    """Those of them to whom it speaks, and whom it does not only speak of."""
    return _ADDRESS.findall(unquoted(text))


def ends_of(text: str) -> str:
    return text if len(text) <= MAX_CHARS else f"{text[: MAX_CHARS // 2]}\n{text[-MAX_CHARS // 2 :]}"


def unquoted(text: str) -> str:
    """Without what its writer only quotes, forwards or has struck out."""
    text = ends_of(_CODE.sub("`…`", own_words(text)))
    return _STRUCK.sub(" ", _QUOTED.sub(" ", text))


@lru_cache(CACHED)
def plain(text: str) -> str:
    """With one spelling for each word that the rules know, and `@` for whoever is mentioned."""
    text = _without_markup(text) if _MARKUP.search(text) else text.lower()
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    return _SPELLING.sub(lambda word: _SPELLED_OUT[word[0]], text)


def _without_markup(text: str) -> str:
    text = _GROUP.sub(" @ ", MENTION.sub(" @ ", unquoted(text))).lower().replace("\0", "")
    text = _LINK.sub(lambda link: " \0 " + ("?" if link[0].endswith("?") else ""), text)
    text = _EMPHASIS.sub("", _EMOJI.sub(" ", text.replace(":+1:", "👍")))
    return text.replace("`…`", CODE).replace("\0", LINK).translate(_MARKS)


def sentences(words: str) -> list[str]:
    """Of plain words, each with the marks that end it."""
    return [each.strip() for each in _SENTENCE.findall(words)]


def clauses(words: str) -> list[str]:
    """Of plain words. The last of a sentence keeps its marks."""
    return [part.strip() for each in sentences(words) for part in _CLAUSE_ENDS.split(each) if part.strip()]


def afterthought(text: str) -> str:
    """What its writer has added to take it back or change it: "EDIT: found it", or "[cancelled]"."""
    words = plain(text)
    added = _ADDED.search(words)
    return (added["label"] or words[added.end() :].strip(" )]")) if added else ""
