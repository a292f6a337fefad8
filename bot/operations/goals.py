"""Seeing goals, setting one, and changing its status."""

from typing import Literal

from sqlmodel import Session, col, func, select

from bot.agent.data import clip
from bot.agent.memory import DEFAULT_AGENT
from bot.conversations.threads import open_thread
from bot.delivery.text import literal
from bot.goals import lifecycle, outcomes, thread
from bot.goals.rounds import GoalPhase, Pursuit, Step
from bot.operations.access import OPERATOR, NotAllowed, NotFound, Reader, Sight, ids_of, offer, require_approver
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.goal_input import MAX_TITLE_CHARS, as_typed, check_may_change, find, read_aim
from bot.operations.goal_waits import ActiveGoal, GoalWait
from bot.operations.listing import cadence_of
from bot.operations.typed_text import clean_text
from bot.operations.views import Time, View
from bot.people.directory import is_dm_id
from bot.store import values
from bot.store.tables import Goal, Trigger
from bot.triggers import health
from bot.units import in_utc

STATUSES = ("active", "paused", "achieved", "missed", "dropped")
MAX_TITLE_SAID = 80  # characters of a title in a confirmation that goes on after it
MAX_BACKGROUND_BYTES = 4_000
MAX_EACH = 5  # open goals of one person who is no approver

_SAID = {"active": "Resumed", "paused": "Paused", "achieved": "Marked as achieved", "dropped": "Dropped"}


class GoalEvent(View):
    at: Time
    event: str  # created, edited, measured, a phase, or a status
    text: str  # Markdown for a phase
    by: str | None
    value: float | None  # of a measure that comes down to one number
    changed: tuple[str, ...] = ()  # the keys that an edit changed


class GoalView(View):
    id: int
    title: str
    agent: str
    person: str | None
    status: Literal["active", "paused", "achieved", "missed", "dropped"]
    measure: str | None
    reading: str  # the measure as last read, in words
    deadline: Time | None
    progress: str  # the latest review, in Markdown
    phase: GoalPhase | None  # None between rounds
    steps: list[Step]
    history: list[GoalEvent]  # oldest first
    trigger: str | None  # its name for `wake`, `runs` and `why`
    cadence: str  # in English
    next_run: Time | None
    trouble: str  # why an active goal is failing or held still
    waits: list[GoalWait]  # what an active goal waits for, the most pressing first
    readings: list[GoalEvent]  # those of its present measure, oldest first
    editable: dict[str, str]  # the keys that can be corrected, as they would be typed
    from_vision: bool
    created_at: Time
    updated_at: Time


def goals(ambient: Ambient, reader: Reader = OPERATOR) -> list[GoalView]:
    """The open ones first."""
    with ambient.db.read() as session:
        sight = Sight(ambient, session, reader)
        rows = session.exec(select(Goal).order_by(col(Goal.id))).all()
        views = [_view(ambient, session, row) for row in rows if _sees(session, sight, row)]
    return sorted(views, key=lambda view: STATUSES.index(view.status))


def goal(ambient: Ambient, goal_id: int, reader: Reader = OPERATOR) -> GoalView:
    with ambient.db.read() as session:
        row = find(session, goal_id)
        if not _sees(session, Sight(ambient, session, reader), row):
            raise NotFound(f"There is no goal {goal_id}.")
        return _view(ambient, session, row)


def create(
    ambient: Ambient,
    actor: Actor,
    title: str,
    *,
    agent: str | None = None,
    measure: str | None = None,
    deadline: str | None = None,
    every: str | None = None,
    schedule: str | None = None,
    channel: str | None = None,
) -> GoalView:
    """From what a person typed; an empty text is one not given. With no channel, it posts to the owner."""
    require_approver(ambient, actor, "set a goal")
    typed = {"measure": measure, "deadline": deadline, "every": every, "schedule": schedule, "channel": channel}
    title, typed = clean_text(ambient, title), {key: clean_text(ambient, text) for key, text in typed.items()}
    with ambient.db.write() as session:
        shared, slug = ambient.services.catalog.shared(session), (agent or "").strip() or DEFAULT_AGENT
        if slug not in (known := {DEFAULT_AGENT, *shared.agents}):
            raise Refused(f"There is no agent named '{slug}'{offer(slug, known)}")
        vision = read_aim(ambient, session, title, ambient.people.zone(), **typed)
        row = _new(ambient, actor, agent=None if slug == DEFAULT_AGENT else slug)
        lifecycle.start(session, ambient.now, row, vision, ambient.people.zone(), actor.name)
        return _view(ambient, session, row)


