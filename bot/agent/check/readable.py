"""Telling an answer from what a model writes when it has lost the thread."""

import re

from bot.agent.ask import Ask
from bot.agent.data import as_json
from bot.agent.prompt import RULES
from bot.delivery.text import outside_code, without_code

_OUR_TAG = re.compile(r"<data\s+from\s*=", re.I)
_OUR_TAGS = re.compile(r"<data from=[^<>\n]*>\n?|\n?</data>")
_MARKUP = re.compile(r"</?(data|think|tool_call|tool_response|function_calls|invoke|\|\w+\|)(?:\s[^<>\n]*)?>", re.I)
_OUR_LINE = re.compile(r'^\W*\{\s*"(?:change|left|item)"\s*:', re.M)
_ALL_DATA = re.compile(r'(?:```\w*\s*)?(?:\{.*\}|\[\s*[{"].*\])(?:\s*```)?', re.S)
_LOOP = re.compile(r"(\w.{7,399}?)\1{3}", re.S)


def without_our_tags(text: str, ask: Ask) -> str:
    """For a run that has no plain facts to fall back on."""
    if "<data" in ask.prompt or not _OUR_TAG.search(without_code(text)):
        return text
    return outside_code(text, lambda prose: _OUR_TAGS.sub("", prose)).strip()


def why_unfit(text: str, ask: Ask, *, cut_off: bool) -> str | None:
    """Whatever the items hold, or the task speaks of, an answer may speak of too."""
    task = f"{ask.prompt}\n{ask.instructions}".casefold()
    if (_OUR_TAG.search(text) and "<data" not in task) or RULES[:60] in text:
        return "it repeats its prompt"
    if tags := _MARKUP.findall(without_code(text)):
        quotable = task + as_json([each.item for each in ask.findings]).casefold()
        if any(f"<{tag.casefold()}" not in quotable for tag in tags):
            return "it holds tags that are meant for a model"
    if "json" not in task and (_OUR_LINE.search(text) or _ALL_DATA.fullmatch(text)):
        return "it is raw data"
    if cut_off and _LOOP.search(text):
        return "it repeats itself until it is cut off"
    return None
