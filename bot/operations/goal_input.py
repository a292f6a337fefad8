"""Checking what a person asks of a goal: which goal, whether they may, and what they typed."""

from datetime import time
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.config.agents import Vision
from bot.config.checks import check_vision
from bot.config.fields import ConfigError, parse_spec
from bot.operations.access import MAX_ID, NotAllowed, NotFound, ids_of
from bot.operations.ambient import Actor, Ambient, Refused
from bot.store.tables import Goal, Trigger
from bot.units import in_utc

MAX_TITLE_CHARS = 200
MAX_KEY_CHARS = 2_000  # of any other text
END_OF_DAY = time(23, 59)  # what a deadline with no time means

NOUNS = {"every": "cadence"}  # where a key is no noun itself


def find(session: Session, goal_id: int) -> Goal:
    row = session.get(Goal, goal_id) if 0 < goal_id <= MAX_ID else None
    if row is None:
        raise NotFound(f"There is no goal {goal_id}.")
    return row


def check_may_change(ambient: Ambient, actor: Actor, row: Goal) -> None:
    ids, people = ids_of(ambient, actor.id), ambient.people
    if row.private_to and row.private_to not in ids:
        raise NotFound(f"There is no goal {row.id}.")
    if not people.is_approver(actor.id) and not (row.person in ids and people.is_user(actor.id)):
        raise NotAllowed(f"Only an approver, or whoever set it, can change goal {row.id}.")


def read_aim(ambient: Ambient, session: Session, title: str, zone: ZoneInfo, **typed: str | None) -> Vision:
    """An empty text is one not given. What a person types never reads the environment. Raises Refused."""
    shared, title = ambient.services.catalog.shared(session), " ".join(title.split())
    if not title:
        raise Refused("A goal needs a title.")
    given = {"title": title} | {key: text.strip() for key, text in typed.items() if text and text.strip()}
    for key, text in given.items():
        if len(text) > (limit := MAX_TITLE_CHARS if key == "title" else MAX_KEY_CHARS):
            raise Refused(f"The {NOUNS.get(key, key)} has {len(text):,} characters, and the limit is {limit:,}.")
    if "every" in given and "schedule" in given:
        raise Refused("The cadence is either an interval (every) or a schedule, so keep one of the two.")
    try:
        vision = parse_spec(Vision, given)
        check_vision(vision, shared)
    except ConfigError as error:
        raise Refused(_in_words(error)) from None
    if vision.deadline and in_utc(vision.deadline, zone) <= ambient.now:
        raise Refused(f"The deadline {given['deadline']} has already passed.")
    return vision


def as_typed(row: Goal, trigger: Trigger, zone: ZoneInfo) -> dict[str, str]:
    """The keys that can be corrected, as a person would type their present values."""
    deadline = ""
    if row.deadline:
        local = row.deadline.astimezone(zone)
        deadline = f"{local:%Y-%m-%d}" if local.time() == END_OF_DAY else f"{local:%Y-%m-%dT%H:%M}"
    cadence = {key: str(trigger.spec.get(key, "")) for key in ("every", "schedule")}
    return {"title": row.title, "measure": row.measure or "", "deadline": deadline, **cadence}


def _in_words(error: ConfigError) -> str:
    """A file's errors begin with their key, which means nothing in a form."""
    key = str(error.path[-1]) if error.path else "goal"
    cause = str(error).removeprefix(f"{key}: ").removeprefix(f"'{key}' ")
    subject = f"The {NOUNS.get(key, key)}"
    sentence = f"{subject} {cause}" if cause.startswith("must ") else f"{subject} cannot be used: {cause}"
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."
