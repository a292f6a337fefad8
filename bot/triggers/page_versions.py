"""Which changes of a web page are news.

A page's mark keeps the text that was last told. Another order of its lines, or other spacing, is the same text. A
version that it had lately is a flip, as in an A/B test, and is news only once it has stayed.
"""

from datetime import datetime, timedelta

from pydantic import BaseModel

from bot.agent.ask import Finding
from bot.sources.page import PageSource
from bot.store.catalog import digest
from bot.store.tables import Json
from bot.triggers import diffs, hidden_marks, kept_texts, page_lines, page_swaps
from bot.triggers.looks import MarkedLook

TEXT = "text"  # the field
TOLD, VERSIONS = "told", "versions"  # the keys of a mark
STAYS_FOR = timedelta(days=2)
STAYS_LOOKS = 4  # so that a page which is read daily does not seem to stay by chance
LATELY = timedelta(days=10)
MAX_LATELY = 20


class Versions(BaseModel):
    """The one that a page has now, and those since it last stayed the same."""

    current: str
    since: datetime
    looks: int = 1  # counted only up to STAYS_LOOKS
    is_return: bool = False
    lately: dict[str, datetime] = {}  # each with the time at which it gave way

    def has_stayed(self, now: datetime) -> bool:
        return now - self.since >= (STAYS_FOR if self.looks >= STAYS_LOOKS else LATELY)

    def after(self, seen: str, now: datetime) -> "Versions":
        if seen == self.current:
            return self.model_copy(update={"looks": min(self.looks + 1, STAYS_LOOKS)})
        lately = {} if self.has_stayed(now) else {key: at for key, at in self.lately.items() if now - at < LATELY}
        others = [(key, at) for key, at in lately.items() if key != seen][-MAX_LATELY:]
        return Versions(current=seen, since=now, is_return=seen in lately, lately={**dict(others), self.current: now})


def is_page(marked: MarkedLook) -> bool:
    return isinstance(marked.spec, PageSource)


def settle(marked: MarkedLook, item: Json, mark: Json, before: Json | None) -> bool:
    """Complete a page's new mark. False for a flip, whose mark stays that of the version that was last told."""
    before, now, tracked = before or {}, marked.move.read_at, dict(mark["fields"])
    if TEXT in tracked and isinstance(item.get(TEXT), str):
        _settle_text(marked, item[TEXT], mark, before)
        tracked[TEXT] = [mark[TOLD]["lines"], mark[TOLD].get(page_swaps.PRICES)]
    seen = digest([tracked, mark.get("held")])[:16]
    last = Versions.model_validate(before[VERSIONS]) if VERSIONS in before else None
    versions = last.after(seen, now) if last else Versions(current=seen, since=now)
    is_flip = versions.is_return and not versions.has_stayed(now)
    if is_flip:
        mark.clear()
        mark.update(before)
    mark[VERSIONS] = versions.model_dump(mode="json")
    return not is_flip


def add_lines(finding: Finding, before: Json, marked: MarkedLook) -> None:
    """Give a page's finding the lines that have changed since it was last told."""
    if TEXT in (finding.previous or {}) and (kept := before.get(TOLD, {}).get("packed")):
        if marked.sieve.in_force and (told := _told_and_not_hidden(marked, before)) is not None:
            kept = kept_texts.pack(told, kept_texts.MAX_PACKED_IN_ALL)
        lines = kept_texts.changed_lines(kept, finding.item[TEXT], marked.secrets, page_swaps.changes)
        finding.diff, finding.by_lines = {TEXT: lines}, True


def _settle_text(marked: MarkedLook, text: str, mark: Json, before: Json) -> None:
    sums, told = _sums(text), before.get(TOLD, {})
    if _is_same(sums, told):
        mark[TOLD], mark["fields"][TEXT] = told, before["fields"][TEXT]
        return
    mark[TOLD] = sums | {"packed": kept_texts.pack(text, kept_texts.MAX_PACKED_IN_ALL)}
    if _only_rules_changed(marked, text, before):
        mark["fields"][TEXT] = before["fields"][TEXT]


def _only_rules_changed(marked: MarkedLook, text: str, before: Json) -> bool:
    """A line that a new rule hides was not removed, and one that a removed rule hid was not added."""
    were_hidden = hidden_marks.hidden_lines(marked.marks)
    if not (were_hidden or marked.sieve.in_force) or (told := _told_and_not_hidden(marked, before)) is None:
        return False
    return _is_same(_sums(page_lines.without(text, lambda line: page_lines.id_of(line) in were_hidden)), _sums(told))


def _told_and_not_hidden(marked: MarkedLook, before: Json) -> str | None:
    told = kept_texts.unpack(before.get(TOLD, {}).get("packed", ""))
    return told and page_lines.without(told, lambda line: marked.sieve.rule_for_line(marked.source, line) is not None)


def _sums(text: str) -> Json:
    lines = [diffs.unspaced(line) for line in diffs.lines_of(text)]
    return {"lines": digest(sorted(lines))[:16], "letters": digest("".join(lines))[:16], **page_swaps.sums(lines)}


def _is_same(sums: Json, other: Json) -> bool:
    return any(other.get(name) == sums[name] for name in ("lines", "letters")) and not page_swaps.is_swap(sums, other)
