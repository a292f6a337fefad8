from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.errors import fail
from bot.config.document import FileError, read_text
from bot.config.fields import ConfigError
from bot.config.importing import import_jobs


def command(file: Annotated[Path, typer.Argument(help="A job file of nanobot, OpenClaw or Hermes.")]) -> None:
    """Print another product's jobs as entries for triggers.yaml. It changes no file.

    What could not be carried over is named on standard error.
    """
    try:
        text = read_text(file)
        if text is None:
            fail(f"{file}: there is no such file")
        imported = import_jobs(text)
    except ConfigError as error:
        fail(f"{file}: {error}")
    except FileError as error:
        fail(f"{file}:{error.line}: {error}")
    print(terminal.clean(imported.yaml), end="", flush=True)
    for each in imported.left_out:
        terminal.warn(f"Not carried over: {each}")
