"""Putting cases to one or more models, inside one limit."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from bot.agent.briefing import priced
from bot.agent.persona import Unusable
from bot.agent.providers.base import ModelError, Trouble
from bot.budget.prices import Price
from bot.config.fields import expand
from bot.config.load import load
from bot.evaluation import casting, conversation_scores, listening
from bot.evaluation.candidate import Bill, Candidate, Metered, OutOfMoney
from bot.evaluation.cases import Case
from bot.evaluation.casting import Ready
from bot.evaluation.conversation import Conversation
from bot.evaluation.conversation_scores import Heard
from bot.evaluation.play import play
from bot.evaluation.purse import Purse
from bot.evaluation.report import CaseReport, Report, Result, Scoring, Status, model_report, rules_totals, scoring
from bot.evaluation.scores import score
from bot.operations.ambient import Refused
from bot.settings import Settings
from bot.simulation.scenario import ScenarioError
from bot.simulation.setting import Setting
from bot.store.tables import Json

MAX_UNANSWERED = 3  # cases in a row, of one model
INTERRUPTED = "it was interrupted"


@dataclass(frozen=True)
class _Part:
    """One candidate's, in one case."""

    candidate: Candidate
    setting: Setting
    prices: dict[str, Price]


class Evaluation:
    """Making one spends nothing, and refuses what could be known to fail. Raises Refused.

    A conversation is also played with the rules alone, which need no candidate.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        candidates: Sequence[Candidate],
        settings: Settings,
        prices: Json,
        limit: int,
        now: datetime,
        pause: Callable[[float], None] = time.sleep,
    ) -> None:
        self._candidates, self._purse, self._pause = candidates, Purse(limit), pause
        self._unanswered: Counter[str] = Counter()
        self._stopped: str | None = None
        self._plays: list[tuple[Ready, list[_Part]]] = []
        for case in cases:
            ready = casting.ready(case, settings)
            settings_of = [casting.cast(ready.setting, settings, prices, each.model) for each in candidates]
            parts = [_Part(each, own, _prices(own, now)) for each, own in zip(candidates, settings_of, strict=True)]
            self._plays.append((ready, parts))

    @property
    def models(self) -> list[str]:
        """All that it may ask."""
        return list(dict.fromkeys(model for _, parts in self._plays for part in parts for model in part.prices))

    def run(self, progress: Callable[[CaseReport, int], None] = lambda case, spent: None) -> Report:
        """Each case goes to all the models before the next, so that however it ends they have had the same."""
        cases: list[CaseReport] = []
        try:
            for ready, parts in self._plays:
                if self._stopped:
                    break
                cases.append(self._case(ready, parts))
                progress(cases[-1], self._purse.spent)
        except KeyboardInterrupt:
            self._stopped = INTERRUPTED
        cases += [_report(ready, Status.NOT_RUN, self._stopped or "") for ready, _ in self._plays[len(cases) :]]
        return Report(
            limit=self._purse.limit,
            spent=self._purse.spent,
            stopped=self._stopped,
            interrupted=self._stopped == INTERRUPTED,
            models=[model_report(each.name, cases) for each in self._candidates],
            rules=rules_totals(cases),
            cases=cases,
        )

    def _case(self, ready: Ready, parts: Sequence[_Part]) -> CaseReport:
        try:
            rules = self._by_rules(ready.case)
        except ScenarioError as error:
            return _report(ready, Status.UNPLAYABLE, str(error))
        results = []
        for part in parts:
            name = part.candidate.name
            try:
                results.append(self._result(ready, part))
            except ScenarioError as error:
                return _report(ready, Status.UNPLAYABLE, str(error))
            except OutOfMoney as error:
                self._stopped = str(error)
                return _report(ready, Status.NOT_RUN, str(error))
            except ModelError as error:
                self._count_failure(name, error)
                return _report(ready, Status.NO_ANSWER, f"{name}: {error}")
            self._unanswered[name] = 0
        return _report(ready, Status.SCORED, results=results, rules=rules)

    @cached_property
    def _heard_by_rules(self) -> dict[str, Heard]:
        return listening.by_rules([ready for ready, _ in self._plays])

    def _by_rules(self, case: Case) -> Scoring | None:
        """Raises ScenarioError."""
        if not isinstance(case.labels, Conversation):
            return None
        return conversation_scores.score(case.labels, self._heard_by_rules[case.name])

    def _count_failure(self, name: str, error: ModelError) -> None:
        self._unanswered[name] += 1
        if error.trouble is Trouble.ACCOUNT:
            self._stopped = f"{name} cannot be asked: {error}. {error.mend}".rstrip(". ")
        elif self._unanswered[name] >= MAX_UNANSWERED:
            self._stopped = f"{name} did not answer in {MAX_UNANSWERED} cases in a row: {error}"

    def _result(self, ready: Ready, part: _Part) -> Result:
        bill, began, labels = Bill(), time.monotonic(), ready.case.labels
        real = Metered(part.candidate.connect(ready.case.name), part.prices, self._purse, bill, self._pause)
        if isinstance(labels, Conversation):  # verdicts are not words, so there is no check to turn off
            heard = listening.with_model(ready, labels, part.setting, real)
            answers = heard.answers
            posted = own = conversation_scores.score(labels, heard)
        else:
            performance = play(ready, labels, part.setting, real)
            turns = performance.turns
            answers = [turn.answer for turn in turns]
            sent = [text for turn in turns for text in turn.posted]
            unchecked = [text for turn in turns for text in turn.unchecked]
            posted = scoring(score(labels, performance, checked=True), sent, checked=True)
            own = scoring(score(labels, performance, checked=False), unchecked, checked=False)
        return Result(
            model=part.candidate.name,
            cost=bill.cost,
            requests=bill.requests,
            seconds=round(time.monotonic() - began, 1),
            answers=answers,
            posted=posted,
            own=own,
        )


def own_prices(settings: Settings) -> Json:
    """The `prices` of the installation's file, which need not exist. Raises Refused if they cannot be read."""
    if not settings.triggers.exists():
        return {}
    loaded = load(settings.triggers, settings)
    for error in loaded.errors:
        if error.file == str(settings.triggers) and (error.file in loaded.broken or error.section == "prices"):
            raise Refused(f"the prices in your configuration cannot be read: {error}")
    return dict(expand(loaded.shared.raw.get("prices", {}), settings.environ))


def _prices(setting: Setting, now: datetime) -> dict[str, Price]:
    """Those of today, whatever day a case plays."""
    try:
        return {model: priced(setting.loaded.shared, model, now) for model in casting.models_of(setting)}
    except Unusable as error:
        raise Refused(str(error)) from None


def _report(
    ready: Ready, status: Status, reason: str = "", results: Sequence[Result] = (), rules: Scoring | None = None
) -> CaseReport:
    case = ready.case
    file = str(case.script.path)
    return CaseReport(
        name=case.name, kind=case.kind, file=file, status=status, reason=reason, results=results, rules=rules
    )
