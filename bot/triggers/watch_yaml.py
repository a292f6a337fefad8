"""A watch as the entries of triggers.yaml that would do the same."""

from collections.abc import Mapping
from io import StringIO
from typing import Any

from sqlmodel import Session

from bot.config.links import inert
from bot.config.secrets import as_typed
from bot.runs.services import Services
from bot.store.tables import Json, Trigger
from bot.triggers import rules
from bot.triggers.access import place_of

HEAD = (
    "# Add each entry to its section of triggers.yaml. Then delete the watch, or both will post.\n"
    "# The entry takes its name, and the watch gets a number after it.\n"
)


def as_yaml(session: Session, services: Services, watch: Trigger) -> str:
    """With the sources of its links and its rules. What it had from its maker, their zone and their DM, is written."""
    from ruamel.yaml import YAML

    spec = services.catalog.spec(watch)
    zone = spec.zone(services.people.zone(watch.person))
    entry = {"name": watch.name, **watch.spec, "channel": place_of(services, watch), "timezone": zone.key}
    made = [rule for rule in rules.of(session, watch.id) if rule.maker]
    in_force = [rule for rule in made if rules.applies(rule, spec)]
    if hiding := [rule.expression for rule in in_force if rule.expression]:
        entry["ignore"] = [*(each.text for each in spec.ignore), *hiding]
    if standing := [rule.instruction for rule in in_force if rule.instruction]:
        entry["instructions"] = "\n".join(filter(None, [spec.instructions, *standing]))
    sources = {name: {**link, "url": inert(link["url"])} for name, link in watch.links.items()}
    sections: Json = {"sources": sources, "triggers": [entry]} if sources else {"triggers": [entry]}
    writer, text = YAML(), StringIO()
    writer.width = 100_000
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(_escaped(sections), text)
    return HEAD + text.getvalue()


def _escaped(value: Any) -> Any:
    """A watch never reads the environment, and its entry in the file must not."""
    if isinstance(value, Mapping):
        return {key: _escaped(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_escaped(each) for each in value]
    return as_typed(value) if isinstance(value, str) else value
