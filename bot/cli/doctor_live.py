"""The areas of `ambient doctor --live`."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.cli import terminal
from bot.cli.logs import hide
from bot.cli.opening import opened
from bot.operations.doctor import Areas, Diagnosis
from bot.operations.live import model, setup, slack, sources
from bot.settings import Settings

_ACCOUNT_NAMES = "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_VERTEX_PROJECT_ID", "ANTHROPIC_FOUNDRY_RESOURCE"
_SHAREABLE = (
    "The report names your sources, and holds no secret, person, message or item, so it can go in a bug report."
)


@contextmanager
def live_areas(settings: Settings, free: Areas, as_json: bool, models: Sequence[str] = ()) -> Iterator[Areas]:
    """Says what will be done, and makes the `free` checks. `models` are all that are named."""
    steps = "".join(f"  - {part.PLAN}\n" for part in (slack, model, sources))
    terminal.console(stderr=as_json).print(f"This will:\n{steps}{_SHAREABLE}\n", soft_wrap=True)
    hide(filter(None, [settings.anthropic_workspace_id, *map(settings.provider_variable, _ACCOUNT_NAMES)]))
    checked = {area: setup.summary(area, examine()) for area, examine in free.items()}
    found = [setup.versions(settings), *checked.values()]
    if checked["Database"].status == "failed":
        yield {"Setup": lambda: [*found, Diagnosis("failed", "nothing was tried, as that needs the database")]}
        return
    with _no_log(), opened(settings) as ambient:  # this makes the database if there is none, to count what is spent
        yield {
            "Setup": lambda: found,
            "Slack": lambda: slack.try_slack(ambient),
            "Model": lambda: model.try_model(ambient, models),
            "Sources": lambda: sources.try_sources(ambient),
        }


@contextmanager
def _no_log() -> Iterator[None]:
    """It names people and quotes the files, and would be copied from the terminal along with the report."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
