"""What a bug report needs to know of the installation."""

import platform
from collections.abc import Iterable
from importlib.metadata import version

from bot import __version__
from bot.operations.doctor import Diagnosis
from bot.settings import PROVIDER_VARIABLES, Settings
from bot.units import counted


def versions(settings: Settings) -> Diagnosis:
    parts = [f"Ambient {__version__}", f"Python {platform.python_version()} on {platform.system()}"]
    parts += [f"{package} {version(package)}" for package in ("slack-sdk", "anthropic", "openai")]
    parts.append("SQLite" if settings.database_url.startswith("sqlite") else "PostgreSQL")
    addresses = {"SLACK_API_URL": settings.slack_api_url, "ANTHROPIC_BASE_URL": settings.anthropic_base_url}
    addresses |= {name: settings.provider_variable(name) for name in PROVIDER_VARIABLES if name.endswith("_URL")}
    parts += [f"{name} is set" for name, value in addresses.items() if value]
    return Diagnosis("ok", ", ".join(parts))


def summary(area: str, checks: Iterable[Diagnosis]) -> Diagnosis:
    """Only how many of an area's free checks failed, since they name people, channels and hosts."""
    statuses = [each.status for each in checks]
    failed, warnings = statuses.count("failed"), statuses.count("warning")
    if not (failed or warnings):
        return Diagnosis("ok", f"{area}: the free checks pass")
    what = f"{area}: the free checks found {counted(failed, 'problem')} and {counted(warnings, 'warning')}"
    return Diagnosis("failed" if failed else "warning", what, "`ambient doctor` names them.")
