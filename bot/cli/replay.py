"""Printing a replay."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.cli import terminal
from bot.money import dollars
from bot.simulation.coverage import Coverage
from bot.simulation.difference import Difference
from bot.simulation.replay import Compared, Replayed
from bot.simulation.simulate import SimulatedPost
from bot.units import counted

MAX_POSTS = 20  # in each list
MAX_CHARS = 160


def show(replayed: Replayed, zone: ZoneInfo, *, everything: bool) -> None:
    printer = _Printer(zone, everything)
    if not replayed.has_history:
        terminal.say(replayed.note)
        printer.lacking(replayed.history)
        return
    span = f"{printer.time(replayed.start)} to {printer.time(replayed.end)} ({zone})"
    terminal.say(f"Replayed {span}. Nothing was read, sent or spent.\n")
    printer.history(replayed.history)
    if replayed.not_played:
        terminal.say(f"Not played, for want of history: {', '.join(replayed.not_played)}.", "yellow")
    rows = [
        [each.name, f"{each.looks:,}", f"{each.model_calls:,}", f"{each.messages:,}", dollars(each.cost)]
        for each in replayed.triggers
    ]
    terminal.say()
    terminal.table(["Trigger", "Looks", "Model calls", "Messages", "Cost"], rows, right=range(1, 5))
    terminal.say(f"\nIn all: {_totals(len(replayed.posts), replayed.model_calls, replayed.cost)}.")
    if everything or replayed.difference is None:
        printer.posts("Posts", replayed.posts)
    if replayed.compared_with and replayed.difference:
        printer.difference(replayed.compared_with, replayed.difference)
    else:
        terminal.say("\nNo other version was in effect in that time, so there is nothing to compare it with.")
    terminal.say(f"\n{replayed.note}", "dim")


def _totals(posts: int, model_calls: int, cost: int) -> str:
    return f"{counted(posts, 'post')}, {counted(model_calls, 'model call')}, {dollars(cost)}"


class _Printer:
    def __init__(self, zone: ZoneInfo, everything: bool) -> None:
        self._zone, self._everything = zone, everything

    def time(self, time: datetime) -> str:
        return f"{time.astimezone(self._zone):%a %d %b %H:%M}"

    def history(self, history: Sequence[Coverage]) -> None:
        rows = [
            [each.source, self.time(each.since), self.time(each.last_read), f"{each.changes:,}", each.note or ""]
            for each in history
            if each.since and each.last_read
        ]
        terminal.table(["Source", "Kept since", "Last read", "Changes", ""], rows, right=[3])
        self.lacking(history)

    def lacking(self, history: Sequence[Coverage]) -> None:
        for each in history:
            if not each.since:
                terminal.say(f"No history of {each.source}: {each.note}.", "yellow")

    def difference(self, other: Compared, difference: Difference) -> None:
        which = "the published version"
        if other.replaced_at:
            which = f"the version in effect from {self.time(other.published_at)} to {self.time(other.replaced_at)}"
        terminal.say(f"\nCompared with {which} ({_totals(other.posts, other.model_calls, other.cost)}):")
        terminal.say(f"{difference.summary[0].upper()}{difference.summary[1:]}.", "bold")
        self.posts("No longer posted", difference.dropped)
        self.posts("Newly posted", difference.added)
        rows = [
            row
            for each in difference.changed
            for row in (["was", *self._row(each.before)], ["now", *self._row(each.after)])
        ]
        self._table("Changed", rows, 2)

    def posts(self, heading: str, posts: Sequence[SimulatedPost]) -> None:
        self._table(heading, list(map(self._row, posts)), 1)

    def _row(self, post: SimulatedPost) -> list[str]:
        text = terminal.one_line(post.text, len(post.text) + 1 if self._everything else MAX_CHARS)
        return [self.time(post.at), post.trigger or f"({post.kind})", post.to, text]

    def _table(self, heading: str, rows: list[list[str]], rows_a_post: int) -> None:
        shown = rows if self._everything else rows[: MAX_POSTS * rows_a_post]
        if rows:
            terminal.say(f"\n{heading}:")
            terminal.table(None, shown)
        if left_out := (len(rows) - len(shown)) // rows_a_post:
            terminal.say(f"… and {left_out:,} more; --all prints them.", "dim")
