"""The commands, for Python programs. Each returns what its command prints with `--json`."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

from sqlalchemy.exc import DBAPIError

from bot.cli.installation import unpublished
from bot.cli.opening import steering
from bot.config.fields import ConfigError
from bot.engine.command import see_through
from bot.operations import budget, listing, pause, wake
from bot.operations import check as checking
from bot.operations.ambient import Actor, Refused
from bot.operations.doctor import database_trouble
from bot.operations.why import why_run
from bot.people.directory import LOCAL
from bot.settings import Settings, SettingsError
from bot.simulation import simulate as simulation
from bot.simulation.replay import replay_file
from bot.simulation.setting import setting_of
from bot.simulation.trial import try_on_export
from bot.store.database import UnusableDatabase, parse_url
from bot.units import in_utc

Data = dict[str, Any]
Location = str | PathLike[str]
Environ = Mapping[str, str] | None

_PROGRAM = Actor(LOCAL, "a Python program")


class AmbientError(Exception):
    """Bad input, or a request that cannot be met. The message is plain text, and names the cause."""


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (Refused, SettingsError, ConfigError, UnusableDatabase) as error:
        raise AmbientError(str(error)) from error
    except DBAPIError as error:
        raise AmbientError(database_trouble(error)) from error


@_explained()
def check(path: Location, *, after: datetime | None = None, count: int = 3, environ: Environ = None) -> Data:
    """Validate one .yaml, .md or .json file, and list each trigger's next `count` wakes. Mistakes are in `errors`."""
    settings = _settings(Path(path).parent, environ)
    return checking.check_file(Path(path), settings, _moment(after, settings), count).model_dump(mode="json")


@_explained()
def simulate(
    path: Location,
    *,
    start: datetime | None = None,
    days: float = 7,
    replay: str | None = None,
    slack_export: Location | None = None,
    environ: Environ = None,
) -> Data:
    """Run a file's triggers on a virtual clock, with quiet sources, no network and no spend.

    With `replay`, such as "7d", the sources are as the installation in the file's directory has kept them.
    With `slack_export`, a ZIP or a folder, its whole span is played through the file's `listen` triggers.
    """
    settings = _settings(Path(path).parent, environ)
    if slack_export is not None:
        if start or days != 7 or replay is not None:
            raise Refused("`slack_export` plays its whole span, so it does not go with `start`, `days` or `replay`.")
        tried = try_on_export(setting_of(Path(path), settings.environ), Path(path), Path(slack_export))
        return tried.model_dump(mode="json")
    if replay is not None:
        if start or days != 7:
            raise Refused("`replay` plays what really happened, so it does not go with `start` or `days`.")
        with unpublished(settings) as installation:
            return replay_file(installation, settings, Path(path), replay)[0].model_dump(mode="json")
    setting = setting_of(Path(path), settings.environ)
    begins = _moment(start, setting.settings)
    return simulation.simulate(setting.loaded, setting.settings, begins, days).model_dump(mode="json")


class Installation:
    """The bot whose files are in `directory`, running or not. It acts as the owner, and must be closed."""

    @_explained()
    def __init__(self, directory: Location = ".", *, environ: Environ = None) -> None:
        self._closing = ExitStack()
        self._ambient = self._closing.enter_context(steering(_settings(Path(directory), environ)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closing.close()

    @_explained()
    def triggers(self) -> list[Data]:
        """Each trigger's health and next run. What needs attention comes first."""
        return [each.model_dump(mode="json") for each in listing.triggers(self._ambient)]

    @_explained()
    def runs(self, name: str | None = None, *, limit: int = 50) -> list[Data]:
        """Newest first."""
        return [each.model_dump(mode="json") for each in listing.runs(self._ambient, name=name, limit=max(limit, 0))]

    @_explained()
    def budget(self) -> Data:
        """Today's spend against the cap."""
        return budget.budget(self._ambient).model_dump(mode="json")

    @_explained()
    def wake(self, name: str, text: str | None = None) -> Data:
        """Run a trigger now, wait, and return the run with its `messages`. A run that fails is returned too."""
        asked = wake.wake_all(self._ambient, _PROGRAM, name, text)
        for run in asked:  # of an entry with `forEach`, the first is returned
            see_through(self._ambient.services, self._ambient.courier, run.id)
        told = why_run(self._ambient, asked[0].id).model_dump(mode="json")
        return {**told["run"], "messages": told["messages"]}

    @_explained()
    def pause(self, name: str | None = None) -> None:
        """With no name, everything that wakes by itself."""
        pause.pause(self._ambient, _PROGRAM, name)

    @_explained()
    def resume(self, name: str | None = None) -> None:
        """With no name, undo the pause of everything."""
        pause.resume(self._ambient, _PROGRAM, name)


def _settings(directory: Path, environ: Environ) -> Settings:
    """As a command started in `directory` has them."""
    directory = directory.absolute()
    settings = Settings.load(environ, directory / ".env")
    url = parse_url(settings.database_url)
    if url.get_backend_name() == "sqlite":
        url = url.set(database=str(directory / (url.database or "")))
    paths = {"triggers": directory / settings.triggers, "database_url": url.render_as_string(hide_password=False)}
    return settings.model_copy(update=paths)


def _moment(time: datetime | None, settings: Settings) -> datetime:
    return in_utc(time, checking.default_zone(settings)) if time else datetime.now(UTC)
