"""A campaign's result in words."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from chaos.campaign import Result
from chaos.faults import Kind
from chaos.guards import GUARDS
from chaos.promises import Promise
from chaos.world import CAPS

SHOWN = 5  # breaches of one promise


def as_expected(result: Result) -> bool:
    """Whole, the product keeps every promise. Without a guard, it must break that guard's."""
    broken = {breach.promise for breach in result.breaches}
    return GUARDS[result.plan.without].keeps in broken if result.plan.without else not broken


def describe(result: Result) -> str:
    lines = [f"\n{result.plan.name}, seed {result.plan.seed}, {result.seconds:.0f} s"]
    if guard := result.plan.without:
        noticed = "noticed" if as_expected(result) else "NOT NOTICED"
        lines.append(f"  {GUARDS[guard].without.capitalize()}: {noticed}")
    else:
        lines += [f"  {name:<46}{value:>12}" for name, value in _figures(result)]
    return "\n".join([*lines, *_verdicts(result)])


def _figures(result: Result) -> Iterator[tuple[str, str]]:
    yield "days", str(len(result.catch_ups))
    yield "faults", str(len(result.struck))
    kinds = Counter(fault.kind for fault in result.struck)
    yield from ((f"  {kind}", str(kinds[kind])) for kind in Kind)
    yield from ((name, f"{value:,}") for name, value in result.figures.items())
    for cap, limit in CAPS.items():
        dearest = max((bill for account, bill in result.bills.items() if account[1] == cap), default=0)
        yield f"dearest day, of the {cap} cap", f"{dearest / limit:.1%}"
    yield "seconds to catch up: median, longest", f"{median(result.catch_ups):.0f}, {max(result.catch_ups):.0f}"


def _verdicts(result: Result) -> Iterator[str]:
    """A campaign without a guard stops with work in flight, so it says nothing of the other promises."""
    for promise in [GUARDS[result.plan.without].keeps] if result.plan.without else Promise:
        evidence = [breach.evidence for breach in result.breaches if breach.promise is promise]
        if evidence:
            yield f"  BROKEN  {promise} ({len(evidence)})"
            yield from (f"            {each}" for each in evidence[:SHOWN])
        elif not result.plan.without:
            yield f"  kept    {promise}"
