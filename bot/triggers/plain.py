"""Findings in words, with no model."""

import json
from collections.abc import Callable, Collection, Sequence
from typing import Any

from bot.agent.ask import Finding
from bot.agent.check.seen import WRITTEN_BY_MODELS
from bot.delivery.text import BARE_URL, link, literal, unlinked
from bot.sources import items
from bot.triggers.diffs import in_brief, in_lines
from bot.triggers.news import CHANGED, NEW, field_of, has_field

MAX_LINES = 300
MAX_NAMED = 6  # items of one source after a model's words. Of more, the first are named and the others counted
FIRST_NAMED = 3
MAX_FIELDS = 5
MAX_VALUE_CHARS = 80
_ONLY_COUNTED = ("threads", "memory")  # what people said to the bot, which they know
_NOT_DETAILS = {"id", "url", "link", "html_url"}


def name_of(finding: Finding, shorten: Callable[[str], str] = str) -> str:
    title, url = shorten(items.title(finding.item)), items.url(finding.item)
    return link(title, url) if url else _text(finding, title)


def line(finding: Finding) -> str:
    """The item's name, what makes it news, and its short fields. A page's changed lines follow as a list."""
    if finding.by_lines and finding.diff:
        told = [each for diff in finding.diff.values() for each in in_lines(diff)]
        others = _changes(finding, but=finding.diff)
        return "\n  - ".join([f"{name_of(finding)} changed:", *map(literal, filter(None, [others, *told]))])
    change = f" ({finding.change})" if finding.change and finding.change != CHANGED else ""
    details = _changes(finding) if finding.previous else _details(finding)
    return f"{name_of(finding)}{change}: {_text(finding, details)}" if details else f"{name_of(finding)}{change}"


def bullets(findings: Sequence[Finding], word: Callable[[Finding], str] = line) -> str:
    lines = [f"- {word(finding)}" for finding in findings[:MAX_LINES]]
    if len(findings) > MAX_LINES:
        lines.append(f"- and {len(findings) - MAX_LINES:,} more")
    return "\n".join(lines)


def by_source(findings: Sequence[Finding]) -> list[str]:
    """A paragraph for each source."""
    return [f"**{literal(source)}**\n{bullets(group)}" for source, group in _grouped(findings).items()]


def also(findings: Sequence[Finding]) -> list[str]:
    """A paragraph for the news that a model left out, if there is any: a line for each source, and for what left it."""
    lines = []
    listed, left = (
        _grouped([each for each in findings if not each.left]),
        _grouped([each for each in findings if each.left]),
    )
    for source, group in [*listed.items(), *((f"left {source}", group) for source, group in left.items())]:
        if source in _ONLY_COUNTED:
            told = f"{len(group):,} new or changed"
        elif len(group) > MAX_NAMED:
            first = "; ".join(map(_briefly, group[:FIRST_NAMED]))
            told = f"{first}; and {len(group) - FIRST_NAMED:,} more ({len(group):,} in all)"
        else:
            told = "; ".join(map(_briefly, group))
        lines.append(f"- {literal(source)}: {told}")
    return ["\n".join(["**Also**", *lines])] if lines else []


def _briefly(finding: Finding) -> str:
    name = name_of(finding, show)
    return f"{name} ({literal(finding.change)})" if finding.change not in (None, NEW) else name


def _text(finding: Finding, words: str) -> str:
    return unlinked(words) if finding.source in WRITTEN_BY_MODELS else literal(words)


def _grouped(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.source, []).append(finding)
    return groups


def show(value: Any) -> str:
    """It is not cut within an address, which would then link to nowhere."""
    text = " ".join((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).split())
    split = next((each for each in BARE_URL.finditer(text) if each.start() < MAX_VALUE_CHARS <= each.end()), None)
    end, cut = (split.end(), " …") if split else (MAX_VALUE_CHARS, "…")
    return text if len(text) <= end else text[:end] + cut


def _changes(finding: Finding, but: Collection[str] = ()) -> str:
    item, previous = finding.item, [each for each in (finding.previous or {}).items() if each[0] not in but]
    return ", ".join(
        f"{name} {lines}"
        if (lines := in_brief(finding, name))
        else f"{name} {show(old)} → {show(field_of(item, name)) if has_field(item, name) else 'gone'}"
        for name, old in previous[:MAX_FIELDS]
    )


def _details(finding: Finding) -> str:
    title = items.title(finding.item)
    fields = [
        f"{name.replace('_', ' ')} {show(value)}"
        for name, value in finding.item.items()
        if name not in _NOT_DETAILS and isinstance(value, str | int | float) and value not in ("", title)
        if value is not False
    ]
    return ", ".join(fields[:MAX_FIELDS])
