"""Putting findings in an order that shares the room fairly among their sources, wherever it is cut."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from bot.agent.ask import Finding
from bot.agent.prompt import bytes_shown
from bot.triggers.cursors import News
from bot.triggers.diffs import for_model


def arrange(
    news: Sequence[News], rest: Sequence[Finding], at_once: Callable[[Sequence[News]], Sequence[News]]
) -> tuple[list[News], list[Finding]]:
    """The news in its new order, and the findings for a model: `at_once` of that news, and the unchanged `rest`.

    The next turn is that of the source which, after it, will have had the fewest bytes. In a source, news goes before
    the rest, and takes such turns with what has left it. The very first is always news, so that each run gets on.
    """
    sizes = {id(each): bytes_shown(for_model(each)) for each in (*(each.finding for each in news), *rest)}

    def in_turns(findings: Sequence[Finding], queue: Callable[[Finding], Hashable]) -> list[Finding]:
        had: Counter[Hashable] = Counter()
        turns = {}
        for each in findings:
            had[queue(each)] += sizes[id(each)]
            turns[id(each)] = had[queue(each)]
        return sorted(findings, key=lambda each: turns[id(each)])

    by_finding = {id(each.finding): each for each in news}
    fresh = in_turns([each.finding for each in news], lambda each: (each.source, each.left))
    ordered = [by_finding[id(each)] for each in in_turns(fresh, lambda each: each.source)]
    taken = [each.finding for each in at_once(ordered)]
    shared = in_turns([*taken, *rest], lambda each: each.source)
    findings = [*taken[:1], *(each for each in shared if not taken or each is not taken[0])]
    places = {id(each): place for place, each in enumerate(findings)}
    ahead = (places.get(id(each.finding), index) - index for index, each in enumerate(ordered))
    return [each.model_copy(update={"behind": count}) for each, count in zip(ordered, ahead, strict=True)], findings


def news_among(news: Sequence[News], findings_sent: int) -> int:
    """How many of the first news a model saw, if it saw so many findings."""
    return next((index for index, each in enumerate(news) if index + each.behind >= findings_sent), len(news))


def by_source(news: Sequence[News], sources: Sequence[str]) -> list[Finding]:
    """Its findings, back in the order in which people read them."""
    return sorted((each.finding for each in news), key=lambda each: sources.index(each.source))
