from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.errors import fail
from bot.cli.opening import reading
from bot.cli.terminal import AsJson
from bot.operations.why import why, why_run
from bot.operations.words import parse_time


def command(
    name: Annotated[str | None, typer.Argument(help="The trigger.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="03:00, 'yesterday 9am', '2h ago' or ISO 8601.")
    ] = None,
    run: Annotated[int | None, typer.Option(metavar="ID", help="One run, by its number in `ambient runs`.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Also print the prompt and the answer.")] = False,
    as_json: AsJson = False,
) -> None:
    """Why a trigger spoke or stayed silent: at its last run, or at a given time."""
    if (name is None) == (run is None) or (at is not None and run is not None):
        fail("Give a trigger's name, with or without --at; or else --run ID.")
    with reading() as ambient:
        time = None if at is None else parse_time(at, ambient.now, ambient.people.zone())
        explanation = why_run(ambient, run or 0) if name is None else why(ambient, name, time)
    if as_json:
        terminal.print_json(explanation)
        return
    terminal.say(explanation.headline, "bold")
    terminal.table(None, [[terminal.styled(f"  {step.label}", "dim"), step.text] for step in explanation.steps])
    if full:
        for heading, text in (("Prompt", explanation.prompt), ("Answer", explanation.answer)):
            if text:
                terminal.say(f"\n── {heading}", "bold cyan")
                terminal.say(text)
    more = " --full adds the prompt and the answer." if explanation.prompt and not full else ""
    terminal.say(f"\nTimes are in {explanation.timezone}.{more}", "dim")
