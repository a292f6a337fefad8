"""Buttons that stand under one line of a message, so that it can list several things that each have their own."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from bot.delivery.outbox import Button
from bot.store.tables import Json

UNDER = "under"  # in a stored button: how its line begins


class Stretch(NamedTuple):
    text: str  # Markdown
    buttons: list[Json]  # those under its last line


def under(start: str, buttons: Sequence[Button]) -> list[Json]:
    """As the outbox stores them, for the line that begins with `start`."""
    return [asdict(button) | {UNDER: start} for button in buttons]


def of_lines(buttons: Sequence[Json]) -> list[Json]:
    return [button for button in buttons if UNDER in button]


def of_whole(buttons: Sequence[Json]) -> list[Json]:
    return [button for button in buttons if UNDER not in button]


def stretches(markdown: str, buttons: Sequence[Json]) -> list[Stretch]:
    """The text, cut after each line that has buttons."""
    waiting: dict[str, list[Json]] = {}
    for button in of_lines(buttons):
        waiting.setdefault(button[UNDER], []).append(button)
    found, lines = [], []
    for line in markdown.split("\n"):
        lines.append(line)
        if start := next(filter(line.startswith, waiting), None):
            found.append(Stretch("\n".join(lines), waiting.pop(start)))
            lines = []
    return [*found, Stretch("\n".join(lines), [])] if lines else found
