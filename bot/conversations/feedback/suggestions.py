"""The rules that a post's items suggest, found with no model."""

import keyword
import re
from collections.abc import Iterator
from datetime import datetime

from pydantic import BaseModel

from bot.config.expression_parts import Path
from bot.config.expression_words import in_words
from bot.config.expressions import ITEM, Expression, ExpressionError
from bot.conversations.feedback import lines
from bot.conversations.feedback.evidence import Evidence, hidden_by
from bot.conversations.feedback.samples import MAX_NAME_CHARS, Sample, bot_of, leaves, names_its_maker
from bot.sources import items
from bot.triggers.page_lines import LINE

NEARLY_ALL = 0.85
MAX_BOTS = 5
MAX_CHOICES = 4
MAX_TRIED = 40
FEW_ITEMS = 2  # in a post that offers each of them as a choice
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")


class Choice(BaseModel):
    label: str  # plain text
    trigger_id: int
    when: str


def plain_rule(evidence: Evidence, now: datetime) -> Expression | None:
    """One that hides the bots of the post, unless they make nearly all that the trigger sees."""
    bots: dict[str, dict[str, None]] = {}
    for sample in evidence.post:
        if bot := bot_of(sample.shown):
            bots.setdefault(_field(evidence, sample, bot[0]), {})[bot[1]] = None
    if not bots:
        return None
    field, names = next(iter(bots.items()))
    first = list(names)[:MAX_BOTS]
    rule = _parsed(f"{field} == {first[0]!r}" if len(first) == 1 else f"{field} in {first!r}")
    return rule if rule and 0 < len(hidden_by(rule, evidence.known, now)) <= NEARLY_ALL * len(evidence.known) else None


def choices(evidence: Evidence, now: datetime) -> list[Choice]:
    """Who made the post's items, and what they share with others; then the items themselves, if they are few."""
    known, trigger = evidence.known, evidence.subject.trigger
    traits = dict(trait for sample in evidence.post for trait in _traits(evidence, sample))
    ranked = []
    for rule in filter(None, map(_parsed, sorted(traits, key=lambda text: not traits[text])[:MAX_TRIED])):
        count, is_maker = len(hidden_by(rule, known, now)), traits[rule.text]
        if is_maker or 1 < count <= NEARLY_ALL * len(known):
            ranked.append((not is_maker, -len(hidden_by(rule, evidence.post, now)), in_words(rule), rule.text))
    found = [(label, when) for *_, label, when in sorted(ranked)[:MAX_CHOICES]]
    if evidence.by_line and evidence.by_line.post:
        found = [*found, *_by_wording(evidence.by_line)][:MAX_CHOICES]
    elif len(evidence.post) <= FEW_ITEMS and not (evidence.now and len(known) == 1):
        found += [
            (f"Only “{items.title(each.shown)}”", f"{_field(evidence, each, ('id',))} == {each.shown['id']!r}")
            for each in evidence.post
            if "id" in each.shown
        ]
    return [Choice(label=label, trigger_id=trigger.id, when=when) for label, when in found if _parsed(when)]


def _by_wording(evidence: Evidence) -> list[tuple[str, str]]:
    """For the changed lines of a page."""
    wordings = {words: each for each in evidence.post if (words := lines.wording(each.shown[LINE]))}
    return [
        (f"Lines with “{words}”", f"{words!r} in {_field(evidence, each, (LINE,))}") for words, each in wordings.items()
    ]


def _traits(evidence: Evidence, sample: Sample) -> Iterator[tuple[str, bool]]:
    """Conditions that hold for it, and whether each names its maker. `repr` writes a text as an expression reads it."""
    for path, value in leaves(sample.shown):
        field = _field(evidence, sample, path)
        if value is True:
            yield f"{field} == true", False
        elif isinstance(value, list):
            yield from ((f"{each!r} in {field}", False) for each in value if _is_a_name(each))
        elif _is_a_name(value) and path != ("id",):
            yield f"{field} == {value!r}", names_its_maker(path)


def _is_a_name(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_NAME_CHARS and items.when(value) is None


def _field(evidence: Evidence, sample: Sample, path: Path) -> str:
    """Where the trigger has other sources, the rule names this one."""
    is_named = len(evidence.spec.source_names) > 1 and _is_spelt(sample.source.replace("-", "_"))
    steps = (f".{step}" if _is_spelt(step) else f"[{step!r}]" for step in path)
    return (sample.source if is_named else ITEM) + "".join(steps)


def _is_spelt(name: str) -> bool:
    return _NAME.fullmatch(name) is not None and not keyword.iskeyword(name)


def _parsed(text: str) -> Expression | None:
    """An item's own names and values can make one too long."""
    try:
        return Expression(text)
    except ExpressionError:
        return None
