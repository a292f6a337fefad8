"""What a post keeps of the news that it tells, from which "Less like this" makes a rule."""

from collections.abc import Sequence

from bot.agent.ask import Finding
from bot.agent.data import as_json, clip_values, size
from bot.agent.prompt import within
from bot.config.secrets import scrub_data
from bot.config.shared import Shared
from bot.sources.tables import is_table
from bot.store.tables import Json
from bot.triggers import diffs

MAX_ITEMS = 50
MAX_BYTES = 32_000
MAX_ITEM_BYTES = 4_000
MAX_TEXT_BYTES = 400


def about(findings: Sequence[Finding], shared: Shared) -> list[Json]:
    """Our own rows are left out, as a copy would outlast a fact that is forgotten or a message that is erased."""
    kept = [each for each in findings if not each.left and not is_table(each.source, shared)]
    return within((_entry(each, shared) for each in kept[:MAX_ITEMS]), MAX_BYTES, as_json)


def _entry(finding: Finding, shared: Shared) -> Json:
    """That of a page also has the lines that have come."""
    entry: Json = {"source": finding.source, "item": _small(scrub_data(finding.item, shared.secrets))}
    if finding.by_lines and finding.diff:
        lines = (line for diff in finding.diff.values() for line in diff.splitlines())
        entry["lines"] = [line.removeprefix(diffs.ADDED) for line in lines if line.startswith(diffs.ADDED)]
    return entry


def _small(item: Json) -> Json:
    """With its long texts cut, and without its largest fields if that is not enough."""
    fields = {**clip_values(item, MAX_TEXT_BYTES), "id": item["id"]}
    by_size = sorted(fields, key=lambda name: (name != "id", size(as_json(fields[name]))))
    fitting = {"id", *within(by_size, MAX_ITEM_BYTES, lambda name: as_json({name: fields[name]}))}
    return {name: value for name, value in fields.items() if name in fitting}
