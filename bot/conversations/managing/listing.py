"""The answer to "What are you watching?"."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sqlalchemy import func
from sqlmodel import col, select

from bot.agent.data import as_json, clip_values, size
from bot.agent.tool import MAX_LIST_BYTES, ToolError
from bot.conversations import reminders
from bot.conversations.managing.asking import Asking
from bot.conversations.managing.describing import purpose_of
from bot.sources import readers
from bot.store.tables import Json, Message, Trigger
from bot.triggers import access, health, watch_yaml, watches
from bot.triggers.spec import cadence_of

MAX_TEXT_BYTES = 300
MAX_NAMES_BYTES = 700
ELSEWHERE = "These are only those that may be shown here. Say that they can ask in a DM for all of theirs."


def list_triggers(asking: Asking, arguments: Json) -> str:
    if arguments.get("name"):
        return _one(asking, asking.meant(arguments)[0])
    audience = asking.job.audience
    shown = [each for each in access.shown(asking.services, audience) if not reminders.is_spent(each)]
    shown.sort(key=lambda each: not watches.is_watch(each))
    lines: list[str] = []
    for line in _lines(asking, shown):
        if size("\n".join([*lines, line])) > MAX_LIST_BYTES:
            break
        lines.append(line)
    if rest := shown[len(lines) :]:
        names = clip_values(", ".join(each.name for each in rest), MAX_NAMES_BYTES)
        lines.append(f"And {len(rest)} more, which you can ask for by name: {names}")
    return "\n".join([*(lines or ["There are none."]), *([] if audience.alone else [ELSEWHERE])])


def _one(asking: Asking, trigger: Trigger) -> str:
    if not watches.is_watch(trigger):
        if not access.is_shown(asking.job.audience, asking.services, trigger):
            raise ToolError(f"{trigger.name} posts to a place that they cannot read.")
        return f"{next(_lines(asking, [trigger]))}\nIt is not a watch, so there is no YAML to print."
    with asking.services.db.read() as session:
        text = watch_yaml.as_yaml(session, asking.services, trigger)
    return f"{next(_lines(asking, [trigger]))}\nIf they asked for its YAML, give exactly this in a code block:\n{text}"


def _lines(asking: Asking, triggers: Sequence[Trigger]) -> Iterator[str]:
    services, here = asking.services, {each.id for each in asking.of_this_thread()}
    latest = select(Message.trigger, func.max(Message.created_at)).where(col(Message.kind).in_(("post", "card")))
    latest = latest.where(col(Message.trigger).in_([each.name for each in triggers])).group_by(col(Message.trigger))
    with services.db.read() as session:
        everything_off, posted = health.all_off(session, services.settings), dict(session.exec(latest).all())
    for trigger in triggers:
        facts = {
            "name": trigger.name,
            **_what(asking, trigger),
            "state": _state(asking, trigger, everything_off),
            "posts_to": access.place_in_words(services, trigger),
            "last_posted": _time(asking, posted.get(trigger.name)),
            "this_thread_is_about_it": trigger.id in here,
        }
        yield as_json(clip_values({key: value for key, value in facts.items() if value}, MAX_TEXT_BYTES))


def _what(asking: Asking, trigger: Trigger) -> Json:
    job, people, spec = asking.job, asking.services.people, access.spec_of(asking.services, trigger)
    if spec is None:
        return {"kind": f"an entry of {trigger.file}"}
    zone = people.zone(trigger.person)
    timing = {
        "pace": cadence_of(spec, zone),
        "ends": " or ".join(filter(None, ["after one post" if spec.once else None, _time(asking, spec.end(zone))])),
        "model": "at every run" if spec.always_asks else "only for news" if spec.needs_model else "never",
    }
    if watches.is_watch(trigger):
        return {
            "kind": "watch",
            "watches": purpose_of(trigger, spec),
            **timing,
            "made": f"by {people.name(trigger.maker)}, {_time(asking, trigger.created_at)}",
            "asked_at": trigger.origin,
        }
    if trigger.file:
        reads = [name for name in spec.source_names if readers.may_read(job.audience, job.shared, name)]
        return {"kind": f"{trigger.type} in {trigger.file}", "reads": reads, **timing}
    origin = reminders.origin_of(trigger.name)
    return {"kind": origin.noun if origin else trigger.type, "says": origin and reminders.text_of(trigger), **timing}


def _state(asking: Asking, trigger: Trigger, everything_off: str | None) -> str:
    now, settings = asking.job.now, asking.services.settings
    if health.snoozed(trigger, now) and not (everything_off or health.switched_off(trigger, settings)):
        return f"paused until {_time(asking, trigger.snoozed_until)}"
    state = health.health_of(trigger, settings, now, everything_off)
    return f"{'off' if state.colour == 'grey' else 'on'}{state.reason and ': '}{state.reason}"


def _time(asking: Asking, time: datetime | None) -> str | None:
    return f"{time.astimezone(asking.zone):%a %Y-%m-%d %H:%M}" if time else None
