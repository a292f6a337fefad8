"""The changed lines of a text, and how a model and a person are shown them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, zip_longest

from bot.agent.ask import Finding
from bot.agent.data import size
from bot.store.tables import Json

ADDED, REMOVED, SAME, GAP = "+ ", "- ", "  ", "…"
ONLY_SPACING = "(only its spacing changed)"
LONG_LINE = 300  # characters; such a line is compared by sentence
CONTEXT = 2  # lines
CONTEXT_CHARS = 120
MAX_LINE_CHARS = 1_000
MAX_REMOVED = 10  # lines in a row, so that a text that was rewritten has room for what it now says
MAX_BYTES = 4_000
MAX_PAIRS = 1_000_000  # of lines, since difflib takes quadratic time
OPENING_CHARS = 200
BRIEF_LINES = 6
BRIEF_CHARS = 200
LISTED_LINES = 20
LISTED_CHARS = 400
PLACE_CHARS = 60

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？])|(?<=>)(?=<)")
_UNSHOWN = re.compile(r"- \([\d,]+ lines?, not shown\)")

Change = tuple[int, int, int, int]  # the span of the old lines that gave way, and that of the new ones


def lines_of(text: str) -> list[str]:
    """Without blank ones."""
    parts = (_SENTENCE_END.split(line) if len(line) > LONG_LINE else [line] for line in text.splitlines())
    return [line.rstrip() for lines in parts for line in lines if line.strip()]


def changes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Change]:
    """Between two lists of lines, or of what stands for each line."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if len(old) * len(new) > MAX_PAIRS:
        spans = list(_in_one_pass(old, new))
    else:
        spans = [each[1:] for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"]
    return [(start + a, start + b, start + c, start + d) for a, b, c, d in spans]


def changes_but_moves(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Change]:
    """As `changes`, without the lines that have only moved or are only spaced otherwise."""
    old, new = ([unspaced(line) if isinstance(line, str) else line for line in lines] for lines in (old, new))
    lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
    found = []
    for a, b, c, d in changes(old, new):
        removed, added = _runs(old, a, b, lost), _runs(new, c, d, gained)
        last = added[-1][1] if added else c
        found += [(*(was or (b, b)), *(now or (last, last))) for was, now in zip_longest(removed, added)]
    return found


def unspaced(line: str) -> str:
    return "".join(line.split())


def written(found: Sequence[Change], old: Sequence[str] | None, new: Sequence[str]) -> str:
    """As a diff with a little context. With no `old` lines, those that were removed are only counted."""
    shown: list[str] = []
    lines, room = list(_lines(found, old, new)), MAX_BYTES
    for line in lines:
        if (room := room - size(line) - 1) < 0 and shown:
            more = sum(each.startswith((ADDED, REMOVED)) for each in lines[len(shown) :])
            return "\n".join([*shown, f"{GAP} and {more:,} more changed lines" if more else GAP])
        shown.append(line)
    return "\n".join(shown) or ONLY_SPACING


def for_model(finding: Finding) -> Finding:
    """With each changed text as its first line and its changed lines.

    They are put into the item, where secrets, Slack's ids and forgotten facts are looked for.
    """
    if not finding.diff:
        return finding
    previous = {name: old for name, old in (finding.previous or {}).items() if name not in finding.diff}
    item = {"changed_lines": finding.diff, **_with_openings(finding.item, finding.diff)}  # first, as ends get cut
    return finding.model_copy(update={"item": item, "previous": previous or None, "diff": None})


def in_brief(finding: Finding, name: str) -> str | None:
    """One line of plain text for a field that changed, if its changed lines are known."""
    diffs = [diff for path, diff in (finding.diff or {}).items() if f"{path}.".startswith(f"{name}.")]
    if not diffs:
        return None
    lines = [line for diff in diffs for line in diff.splitlines() if line.startswith((ADDED, REMOVED))]
    told = [
        f"{'added' if line.startswith(ADDED) else 'removed'} “{_clip(' '.join(line[2:].split()), BRIEF_CHARS)}”"
        for line in lines[:BRIEF_LINES]
    ]
    return ", ".join([*told, *(["and more"] if len(lines) > BRIEF_LINES else [])]) or ONLY_SPACING


def in_lines(diff: str) -> list[str]:
    """Plain text for each changed line. The first of each change says which line it follows."""
    told, place = [], ""
    for is_change, group in groupby(diff.splitlines(), lambda line: line.startswith((ADDED, REMOVED))):
        lines = list(group)
        if not is_change:
            place = f"after “{_clip(lines[-1].strip(), PLACE_CHARS)}”, " if lines[-1].startswith(SAME) else ""
            continue
        quoted = [line[2:] if _UNSHOWN.fullmatch(line) else f"“{_clip(line[2:], LISTED_CHARS)}”" for line in lines]
        words = [
            f"{'added' if line.startswith(ADDED) else 'removed'} {each}"
            for line, each in zip(lines, quoted, strict=True)
        ]
        if [line[:2] for line in lines] == [REMOVED, ADDED]:
            words = [" → ".join(quoted)]
        told += [place + words[0], *words[1:]]
    is_cut = len(told) > LISTED_LINES or diff.rpartition("\n")[2].startswith(f"{GAP} and")
    return [*told[:LISTED_LINES], *(["and more"] if is_cut else [])]


def _runs(lines: Sequence[Hashable], start: int, end: int, wanted: Counter[Hashable]) -> list[tuple[int, int]]:
    """The spans of those lines that are still `wanted`, which counts them off."""
    runs: list[tuple[int, int]] = []
    for at in range(start, end):
        if wanted[lines[at]] > 0:
            wanted[lines[at]] -= 1
            runs.append((runs.pop()[0] if runs and runs[-1][1] == at else at, at + 1))
    return runs


def _with_openings(data: Json, diff: dict[str, str], prefix: str = "") -> Json:
    def opening(path: str, value: object) -> object:
        if isinstance(value, dict):
            return _with_openings(value, diff, f"{path}.")
        if path not in diff or not isinstance(value, str) or len(value) <= OPENING_CHARS:
            return value
        return f"{value.strip().splitlines()[0][:OPENING_CHARS]}{GAP}" if value.strip() else ""

    return {key: opening(prefix + key, value) for key, value in data.items()}


def _shared_start(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def _in_one_pass(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Change]:
    """Coarser than difflib: a line that has moved may take those that it passed with it."""
    in_old, in_new = Counter(old), Counter(new)
    a = c = b = d = 0
    while b < len(old) or d < len(new):
        if b < len(old) and d < len(new) and old[b] == new[d]:
            yield from [(a, b, c, d)] if (a, c) != (b, d) else ()
            in_old[old[b]] -= 1
            in_new[new[d]] -= 1
            a, c = b, d = b + 1, d + 1
        elif b == len(old) or (d < len(new) and in_new[new[d]] > in_old[new[d]]):
            in_new[new[d]] -= 1
            d += 1
        else:
            in_old[old[b]] -= 1
            b += 1
    yield from [(a, b, c, d)] if (a, c) != (b, d) else ()


def _lines(found: Sequence[Change], old: Sequence[str] | None, new: Sequence[str]) -> Iterator[str]:
    done = 0  # of the new lines
    for index, (a, b, c, d) in enumerate(found):
        if c - CONTEXT > done:
            yield GAP
        yield from (SAME + _clip(line, CONTEXT_CHARS) for line in new[max(done, c - CONTEXT) : c])
        removed, added = list(old[a:b] if old else ()), list(new[c:d])
        if len(removed) == len(added) == 1:
            removed[0], added[0] = _where_they_differ(removed[0], added[0])
        yield from (REMOVED + _clip(line, MAX_LINE_CHARS) for line in removed[:MAX_REMOVED])
        if unshown := b - a - len(removed[:MAX_REMOVED]):
            yield f"{REMOVED}({unshown:,} {'line' if unshown == 1 else 'lines'}, not shown)"
        yield from (ADDED + _clip(line, MAX_LINE_CHARS) for line in added)
        done = min(d + CONTEXT, found[index + 1][2] if index + 1 < len(found) else len(new))
        yield from (SAME + _clip(line, CONTEXT_CHARS) for line in new[d:done])


def _where_they_differ(old: str, new: str) -> tuple[str, str]:
    """Two forms of a long line, from a little before their first difference to a little after their last."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    head = start - CONTEXT_CHARS // 2 if start > CONTEXT_CHARS else 0
    tail = end - CONTEXT_CHARS // 2 if end > CONTEXT_CHARS else 0

    def middle(line: str) -> str:
        return f"{GAP if head else ''}{line[head : len(line) - tail]}{GAP if tail else ''}"

    return middle(old), middle(new)


def _clip(line: str, chars: int) -> str:
    return line if len(line) <= chars else line[:chars] + GAP