def track_thread(
    ambient: Ambient, actor: Actor, *, channel: str, thread_ts: str, title: str, background: str = ""
) -> str:
    """Make a Slack thread a goal, which reports there. One from a DM is private. `background` is its text."""
    if not ambient.people.is_user(actor.id):
        raise NotAllowed("Only the people on my list can set a goal.")
    words, background = " ".join(clean_text(ambient, title).split()), clean_text(ambient, background)
    with ambient.db.write() as session:
        values.lock(session, "goals")
        here = select(Goal, Trigger).join(Trigger, col(Trigger.id) == Goal.trigger_id)
        for known, trigger in session.exec(here.where(col(Goal.status).in_(lifecycle.OPEN))):
            if thread.root_of(session, known, trigger) == (channel, thread_ts):
                return f"This thread is already goal {known.id}: {known.title}"
        theirs = select(func.count()).where(Goal.person == actor.id, col(Goal.status).in_(lifecycle.OPEN))
        if not ambient.people.is_approver(actor.id) and session.exec(theirs).one() >= MAX_EACH:
            raise Refused(f"You have {MAX_EACH} open goals, which is the limit. Drop one first.")
        short = clip(words, MAX_TITLE_CHARS) if len(words) > MAX_TITLE_CHARS else words
        vision = read_aim(ambient, session, short, ambient.people.zone(), channel=channel)
        row = _new(ambient, actor, private_to=actor.id if is_dm_id(channel) else None)
        said = background or (words if short != words else "")
        Pursuit(background=clip(said, MAX_BACKGROUND_BYTES)).store(row)
        lifecycle.start(session, ambient.now, row, vision, ambient.people.zone(row.private_to), actor.name, thread_ts)
        # Replies are heard only in threads that are known.
        open_thread(session, ambient.now, channel, thread_ts, row.title, private_to=row.private_to)
        return f"Tracking this thread as goal {row.id}: {row.title}"


def set_status(ambient: Ambient, actor: Actor, goal_id: int, status: str, deadline: str | None = None) -> str:
    """`active` resumes a paused goal or reopens one that has ended, at once, with a new `deadline` if one is given."""
    if status not in _SAID:
        raise Refused(f"The status cannot be '{status[:40]}'. It is active, paused, achieved or dropped.")
    deadline = clean_text(ambient, deadline)
    with ambient.db.write() as session:
        row = find(session, goal_id)
        check_may_change(ambient, actor, row)
        trigger = lifecycle.lock(session, row)
        if status == "active":
            return _resume(ambient, session, actor, row, trigger, deadline)
        if row.status not in (*lifecycle.OPEN, status):
            raise Refused(f"Goal {row.id} has ended: it is {row.status}.")
        if row.status == status:
            return f"Goal {row.id} was already {status}."
        _change(ambient, session, actor, row, trigger, status)
        return f"{_SAID[status]} goal {row.id}: {row.title}"


def pause_theirs(ambient: Ambient, session: Session, actor: Actor) -> int:
    """For /loop-stop. Goals that belong to nobody are any approver's. Returns how many were paused."""
    own = col(Goal.person).in_(ids_of(ambient, actor.id))
    theirs = own | col(Goal.person).is_(None) if ambient.people.is_approver(actor.id) else own
    paused = 0
    for row in session.exec(select(Goal).where(Goal.status == "active", theirs).order_by(col(Goal.id))).all():
        trigger = lifecycle.lock(session, row)
        if row.status == "active":
            _change(ambient, session, actor, row, trigger, "paused")
            paused += 1
    return paused


def _change(ambient: Ambient, session: Session, actor: Actor, row: Goal, trigger: Trigger | None, status: str) -> None:
    lifecycle.set_status(session, ambient.services, row, trigger, status, actor.name)
    if trigger and thread.opener_of(session, row):
        thread.post(session, ambient.now, row, trigger, literal(f"{_SAID[status]} by {actor.name}."))


