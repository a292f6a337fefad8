"""The lines of a web page as samples, for a rule that hides some of them."""

import re
from collections.abc import Collection, Iterable, Sequence

from bot.conversations.feedback.samples import MAX_NAME_CHARS, Sample, stands_in, words_of
from bot.store.tables import Message
from bot.triggers import diffs, page_lines

SHORTEST_WORDING = 4


def changed_in(posts: Sequence[Message], is_open: Collection[str]) -> list[Sample]:
    """Of a source that may not be read here, only those that stand in the post."""
    return [
        _sample(entry["source"], line)
        for post in posts
        for entry in post.about
        for line in entry.get("lines", ())
        if entry["source"] in is_open or stands_in(line, words_of(post))
    ]


def of_pages(pages: Iterable[Sample]) -> list[Sample]:
    return [_sample(each.source, line) for each in pages for line in diffs.lines_of(each.shown.get("text", ""))]


def wording(line: str) -> str | None:
    """What stays of a line when its numbers change, such as "Visitors today:"."""
    longest: str = max((part.strip() for part in re.split(r"\d[\d.,:]*", line)), key=len)[:MAX_NAME_CHARS]
    return longest if len(longest) >= SHORTEST_WORDING else None


def _sample(source: str, line: str) -> Sample:
    item = page_lines.as_item(line)
    return Sample(source, item, item)
