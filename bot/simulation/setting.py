"""The configuration that a simulation plays."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bot.config.load import Loaded, load, load_file
from bot.config.secrets import VARIABLE, variable_names
from bot.settings import Settings
from bot.simulation.scenario import ScenarioError, Script

FILES = ("HEARTBEAT.md", "cron.json")
PLACEHOLDER = "https://unset.invalid/{}"  # will do for a URL, a token or a password, and reaches nothing


@dataclass(frozen=True)
class Setting:
    loaded: Loaded
    settings: Settings
    unset: list[str]  # variables that got a placeholder


def setting_of(path: Path, environ: Mapping[str, str], texts: Mapping[str, str] | None = None) -> Setting:
    """A simulation needs no secret, so a variable that is not set is no error here. Raises ScenarioError."""
    files = [path, *(path.with_name(name) for name in FILES)]
    written = [*(texts or {}).values(), *(each.read_text("utf-8", "replace") for each in files if each.is_file())]
    needed = {match["name"] for text in written for match in VARIABLE.finditer(text) if match["default"] is None}
    unset = sorted(name for name in needed - set(Settings.variables()) if not environ.get(name))
    is_main = path.suffix.lower() not in (".md", ".markdown", ".json")
    given = {**environ, **{name: PLACEHOLDER.format(name) for name in unset}}
    settings = Settings.load({**given, "AMBIENT_TRIGGERS": str(path)} if is_main else given, None)
    loaded = (load if is_main else load_file)(path, settings, texts)
    if loaded.errors:
        raise ScenarioError("\n".join(map(str, loaded.errors)))
    in_use = json.dumps([loaded.shared.raw, *(entry.raw for entry in loaded.triggers)], default=str)  # not comments
    return Setting(loaded, settings, sorted(set(unset) & set(variable_names(in_use))))


def setting_for(script: Script, path: Path | None, environ: Mapping[str, str]) -> Setting:
    """`path`, else the scenario's `config`, else the nearest triggers.yaml at or above it, else the installation's."""
    scenario, directory = script.scenario, script.path.parent
    environ = {**environ, **({"AMBIENT_TIMEZONE": scenario.timezone} if scenario.timezone else {}), **scenario.env}
    if path is None and isinstance(scenario.config, dict | list):
        inline = {script.path.name: json.dumps(scenario.config, ensure_ascii=False) + "\n", **dict.fromkeys(FILES, "")}
        try:
            return setting_of(script.path, environ, inline)
        except ScenarioError as error:
            raise script.error(str(error).replace(f"{script.path}, line 1: ", ""), "config") from None
    if path is None and isinstance(scenario.config, str):
        path = directory / scenario.config
    nearest = (folder / "triggers.yaml" for folder in (directory, *directory.resolve().parents))
    own = Path(environ.get("AMBIENT_TRIGGERS") or "triggers.yaml")
    return setting_of(path or next((each for each in nearest if each.is_file()), own), environ)
