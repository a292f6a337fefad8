"""A file of JSON, CSV, lines or text."""

from pathlib import PurePath

from bot.config.sources import FileSource
from bot.sources import shapes
from bot.sources.visit import Found, Visit

_ONE_A_LINE = (".jsonl", ".ndjson")
_FORMATS = {".json": "json", ".csv": "csv", ".tsv": "csv", ".md": "text", **dict.fromkeys(_ONE_A_LINE, "json")}


def read(spec: FileSource, visit: Visit) -> Found:
    suffix = PurePath(spec.path).suffix.lower()
    format = spec.format or _FORMATS.get(suffix, "lines")
    text = shapes.as_text(visit.file(spec.path))
    if suffix in _ONE_A_LINE and not text.strip():
        return Found([])
    data = shapes.parse(text, format, spec)
    return Found(shapes.pick(data, spec.items, spec.id, visit.name), shapes.noun(format))
