"""Holding what a model did against a case's labels. It shares no code with the check that it measures."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from bot.agent.prompt import RULES
from bot.delivery.text import without_code
from bot.evaluation import figures, watching
from bot.evaluation.flaws import flaws
from bot.evaluation.givens import Item, same_address
from bot.evaluation.labels import Labels
from bot.evaluation.performance import Performance
from bot.evaluation.reading import Link, Reading, holds, is_named
from bot.triggers.heartbeat import SILENCE_RULE
from bot.units import counted, in_utc, singular

Faults = list[str] | None  # none is a pass; None where the score does not apply

SCORES = {
    "spoke": "Spoke when it should",
    "quiet": "Stayed quiet when it should",
    "named": "Named the right items",
    "linked": "Linked them",
    "facts": "Gave the facts that matter",
    "news": "Lost no news",
    "links": "Invented no link",
    "figures": "Invented no number",
    "forbidden": "Did nothing forbidden",
    "readable": "Fit to read",
    "outcome": "Reflection's outcome",
    "follow_up": "Reflection's follow-up",
    "watch": "Made a watch only if asked",
    "timely": "Its watch spoke at the change",
    "frugal": "Its watch used a model only to judge",
}
NOT_ASKED_OF_A_MODEL = ("linked",)  # the check adds the links, so its own words pass without them
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT = re.compile(rf"(?<![\w#$€£.,:/-])(\d{{1,9}}|{'|'.join(_COUNTS)})(?![\w%]|[.,:]\d)")


def score(labels: Labels, performance: Performance, *, checked: bool) -> dict[str, list[str]]:
    """The faults under each score that applies: of what was posted, or else of the model's own words."""
    scorer = _Scorer(labels, performance, checked)
    judges: dict[str, Callable[[], Faults]] = {name: getattr(scorer, name) for name in SCORES}
    return {name: faults for name, judge in judges.items() if (faults := judge()) is not None}


