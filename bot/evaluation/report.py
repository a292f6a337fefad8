"""An evaluation's results, as JSON gives them and as a table."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from pydantic import Field

from bot.evaluation.scores import NOT_ASKED_OF_A_MODEL, SCORES
from bot.money import dollars
from bot.operations.views import Money, View, named

COUNTS = {  # the mistakes in conversations
    "false_alarms": "False alarms, of conversations",
    "misses": "Misses, of open loose ends",
    "missed_questions": "  questions",
    "missed_promises": "  promises",
    "chased": "Chased, of changed promises",
    "chased_cancelled": "  cancelled",
    "chased_moved": "  moved, before the new time",
    "no_verdict": "No verdict, of conversations put to it",
}
RULES = "Rules alone"


class Status(StrEnum):
    SCORED = "scored"
    NOT_RUN = "not run"  # for want of money, or because the evaluation ended first
    NO_ANSWER = "no answer"
    UNPLAYABLE = "unplayable"


class Count(View):
    """Of mistakes, so that less is better."""

    count: int = 0
    of: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(count=self.count + other.count, of=self.of + other.of)

    def __str__(self) -> str:
        return f"{self.count} of {self.of}" if self.of else "–"


class Scoring(View):
    passed: bool
    faults: dict[str, list[str]]  # by each score that applies; none is a pass
    messages: list[str]  # Markdown
    counts: dict[str, Count] = Field(default_factory=dict)  # a conversation's, by each of COUNTS


class Result(View):
    """Of one model in one case."""

    model: str
    cost: Money = named("cost_usd")
    requests: int
    seconds: float
    answers: list[str]
    posted: Scoring  # with the check on
    own: Scoring  # its own words, with the check off


class CaseReport(View):
    name: str
    kind: str
    file: str
    status: Status
    reason: str = ""
    results: Sequence[Result] = ()  # one for each model, or none
    rules: Scoring | None = None  # of a conversation, with no model


class Tally(View):
    passed: int
    of: int

    @classmethod
    def over(cls, verdicts: Iterable[bool]) -> "Tally":
        all_of_them = list(verdicts)
        return cls(passed=sum(all_of_them), of=len(all_of_them))

    def __str__(self) -> str:
        return f"{self.passed}/{self.of}" if self.of else "–"


class Totals(View):
    cases: Tally
    kinds: dict[str, Tally]
    scores: dict[str, Tally]
    counts: dict[str, Count]  # empty if no conversation was scored


class ModelReport(View):
    model: str
    cost: Money = named("cost_usd")  # of the scored cases, like all that follows
    requests: int
    seconds: float
    posted: Totals
    own: Totals


class Report(View):
    limit: Money = named("max_usd")
    spent: Money = named("spent_usd")  # on cases that were not scored too
    stopped: str | None  # why it ended early
    interrupted: bool
    models: list[ModelReport]
    rules: Totals | None  # of the scored conversations, with no model
    cases: list[CaseReport]

    def with_status(self, status: Status) -> list[CaseReport]:
        return [case for case in self.cases if case.status is status]

    def rows(self) -> list[list[str]]:
        """A heading, then each model's own words and what was posted."""
        totals = [each for model in self.models for each in (model.own, model.posted)]
        rows = [[heading, *(str(each.scores[name]) for each in totals)] for name, heading in SCORES.items()]
        rows = [row for row in rows if set(row[1:]) != {str(Tally.over([]))}]
        rows.append(["Cases with no fault", *(str(each.cases) for each in totals)])
        kinds = totals[0].kinds if len(totals[0].kinds) > 1 else ()
        rows += [[f"  {kind}", *(str(each.kinds[kind]) for each in totals)] for kind in kinds]
        return [*rows, ["Cost", *(cell for model in self.models for cell in ("", dollars(model.cost)))]]

    def conversation_rows(self) -> list[list[str]]:
        """A heading, then the rules alone and each model. There is none if no conversation was scored."""
        if self.rules is None:
            return []
        totals = [self.rules, *(model.posted for model in self.models)]
        rows = [[heading, *(str(each.counts[name]) for each in totals)] for name, heading in COUNTS.items()]
        return [row for row in rows if set(row[1:]) != {str(Count())}]


def scoring(faults: dict[str, list[str]], messages: list[str], *, checked: bool) -> Scoring:
    passed = not any(each for name, each in faults.items() if checked or name not in NOT_ASKED_OF_A_MODEL)
    return Scoring(passed=passed, faults=faults, messages=messages)


def model_report(model: str, cases: Sequence[CaseReport]) -> ModelReport:
    results = [(case.kind, result) for case in cases for result in case.results if result.model == model]
    return ModelReport(
        model=model,
        cost=sum(result.cost for _, result in results),
        requests=sum(result.requests for _, result in results),
        seconds=round(sum(result.seconds for _, result in results), 1),
        posted=_totals([(kind, result.posted) for kind, result in results]),
        own=_totals([(kind, result.own) for kind, result in results]),
    )


def rules_totals(cases: Sequence[CaseReport]) -> Totals | None:
    scorings = [(case.kind, case.rules) for case in cases if case.rules]
    return _totals(scorings) if scorings else None


def _totals(scorings: Sequence[tuple[str, Scoring]]) -> Totals:
    kinds = dict.fromkeys(kind for kind, _ in scorings)
    counts = [each.counts for _, each in scorings if each.counts]
    return Totals(
        cases=Tally.over(each.passed for _, each in scorings),
        kinds={kind: Tally.over(each.passed for its, each in scorings if its == kind) for kind in kinds},
        scores={
            name: Tally.over(not each.faults[name] for _, each in scorings if name in each.faults) for name in SCORES
        },
        counts={name: sum((each[name] for each in counts), Count()) for name in COUNTS if counts},
    )
