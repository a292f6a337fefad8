"""The words with which a model answers that it has nothing to say: ours, and those of the products that we import."""

import re
from collections.abc import Collection
from dataclasses import replace

from bot.agent import fallback
from bot.agent.ask import Answer, Ask, NoAnswer
from bot.agent.check import verdict
from bot.runs.job import Job

OK = "HEARTBEAT_OK"
WORDS = OK, "NO_REPLY", "[SILENT]"

_WORD = r"(HEARTBEAT\\?_OK|NO\\?_REPLY|\\?\[SILENT\\?\])"
_NAMED = re.compile(rf"(?<![a-z0-9]){_WORD}(?![a-z0-9@])", re.I)
_AT_THE_END = re.compile(rf"(?:^|\n|[.!。] )[\W_]{{0,12}}{_WORD}[\W_]{{0,24}}\Z", re.I)
# With its emphasis or quotes, and not as a part of an address or a longer name.
_IN_PROSE = re.compile(rf"""(?<![\w/=])([*_`"']{{0,3}}){_WORD}[.!]?\1(?![\w@/-]|\.\w)""", re.I | re.A)
_GAP = "\0"
_DASH = r"[ \t]*[—–,;-]{0,2}[ \t]*"


def with_silence(job: Job, ask: Ask, answer: Answer, words: Collection[str]) -> Answer:
    """One of `words` alone is silence. Beside other text, no rule about wording can tell, so a model is asked."""
    said = [word for match in _IN_PROSE.finditer(answer.text) if (word := _spelt(match[2])) in words]
    if not said:
        return answer
    rest = without_words(answer.text, words)
    if not re.search(r"[^\W_]", rest):
        return replace(answer, silence=said[0])
    model = _judge(job, ask)
    if model is None:
        last = silence_word(answer.text, *words)
        return replace(answer, silence=last if last in words else None)
    found, report = verdict.needs_attention(job, ask, model, answer.text), job.progress.check
    both = f"the answer had both {said[0]} and other text"
    if isinstance(found, NoAnswer):
        report.verdict = f"{both}, and there was no verdict on it ({found.reason}), so the text stands"
    else:
        report.verdict = f"{both}, in which {model} found {'something' if found else 'nothing'} that needs attention"
    return replace(answer, silence=said[0]) if found is False else replace(answer, text=rest)


def silence_word(answer: str, *told: str | None) -> str | None:
    """The rule where no model can be asked: the word ends the answer, as a line or a sentence of its own."""
    match = _AT_THE_END.search(answer.strip())
    return _spelt(match[1]) if match and words_allowed_by(*told) else None


def words_allowed_by(*told: str | None) -> Collection[str]:
    """All of them, if one of these texts names any. Where nobody asked for silence, no source can bring it about."""
    return WORDS if any(_NAMED.search(text or "") for text in told) else ()


def without_words(text: str, words: Collection[str]) -> str:
    """With the dash or the line that such a word stood on."""
    text = _IN_PROSE.sub(lambda match: _GAP if _spelt(match[2]) in words else match[0], text.replace(_GAP, ""))
    text = re.sub(rf"^[^\w\n]*{_GAP}[^\w\n]*$\n?", "", text, flags=re.M)
    text = re.sub(rf"^{_GAP}:?{_DASH}|{_DASH}{_GAP}$| ?\({_GAP}\)| ?{_GAP}", "", text, flags=re.M)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _judge(job: Job, ask: Ask) -> str | None:
    """The model that gives the verdict."""
    return None if job.services.scripted else fallback.fast_model(job, ask)


def _spelt(word: str) -> str:
    return word.replace("\\", "").upper()
