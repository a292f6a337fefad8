"""Printing and deleting a watch, for the commands and the dashboard."""

from bot.operations.access import OPERATOR, NotAllowed, Sight, triggers_to_change, visible_trigger
from bot.operations.ambient import Actor, Ambient, Refused
from bot.store.tables import Trigger
from bot.triggers import pausing, watch_yaml, watches


def as_yaml(ambient: Ambient, name: str) -> str:
    """For the operator, who is told only that another person's own watch exists."""
    with ambient.db.read() as session:
        watch = _watch(visible_trigger(ambient, session, name, OPERATOR))
        if watch.person not in (None, *Sight(ambient, session, OPERATOR).ids):
            raise NotAllowed(f"{watch.name} is private to {ambient.people.name(watch.person)}.")
        return watch_yaml.as_yaml(session, ambient.services, watch)


def delete(ambient: Ambient, actor: Actor, name: str) -> str:
    watch = _watch(triggers_to_change(ambient, actor, name, quieten=True)[0])
    with ambient.db.write() as session:
        pausing.delete(session, ambient.services, watch.id, actor.id)
    return f"Deleted {watch.name}."


def _watch(trigger: Trigger) -> Trigger:
    if not watches.is_watch(trigger):
        where = f": it is written in {trigger.file}, line {trigger.line}" if trigger.file else ""
        raise Refused(f"{trigger.name} is not a watch{where}.")
    return trigger
