"""The money that a request may use, and the words for when it is not enough."""

from dataclasses import dataclass

from sqlmodel import Session

from bot.agent.ask import Ask
from bot.agent.caller import Caller
from bot.agent.fit import Opening, Request, bytes_of, needs
from bot.agent.persona import TooDear, Unusable
from bot.budget import ledger
from bot.money import dollars, dollars_left, micros
from bot.settings import Settings


@dataclass(frozen=True)
class Funds:
    budget: int  # of the whole run
    used: int  # of that budget
    allowance: ledger.Allowance
    today: int  # what is left of the day's limits, open reservations aside

    @classmethod
    def fresh(cls, settings: Settings, ask: Ask) -> "Funds":
        """As on a day when nothing is spent or held back."""
        limit = ledger.limit_of(settings, ask.cap)
        return cls(ask.budget, 0, ledger.Allowance(ask.cap, limit, 0, ask.daily_budget), limit)

    @classmethod
    def of(cls, session: Session, job: Caller, ask: Ask, keep: int = 0) -> "Funds":
        """`keep` is left untouched, for the agent that delegated this work."""
        allowance, used = _allowance(job, ask), ledger.cost_of(session, job.run.id)
        today = ledger.left_for(session, job.now, job.run, allowance)
        return cls(ask.budget, min(ask.budget, used + keep), allowance, max(0, today - keep))

    @property
    def whole_day(self) -> int:
        own = self.allowance.daily_budget
        return self.allowance.limit if own is None else min(own, self.allowance.limit)

    @property
    def ever(self) -> int:
        return min(self.budget - self.used, self.whole_day)

    @property
    def now(self) -> int:
        return min(self.ever, self.today)

    @property
    def tightest(self) -> str:
        return f"its budget of {dollars(self.budget)}" if self.now == self.budget - self.used else "today's budget"

    def too_small(self, amount: int) -> Unusable:
        """Why `amount`, which is more than `ever`, cannot fit."""
        if amount > self.budget:
            limit = f"its budgetUsd of {dollars(self.budget)}"
        elif amount > self.allowance.limit:
            variable = "AMBIENT_CHAT_DAILY_CAP_USD" if self.allowance.cap == "chat" else "AMBIENT_DAILY_CAP_USD"
            limit = f"the whole cap of {dollars(self.allowance.limit)} ({variable})"
        elif amount > self.whole_day:
            limit = f"{self.allowance.own_limit} of {dollars(self.whole_day)}"
        else:
            left = f"{dollars_left(max(0, self.budget - self.used))} is left of its budgetUsd of {dollars(self.budget)}"
            return Unusable(f"its next request could cost {dollars(amount)}, and only {left}")
        return TooDear(f"it can never fit: its smallest request could cost {dollars(amount)}, more than {limit}")


def _allowance(job: Caller, ask: Ask) -> ledger.Allowance:
    limit, people = ledger.limit_of(job.services.settings, ask.cap), job.services.people
    if ask.cap != "chat":
        return ledger.Allowance(ask.cap, limit, ask.held_back, ask.daily_budget)
    asker = people.canonical(job.audience.asker)
    person = people.person(asker, job.shared.people)
    own = person.spec.daily_chat_usd if person else None
    return ledger.Allowance(ask.cap, limit, ask.held_back, None if own is None else micros(own), asker)


def first_request(opening: Opening, funds: Funds) -> Request | int:
    """The first request, or the amount that it needs and today does not have. Raises Unusable.

    What is left of a day lowers max_tokens. Items and tools are given up only to get below half a day's money, since
    a run that needs more than that might be deferred for ever.
    """
    best = opening.fit(funds.ever)
    if best is None:
        smallest = opening.smallest()
        if (least := needs(smallest, opening.price)) > funds.ever:
            raise funds.too_small(least)
        raise Unusable(f"it can never fit: {bytes_of(smallest):,} bytes may be more than {smallest.model} can read")
    if best.worst_case <= funds.today and best.needs <= funds.today:
        return best
    wanted = opening.fit(min(funds.ever, funds.whole_day // 2))
    least = wanted.needs if wanted else needs(opening.smallest(), opening.price)
    return (opening.fit(funds.today) if least <= funds.today else None) or least
