from datetime import datetime, tzinfo
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import reading
from bot.cli.terminal import OUTCOME_STYLES, AsJson, one_line, styled
from bot.money import dollars
from bot.operations import listing
from bot.operations.words import when
from bot.store.tables import Outcome

MAX_LIMIT = 1_000_000


def command(
    name: Annotated[str | None, typer.Argument(help="Only this trigger's.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=MAX_LIMIT, help="How many rows.")] = 50,
    outcome: Annotated[Outcome | None, typer.Option(case_sensitive=False, help="Only those that ended so.")] = None,
    as_json: AsJson = False,
) -> None:
    """The history of runs, newest first. Identical quiet or missed runs in a row are one row with a count."""
    with reading() as ambient:
        runs = listing.runs(ambient, name=name, limit=limit, outcome=outcome)
        now, zone = ambient.now, ambient.people.zone()
    runs.sort(key=lambda run: run.scheduled_for, reverse=True)  # rows for missed slots are written after the fact
    if as_json:
        terminal.print_json(runs)
    elif not runs:
        terminal.say(f"No {outcome} runs." if outcome else "No runs yet.")
    else:
        headers = ["run", f"time ({zone})", "trigger", "outcome", "cost", "reason"]
        terminal.table(headers, [_row(run, now, zone) for run in runs], right=[0, 4])


def _row(run: listing.RunView, now: datetime, zone: tzinfo) -> list[terminal.Cell]:
    last = f" (the last at {when(run.last_for, now, zone)})" if run.count > 1 else ""
    until = f" (until {when(run.until, now, zone)})" if run.until and run.until > now else ""
    return [
        str(run.id),
        when(run.scheduled_for, now, zone),
        run.trigger or f"({run.kind})",
        styled(run.outcome + (f" ×{run.count:,}" if run.count > 1 else ""), OUTCOME_STYLES.get(run.outcome, "")),
        dollars(run.cost) if run.cost else "–",
        one_line(run.reason) + (until or last),
    ]
