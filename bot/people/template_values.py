"""People as the values `person` and `people` of a template."""

from bot.config.shared import Shared
from bot.config.templates import PersonValue
from bot.people.directory import LOCAL, People
from bot.people.roster import Person


def for_source(people: People, shared: Shared, id: str) -> PersonValue:
    """With their secrets, but not their name in Slack, which they could change to steer a query or a command."""
    person = people.person(id, shared.people)
    fields = {"name": person.key, **person.spec.all} if person else {}
    return _value(people.name(id), id, person, fields)


def for_message(people: People, shared: Shared, id: str) -> PersonValue:
    name, person = people.name(id), people.person(id, shared.people)
    return _value(name, id, person, {"name": name, **(person.accounts if person else {})})


def everybody(people: People, shared: Shared) -> list[PersonValue]:
    return [
        _value(each.name, each.id or each.spec.slack, each, {"name": each.name, **each.accounts})
        for each in people.everybody(shared.people)
    ]


def _value(name: str, id: str, person: Person | None, fields: dict[str, str]) -> PersonValue:
    known = {"key": person.key} if person else {}
    if person or id != LOCAL:
        known["slack"] = id
    return PersonValue(known | fields, name, listed=person is not None)
