import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import logs, terminal
from bot.operations.ambient import Refused
from bot.settings import SettingsError
from bot.simulation.verdict import Mismatch, Verdict, judge
from bot.units import counted


def command(
    files: Annotated[list[Path], typer.Argument(help="Scenarios, or folders that hold *.test.yaml files.")],
    as_json: terminal.AsJson = False,
) -> None:
    """Play scenarios against your triggers, with no network and no spend. Exits 1 if any fails."""
    logs.start()
    paths = [path for file in files for path in (sorted(file.rglob("*.test.yaml")) if file.is_dir() else [file])]
    if not paths:
        raise Refused(f"There is no *.test.yaml file in {', '.join(map(str, files))}.")
    verdicts = []
    for path in paths:
        verdicts.append(_judge(path))
        if not as_json:
            _print(verdicts[-1])
    failed = sum(not verdict.passed for verdict in verdicts)
    if as_json:
        terminal.print_json(verdicts)
    else:
        terminal.say(f"\n{counted(len(verdicts), 'scenario')}: {len(verdicts) - failed} passed, {failed} failed.")
    sys.exit(1 if failed else 0)


def _judge(path: Path) -> Verdict:
    """One file that cannot be played does not keep the others from it."""
    try:
        return judge(path)
    except (Refused, SettingsError) as error:
        unplayable = Mismatch(what="the file", expected="a scenario that can be played", actual=str(error), reasons=[])
        return Verdict(file=str(path), name=path.stem, passed=False, mismatches=[unplayable])


def _print(verdict: Verdict) -> None:
    mark = terminal.styled("PASS ", "green") if verdict.passed else terminal.styled("FAIL ", "bold red")
    terminal.say(terminal.styled("").append(mark).append(terminal.clean(f"{verdict.file}: {verdict.name}")))
    for mismatch in verdict.mismatches:
        terminal.say(f"  {mismatch.what}", "bold")
        terminal.say(f"    expected  {mismatch.expected}\n    actual    {mismatch.actual}")
        for index, reason in enumerate(mismatch.reasons):
            terminal.say(f"    {'' if index else 'because':<10}{reason}", "dim")
