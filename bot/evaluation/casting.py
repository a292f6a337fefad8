"""Readying a case before anything is spent: its configuration, its items, and the model that it is played with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.config.load import Loaded
from bot.config.shared import Shared
from bot.config.sources import BUILT_IN_SOURCES, STATUS_SOURCE
from bot.evaluation.cases import Case
from bot.evaluation.givens import Item
from bot.evaluation.labels import OF_ITEMS, Labels
from bot.settings import PROVIDER_VARIABLES, Settings
from bot.simulation.setting import Setting, setting_for
from bot.simulation.world import items_of
from bot.sources.errors import SourceError
from bot.sources.statuspage import StatuspageSource
from bot.sources.tables import TABLES
from bot.store.tables import Json
from bot.units import did_you_mean, in_utc

_NOT_IN_A_CASE = "AMBIENT_DISABLED", "ANTHROPIC_STATUS_DISABLED"  # they would keep it from the model


@dataclass(frozen=True)
class Ready:
    case: Case
    setting: Setting
    start: datetime
    items: list[Item]  # all that its scenario gives


def ready(case: Case, installation: Settings) -> Ready:
    """A case that holds its own configuration takes no variable of the installation's. Raises ScenarioError."""
    script = case.script
    own = isinstance(script.scenario.config, dict | list)
    environ = {} if own else {name: text for name, text in installation.environ.items() if name not in _NOT_IN_A_CASE}
    zone = "UTC" if own else str(installation.timezone or installation.machine_zone)
    setting = setting_for(script, None, {**environ, "AMBIENT_TIMEZONE": zone})
    local = setting.settings.timezone or ZoneInfo(zone)
    assert script.scenario.start
    start = in_utc(script.scenario.start, local)
    for index, moment in enumerate(script.timeline(start, local)):
        if moment >= start + script.scenario.for_:
            raise script.error("it comes after the end; make 'for' longer", "events", index, "at")
    items = list(_items(case, setting, local))
    if isinstance(case.labels, Labels):
        _check_labels(case, case.labels, setting.loaded, items)
    return Ready(case, setting, start, items)


def cast(setting: Setting, installation: Settings, prices: Json, model: str | None) -> Setting:
    """With the installation's models and `prices`, and no fallback. A `model` takes the place of every other.

    A price depends on where its model is served, and the money is real, so a case has no say in either.
    """
    models = {"model": model or installation.model, "fast_model": model or installation.fast_model}
    environ = setting.settings.environ | {name: installation.environ.get(name, "") for name in PROVIDER_VARIABLES}
    settings = setting.settings.model_copy(update={**models, "fallback_model": None, "environ": environ})
    raw, triggers = {**setting.loaded.shared.raw, "prices": prices}, setting.loaded.triggers
    if model:
        raw["agents"] = {name: _without_model(agent) for name, agent in raw.get("agents", {}).items()}
        triggers = [replace(entry, raw=_without_model(entry.raw)) for entry in triggers]
    loaded = replace(setting.loaded, triggers=triggers, shared=Shared.parse(raw, settings.environ))
    return replace(setting, loaded=loaded, settings=settings)


def models_of(setting: Setting) -> list[str]:
    """All that a run of it could ask."""
    loaded, settings = setting.loaded, setting.settings
    triggers = (entry.spec.model for entry in loaded.triggers if "model" in entry.raw)
    named = [settings.model, settings.fast_model, *triggers, *(agent.model for agent in loaded.shared.agents.values())]
    return list(dict.fromkeys(filter(None, named)))


def _without_model(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if key != "model"} if isinstance(entry, Mapping) else entry


def _items(case: Case, setting: Setting, zone: ZoneInfo) -> Iterator[Item]:
    script, scenario = case.script, case.script.scenario
    known = {**TABLES, STATUS_SOURCE: StatuspageSource(url=setting.settings.status_url)} | setting.loaded.shared.sources
    given: list[tuple[tuple[str | int, ...], Json]] = [((), scenario.sources)]
    given += [(("people", name), person.sources) for name, person in scenario.people.items()]
    given += [(("events", index), event.sources) for index, event in enumerate(scenario.events)]
    for keys, sources in given:
        for name, written in sources.items():
            if name not in known:
                hint = did_you_mean(name, [*setting.loaded.shared.sources, *BUILT_IN_SOURCES])
                raise script.error(f"there is no source '{name}'{hint}", *keys, "sources", name)
            try:
                fields = items_of(written, known[name], zone)
            except (ValueError, SourceError) as error:
                raise script.error(f"{name}: {error}", *keys, "sources", name) from None
            yield from (Item(name, known[name].noun or known[name].item_noun, each) for each in fields)


def _check_labels(case: Case, labels: Labels, loaded: Loaded, items: list[Item]) -> None:
    """A label that names nothing would pass or fail whatever the model did."""
    ids = list(dict.fromkeys(item.id for item in items))
    for key in OF_ITEMS:
        for label in getattr(labels, key):
            sources = sorted({item.source for item in items if item.goes_by(label)})
            if not sources:
                hint = did_you_mean(label, ids) or (f"; their ids are {', '.join(ids[:20])}" if ids else "")
                raise case.script.error(f"no item of this case has the id '{label}'{hint}", "labels", key)
            if len(sources) > 1:
                message = f"several sources have an item '{label}'; say which, as in {sources[0]}/{label}"
                raise case.script.error(message, "labels", key)
    triggers = [entry.name for entry in loaded.triggers]
    if labels.trigger and labels.trigger not in triggers:
        message = f"there is no trigger '{labels.trigger}'{did_you_mean(labels.trigger, triggers)}"
        raise case.script.error(message, "labels", "trigger")
