"""A goal's thread: posting its progress there, and reading what people answer."""

from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.conversations.threads import thread_at
from bot.delivery import outbox
from bot.delivery.outbox import OWNER, Button
from bot.delivery.text import literal
from bot.store.tables import Goal, Message, Run, Trigger, Turn

GOAL_BUTTONS = {"goal_pause": "paused", "goal_resume": "active", "goal_achieve": "achieved", "goal_drop": "dropped"}
MAX_REPLIES = 10

_LABELS = {"goal_pause": "Pause", "goal_resume": "Resume", "goal_achieve": "Achieved", "goal_drop": "Drop"}
_OFFERED = {"active": ("goal_pause", "goal_achieve", "goal_drop"), "paused": ("goal_resume", "goal_drop")}


def post(
    session: Session, now: datetime, goal: Goal, trigger: Trigger, text: str, run: Run | None = None, footer: str = ""
) -> None:
    """Under the goal's first message; as that message if there is none, or its record has been pruned."""
    why = [Button("why", "Why?", str(run.id))] if run else []
    steer = [Button(action, _LABELS[action], str(goal.id)) for action in _OFFERED.get(goal.status, ())]
    opener = opener_of(session, goal)
    message = outbox.post(
        session,
        now,
        text,
        to=place_of(trigger),
        kind="reply" if opener or trigger.thread_ts else "post",
        run=run,
        parent_id=opener.id if opener else None,
        thread_ts=None if opener else trigger.thread_ts,
        footer=footer,
        buttons=[*why, *steer],
        private_to=goal.private_to,
    )
    goal.opener_id = (opener or message).id


def opener_of(session: Session, goal: Goal) -> Message | None:
    return session.get(Message, goal.opener_id) if goal.opener_id else None


def place_of(trigger: Trigger) -> str:
    return str(trigger.spec.get("channel") or trigger.person or OWNER)


def root_of(session: Session, goal: Goal, trigger: Trigger) -> tuple[str, str] | None:
    """The channel and the ts of its thread, once it has one."""
    if trigger.thread_ts:
        return place_of(trigger), trigger.thread_ts
    opener = opener_of(session, goal)
    return (opener.channel, opener.ts) if opener and opener.channel and opener.ts else None


def heading(goal: Goal, zone: ZoneInfo) -> str:
    """What a goal is, for its first message."""
    facts = [
        f"Measure: {goal.measure}" if goal.measure else "",
        f"Now: {goal.reading}" if goal.reading else "",
        f"Deadline: {goal.deadline.astimezone(zone):%a %d %b %Y, %H:%M}" if goal.deadline else "",
        f"Agent: {goal.agent}" if goal.agent else "",
    ]
    return "\n".join([f"🎯 **Goal {goal.id}: {literal(goal.title)}**", *map(literal, filter(None, facts))])


def replies(session: Session, goal: Goal, trigger: Trigger) -> list[Turn]:
    """The last that people wrote in its thread, oldest first."""
    root = root_of(session, goal, trigger)
    thread = thread_at(session, *root) if root else None
    if thread is None:
        return []
    written = select(Turn).where(Turn.conversation == thread.lane, Turn.role == "user", ~col(Turn.refused))
    return list(session.exec(written.order_by(col(Turn.id).desc()).limit(MAX_REPLIES)))[::-1]
