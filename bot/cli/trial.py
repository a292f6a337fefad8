"""Printing what `listen` triggers made of a Slack export."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bot.cli import terminal
from bot.money import dollars
from bot.simulation.trial import Selected, Trial
from bot.units import counted

MAX_SELECTED = 40
MAX_CHARS = 160
MONTH = timedelta(days=30)


def show(trial: Trial, *, everything: bool) -> None:
    zone = ZoneInfo(trial.timezone)
    played = f"{counted(trial.messages_played, 'message')} in {counted(len(trial.channels), 'channel')}"
    span = f"{_time(trial.start, zone)} to {_time(trial.end, zone)} ({zone})"
    terminal.say(f"Played {played}, from {span}. Nothing was sent or spent.\n")
    shown = trial.selected if everything else trial.selected[-MAX_SELECTED:]
    terminal.say("Selected by the free rules:" if shown else "The free rules selected nothing.", "bold")
    if left_out := len(trial.selected) - len(shown):
        terminal.say(f"… {left_out:,} earlier; --all prints them.", "dim")
    for one in shown:
        _print(one, zone, everything=everything)
    if trial.settled:
        terminal.say("\nSettled by the free rules:", "bold")
        terminal.table(None, [[f"{each.count:,}", each.kind, each.rule] for each in trial.settled], right=[0])
    terminal.say()
    rows = []
    for each in trial.triggers:
        selected = sum(one.trigger == each.name for one in trial.selected)
        rows.append([each.name, *(f"{n:,}" for n in (each.looks, selected, each.model_calls)), dollars(each.cost)])
    terminal.table(["Trigger", "Looks", "Selected", "Model calls", "Cost"], rows, right=range(1, 5))
    months = (trial.end - trial.start) / MONTH
    monthly = f", or {dollars(round(trial.cost / months))} in 30 days" if trial.cost and months > 1 else ""
    terminal.say(f"\nJudging them: {counted(trial.model_calls, 'model call')}, {dollars(trial.cost)}{monthly}.", "bold")
    terminal.say(trial.note)


def _print(selected: Selected, zone: ZoneInfo, *, everything: bool) -> None:
    terminal.say(f"{_time(selected.written_at, zone)}  {selected.channel}  {selected.kind} from {selected.writer}")
    terminal.say(f"  {terminal.one_line(selected.text, len(selected.text) if everything else MAX_CHARS)}")
    terminal.say(f"  {selected.url}", "dim")


def _time(time: datetime, zone: ZoneInfo) -> str:
    return f"{time.astimezone(zone):%a %d %b %Y %H:%M}"
