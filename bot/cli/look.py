import json
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import reading
from bot.cli.terminal import AsJson, one_line
from bot.operations.look import look
from bot.sources.items import title
from bot.store.tables import Json


def command(
    source: Annotated[str, typer.Argument(help="A name from `sources`, or a built-in source.")],
    limit: Annotated[int, typer.Option(min=1, help="How many items to print; --json prints all.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Print a source's items, with the fields that expressions and templates can use. No cursor moves."""
    with reading() as ambient:
        found = look(ambient, source)
    for problem in found.problems:
        terminal.warn(f"Could not read a part of it: {problem}")
    if as_json:
        terminal.print_json(found.items)
        return
    for item in found.items[:limit]:
        _show(item)
    shown = f"; the first {limit:,} are shown" if len(found.items) > limit else ""
    terminal.say(f"{source}: {found.amount}{shown}.")


def _show(item: Json) -> None:
    terminal.say(title(item), "bold")
    texts = {key: each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for key, each in item.items()}
    terminal.table(None, [[terminal.styled(f"  {one_line(key, 60)}", "dim"), one_line(texts[key])] for key in texts])
    terminal.say()
