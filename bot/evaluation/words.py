"""An evaluation's results in sentences."""

from collections.abc import Iterator

from bot.evaluation.report import CaseReport, Report, Result, Status
from bot.evaluation.scores import NOT_ASKED_OF_A_MODEL
from bot.money import dollars
from bot.units import counted

MAX_NAMED = 5
OF_THE_COUNTS = "These count mistakes. The rules alone raise no promise, so they miss every one and chase none."


def progress_line(case: CaseReport, spent: int) -> str:
    if case.status is not Status.SCORED:
        return f"{case.name}: {case.status}: {case.reason}"
    verdicts = [f"{_verdict(result)} in {result.seconds:.0f} s" for result in case.results]
    if case.rules:
        verdicts.append(f"the rules alone {'passed' if case.rules.passed else 'failed'}")
    return f"{case.name}: {' | '.join(verdicts)}; {dollars(spent)} so far"


def _verdict(result: Result) -> str:
    if not result.posted.passed:
        return "failed"
    return "passed" if result.own.passed else "mended by the check"


def fault_lines(result: Result) -> Iterator[str]:
    """Each fault once, with whether its reader would have met it."""
    own = {fault: name for name, faults in result.own.faults.items() for fault in faults}
    posted = {fault: name for name, faults in result.posted.faults.items() for fault in faults}
    for fault, name in (own | posted).items():
        if fault in posted:
            yield fault if fault in own else f"{fault} (as posted only)"
        elif name not in NOT_ASKED_OF_A_MODEL:
            yield f"{fault} (in its own words only)"


def faults_of_rules(case: CaseReport) -> list[str]:
    return [fault for faults in case.rules.faults.values() for fault in faults] if case.rules else []


def closing_lines(report: Report) -> Iterator[str]:
    """What was not scored and why, and what was spent."""
    for case in (*report.with_status(Status.UNPLAYABLE), *report.with_status(Status.NO_ANSWER)):
        yield f"Not scored, {case.status}: {case.name}: {case.reason}"
    if left := [case.name for case in report.with_status(Status.NOT_RUN)]:
        more = f" and {len(left) - MAX_NAMED} more" if len(left) > MAX_NAMED else ""
        yield f"Not run: {', '.join(left[:MAX_NAMED])}{more}."
    if report.stopped:
        yield f"It stopped early: {report.stopped}."
    scored = f"{len(report.with_status(Status.SCORED))} of {counted(len(report.cases), 'case')} scored"
    yield f"{scored}. Spent {dollars(report.spent)} of at most {dollars(report.limit)}."