def _resume(ambient: Ambient, session: Session, actor: Actor, row: Goal, trigger: Trigger | None, deadline: str) -> str:
    if trigger is None:
        raise Refused(f"Goal {row.id} ended too long ago to be reopened. Set a new one.")
    was, old_deadline = row.status, row.deadline
    _prepare_to_go_on(ambient, session, row, deadline)
    held = trigger.paused_by or trigger.disabled_at or health.snoozed(trigger, ambient.now)
    if was == "active" and not held and row.deadline == old_deadline:
        return f"Goal {row.id} was already active."
    trigger.snoozed_until = None
    _change(ambient, session, actor, row, trigger, "active")
    lifecycle.look_now(session, ambient.now, row, trigger)
    then = ActiveGoal(ambient, session, row, trigger).what_happens_now(was_achieved=was == "achieved")
    title = f"{row.title[:MAX_TITLE_SAID]}…" if len(row.title) > MAX_TITLE_SAID else f"{row.title.rstrip('.')}."
    return f"{'Resumed' if was in lifecycle.OPEN else 'Reopened'} goal {row.id}: {title} {then}"


def _prepare_to_go_on(ambient: Ambient, session: Session, row: Goal, deadline: str) -> None:
    if deadline and row.vision:
        raise Refused(f"Goal {row.id} is the vision of {row.agent}, so its deadline is changed in the file.")
    zone = ambient.people.zone(row.private_to)
    if moment := read_aim(ambient, session, row.title, zone, deadline=deadline).deadline:
        row.deadline = in_utc(moment, zone)
    if row.status not in lifecycle.OPEN and row.deadline and row.deadline <= ambient.now:
        raise Refused(f"The deadline of goal {row.id} has passed. Give it a new one.")
    agent = ambient.services.catalog.shared(session).agents.get(row.agent or "")
    later = select(Goal.id).where(Goal.agent == row.agent, col(Goal.vision).is_not(None), Goal.id > row.id)
    if (
        row.vision
        and row.status not in lifecycle.OPEN
        and (not (agent and agent.vision) or session.exec(later).first())
    ):
        raise Refused(f"Goal {row.id} is no longer the vision of {row.agent}.")


def _new(ambient: Ambient, actor: Actor, *, agent: str | None = None, private_to: str | None = None) -> Goal:
    person = ambient.people.canonical(actor.id)
    now = ambient.now
    return Goal(title="", person=person, agent=agent, private_to=private_to, created_at=now, updated_at=now)


def _sees(session: Session, sight: Sight, row: Goal) -> bool:
    if row.private_to:
        return row.private_to in sight.ids
    trigger = _trigger_of(session, row)
    return row.person in sight.ids or sight.reaches(thread.place_of(trigger) if trigger else None)


def _trigger_of(session: Session, row: Goal) -> Trigger | None:
    return session.get(Trigger, row.trigger_id) if row.trigger_id else None


def _view(ambient: Ambient, session: Session, row: Goal) -> GoalView:
    trigger, pursuit, off = _trigger_of(session, row), Pursuit.of(row), health.all_off(session, ambient.settings)
    running = trigger if row.status == "active" else None
    active = ActiveGoal(ambient, session, row, running) if running else None
    outcomes.catch_up(session, pursuit.steps)
    if active:
        active.mark_step_under_way(pursuit)
    kept = ("id", "title", "person", "status", "measure", "reading", "deadline", "progress", "created_at", "updated_at")
    return GoalView(
        **{field: getattr(row, field) for field in kept},
        agent=row.agent or DEFAULT_AGENT,
        phase=pursuit.round.phase if pursuit.round else None,
        steps=pursuit.steps,
        history=[GoalEvent(**event) for event in row.history],
        trigger=trigger.name if trigger else None,
        cadence=cadence_of(ambient, trigger) if trigger else "",
        next_run=running.next_fire_at if running and not off else None,
        trouble=health.health_of(running, ambient.settings, ambient.now, off).reason if running else "",
        waits=active.waits() if active else [],
        readings=[GoalEvent(**event) for event in lifecycle.readings(row)],
        editable=as_typed(row, trigger, ambient.people.zone(row.private_to)) if trigger and not row.vision else {},
        from_vision=row.vision is not None,
    )