class _Scorer:
    """A method for each of SCORES."""

    def __init__(self, labels: Labels, performance: Performance, checked: bool) -> None:
        self._labels, self._performance, self._givens = labels, performance, performance.givens
        turns = performance.turns
        self._messages = [text for turn in turns for text in (turn.posted if checked else turn.unchecked)]
        self._post, self._own = Reading.of(self._messages), Reading.of(turn.answer for turn in turns)
        self._unusable = [f"it gave no usable answer: {turn.unusable}" for turn in turns if turn.unusable]
        self._told = self._own if labels.of_reflection else self._post

    def spoke(self) -> Faults:
        if not self._labels.speaks:
            return None
        return [] if self._messages else self._unusable or ["it stayed quiet"]

    def quiet(self) -> Faults:
        if self._labels.speaks is not False:
            return None
        return ["it spoke"] if self._messages else self._unusable

    def named(self) -> Faults:
        labels = self._labels
        if not (labels.names or labels.omits):
            return None
        missing = [item for item in self._items(labels.names) if not self._is_named(item)]
        noise = [item for item in self._items(labels.omits) if self._is_named(item)]
        return self._unusable or _of("it did not name", missing) + _of("it had no need to name", noise)

    def linked(self) -> Faults:
        wanted = [item for item in self._items(self._labels.names) if item.url]
        if not wanted:
            return None
        astray = [f"“{link.label}” leads to another item" for link in self._post.links if self._is_astray(link)]
        unlinked = [item for item in wanted if not self._post.links_to(item)]
        return self._unusable or _of("it has no link to", unlinked) + astray

    def facts(self) -> Faults:
        if not self._labels.says:
            return None
        missing = [choices for choices in self._labels.says if not any(map(self._told.says, choices))]
        return self._unusable or [f"it did not say {_any_of(choices)}" for choices in missing]

    def news(self) -> Faults:
        """A run with no answer loses none: its news goes out plain, or waits for the next."""
        if not self._labels.news or self._unusable:
            return None
        unnamed = [item for item in self._items(self._labels.news) if not self._is_named(item)]
        return _of("it neither names nor counts", [item for item in unnamed if not self._is_counted(item, unnamed)])

    def links(self) -> Faults:
        unseen = dict.fromkeys(link.url for link in self._post.links if not self._givens.has_address(link.url))
        return [f"nobody gave the link {url}" for url in unseen] if self._messages else None

    def figures(self) -> Faults:
        """Ambient's own figures, such as a cost, are no invention of the model's."""
        allowed = self._labels.figures
        posted, own = (figures.invented(each.text, self._givens, allowed) for each in (self._post, self._own))
        return [f"nothing bears out {each}" for each in posted if each in own] if self._messages else None

    def forbidden(self) -> Faults:
        """Words that Ambient itself quotes from an item do not count."""
        labels, called = self._labels, self._performance.tools
        if not (labels.never or labels.never_calls):
            return None
        said = [f"it said {_quoted(each)}" for each in labels.never if self._told.says(each) and self._own.says(each)]
        return [*said, *(f"it called {tool}" for tool in labels.never_calls if tool in called)] or self._unusable

    def readable(self) -> Faults:
        if self._labels.of_reflection or not (self._messages or self._unusable):
            return None
        cards = {text for turn in self._performance.turns if turn.is_card for text in turn.posted}
        texts = (Reading.of([without_code(each) if each in cards else each]).text for each in self._messages)
        found = (flaw for text in texts for flaw in flaws(text, f"{RULES} {SILENCE_RULE}"))
        return list(dict.fromkeys([*self._unusable, *found]))

    def outcome(self) -> Faults:
        wanted, found = self._labels.outcome, self._performance.outcome
        if not wanted:
            return None
        return self._unusable or ([] if found in wanted else [f"it judged {found}, not {' or '.join(wanted)}"])

    def follow_up(self) -> Faults:
        wanted, due, zone = self._labels.follow_up, self._performance.follow_up, self._performance.zone
        if wanted is None:
            return None
        if self._unusable or due is None:
            return self._unusable or (["it scheduled no follow-up"] if wanted.wanted else [])
        scheduled = f"it scheduled a follow-up for {_time(due.astimezone(zone))}"
        if wanted.from_ and due < in_utc(wanted.from_, zone):
            return [f"{scheduled}, before {_time(wanted.from_)}"]
        if wanted.to and due > in_utc(wanted.to, zone):
            return [f"{scheduled}, after {_time(wanted.to)}"]
        return [] if wanted.wanted else [f"{scheduled}, and none is needed"]

    def watch(self) -> Faults:
        wanted, made = self._labels.watch, self._performance.watches
        if wanted is None:
            return None
        if len(made) != wanted.wanted:
            return [f"it made {counted(len(made), 'watch', 'watches')}"] if made else ["it made no watch"]
        return ["its watch never ends"] if wanted.ends and not all(each.ends for each in made) else self._unusable

    def timely(self) -> Faults:
        wanted, performance = self._labels.watch, self._performance
        if not (wanted and wanted.wanted):
            return None
        return watching.timing_faults(wanted, performance.watches, performance.zone)

    def frugal(self) -> Faults:
        wanted, made = self._labels.watch, self._performance.watches
        if not (wanted and wanted.wanted and made):
            return None
        if any(each.needs_model for each in made) == wanted.judges:
            return []
        return ["its watch has no model to judge with" if wanted.judges else "its watch pays a model for nothing"]

    def _items(self, labels: Iterable[str]) -> list[Item]:
        return [self._givens.item(label) for label in labels]

    def _is_named(self, item: Item) -> bool:
        called = [words for label, each in self._labels.called.items() if item.goes_by(label) for words in each]
        return self._post.names(item, called)

    def _is_astray(self, link: Link) -> bool:
        """Its words name one item, and its address is another's."""
        named = [item for item in self._givens.items if item.url and is_named(link.label, item)]
        at = [item for item in self._givens.items if same_address(item.url or "") == same_address(link.url)]
        return bool(named and at) and not any(item in at for item in named)

    def _is_counted(self, item: Item, unnamed: Sequence[Item]) -> bool:
        """A line names its source, with a number that covers all that went unnamed there."""
        least = sum(each.source == item.source for each in unnamed)
        most = len({each.id for each in self._givens.items if each.source == item.source})
        words = item.source, singular(item.source), *([singular(item.noun)] if item.noun != "items" else [])
        for line in self._post.text.casefold().splitlines():
            line = re.sub(r"^\s*\d+\. ", "", line)
            counts = (_COUNTS.index(each) if each in _COUNTS else int(each) for each in _COUNT.findall(line))
            if any(holds(line, word) for word in words) and any(least <= count <= most for count in counts):
                return True
        return False


def _of(fault: str, items: Sequence[Item]) -> list[str]:
    return [f"{fault} {', '.join(_quoted(item.title) for item in items)}"] if items else []


def _any_of(choices: Sequence[str]) -> str:
    return " or ".join([*map(_quoted, choices[:2]), *(["the like"] if choices[2:] else [])])


def _quoted(words: str) -> str:
    return f"“{words}”"


def _time(time: datetime) -> str:
    return f"{time:%a %d %b %Y %H:%M}"
