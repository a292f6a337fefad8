"""Amounts that are shown together, in words that add up. What is left is never rounded up."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.money import dollars, dollars_adding_up, dollars_left, dollars_spent, rounded_down, rounded_up
from bot.operations.budget import Budget, DayTotal, Spender


@dataclass(frozen=True)
class Today:
    """`spent`, `reserved` and `left` make `cap`, unless that was lowered. `held_back` and `free` make `left`."""

    cap: str
    spent: str
    reserved: str
    left: str
    held_back: str
    free: str
    forecast: str
    chat_spent: str
    chat_cap: str


@dataclass(frozen=True)
class Period:
    """`main` and `chat` make `total`."""

    total: str
    main: str
    chat: str


def today(budget: Budget) -> Today:
    cap = rounded_down(budget.cap)
    left = rounded_down(max(0, cap - budget.spent - budget.reserved))
    held_back = min(left, rounded_up(budget.held_back))
    spent, reserved = dollars_adding_up([budget.spent, budget.reserved])
    return Today(
        cap=dollars_left(cap),
        spent=spent,
        reserved=reserved,
        left=dollars_left(left),
        held_back=dollars_left(held_back),
        free=dollars_left(left - held_back),
        forecast=dollars_spent(budget.forecast),
        chat_spent=dollars_spent(budget.chat.spent),
        chat_cap=dollars_left(budget.chat.cap),
    )


def period(days: Sequence[DayTotal]) -> Period:
    main, chat = rounded_up(sum(day.spent for day in days)), rounded_up(sum(day.chat for day in days))
    return Period(*map(dollars_left, (main + chat, main, chat)))


def shares(budget: Budget, spenders: Sequence[Spender]) -> tuple[list[tuple[Spender, str]], str | None]:
    """Each with its cost as other pages show it, and then that of all others, if they have one."""
    rest = budget.spent - sum(each.cost for each in spenders)
    return [(each, dollars(each.cost)) for each in spenders], dollars(rest) if rest > 0 else None
