from math import ceil

from rich.text import Text

from bot.cli import terminal
from bot.cli.opening import reading
from bot.cli.terminal import AsJson
from bot.money import dollars
from bot.operations import figures
from bot.operations.budget import Budget, budget, burndown, history, spenders
from bot.operations.words import relative, when
from bot.units import counted

BAR_WIDTH = 40
_LEVELS = "·▁▂▃▄▅▆▇█"


def command(as_json: AsJson = False) -> None:
    """Today's spend against the cap, what is held back for high priority, a forecast, and the last 30 days."""
    with reading() as ambient:
        today, points, top, days = budget(ambient), burndown(ambient), spenders(ambient), history(ambient)
        now, zone = ambient.now, ambient.people.zone()
    if as_json:
        terminal.print_json({**today.model_dump(mode="json"), "burndown": points, "spenders": top, "days": days})
        return
    shown = figures.today(today)
    terminal.say(f"{shown.left} left of today's {shown.cap}", "bold")
    terminal.say(_bar(today))
    terminal.say()
    by_hour = [max(point.spent for point in points if point.at.hour <= hour) for hour in range(now.hour + 1)]
    month = [day.spent + day.chat for day in days]
    rows = [
        ["█ spent", shown.spent, ""],
        ["▓ reserved", shown.reserved, "for requests under way"],
        ["▒ held back", shown.held_back, "for today's high-priority runs"],
        ["░ free", shown.free, ""],
        ["forecast", shown.forecast, _outlook(today)],
        ["burndown", "", f"{_spark([today.cap - spent for spent in by_hour], today.cap)}  left, by UTC hour"],
        ["chat", shown.chat_spent, f"of its own cap of {shown.chat_cap}"],
        ["30 days", figures.period(days).total, f"{_spark(month, max(month))}  with chat"],
    ]
    terminal.table(None, rows, right=[1])
    if top:
        terminal.say()
        shares, others = figures.shares(today, top)
        spent = [[each.label, cost, str(each.requests)] for each, cost in shares]
        spent += [["others", others, ""]] if others else []
        terminal.table(["today", "cost", "requests"], spent, right=[1, 2])
    terminal.say()
    if today.deferred:
        terminal.say(f"Deferred until there is money again: {counted(today.deferred, 'run')}.", "yellow")
    midnight = f"{when(today.resets_at, now, zone)} ({zone}), {relative(today.resets_at, now)}"
    terminal.say(f"The caps start afresh at {midnight}.", "dim")


def _outlook(today: Budget) -> str:
    if today.wanted > today.forecast:
        return f"the schedule wants about {dollars(today.wanted)}, so some runs will be deferred"
    return "by the end of the UTC day"


def _bar(today: Budget) -> Text:
    bar, amount = Text(), 0
    for part, mark, style in ((today.spent, "█", "cyan"), (today.reserved, "▓", "yellow"), (today.held_back, "▒", "")):
        amount += part
        end = min(BAR_WIDTH, ceil(BAR_WIDTH * amount / max(today.cap, 1)))
        bar.append(mark * (end - len(bar)), style)
    return bar.append("░" * (BAR_WIDTH - len(bar)), "dim")


def _spark(amounts: list[int], most: int) -> str:
    return "".join(_LEVELS[ceil(max(amount, 0) / max(most, 1) * (len(_LEVELS) - 1))] for amount in amounts)
