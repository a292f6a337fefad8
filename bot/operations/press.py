"""What each button does, in Slack and on the dashboard."""

from collections.abc import Callable

from bot.approvals import cards
from bot.conversations.feedback.work import CHOOSE
from bot.goals.thread import GOAL_BUTTONS
from bot.operations import alerts, closing, goals, less, memory, pause, rules, schedules, stop
from bot.operations.access import NotFound, Reader, is_id
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.decide import decide
from bot.operations.labels import label_of
from bot.operations.reactions import count_reaction
from bot.operations.why import why_run
from bot.store.tables import Message, Trigger
from bot.triggers.posts import LESS

CONVERSATION_BUTTONS = ("follow_up_cancel", "follow_up_done", "follow_up_snooze")
UNDO = {"mute": "unmute", "snooze": "unsnooze"}  # the button that takes each back
_SWITCHES: dict[str, Callable[[Ambient, Actor, str], str]] = {
    "mute": pause.mute,
    "unmute": pause.resume,
    "snooze": pause.snooze,
    "unsnooze": pause.unsnooze,
}
_ELSEWHERE: dict[str, Callable[[Ambient, Actor, str, str], str]] = {
    **dict.fromkeys(alerts.BUTTONS, alerts.press),
    **dict.fromkeys(closing.BUTTONS, closing.press),
    **dict.fromkeys(CONVERSATION_BUTTONS, stop.press),
}
_UNKNOWN = "That button is not one that I know."


def press(ambient: Ambient, actor: Actor, action: str, value: str, channel: str | None = None) -> str:
    """Returns plain words for the person, or raises Refused. `channel` is where the button stood.

    An `edit` button opens a form, which is the caller's to show: see `decide.card_to_decide` and `decide.edit`.
    """
    if action in ("approve", "reject"):
        return _decide(ambient, actor, value, action == "approve")
    if action in _ELSEWHERE:
        return _ELSEWHERE[action](ambient, actor, action, value)
    if action == "why":
        explanation = why_run(ambient, _id(value), Reader(actor.id, [channel] if channel else []))
        _count(ambient, explanation.trigger)
        return explanation.text
    if action in _SWITCHES:
        return _switch(ambient, actor, action, _trigger(ambient, _id(value)))
    if action == LESS:
        return _less(ambient, actor, _id(value))
    if action == CHOOSE:
        post, trigger, when = [*value.split(":", 2), "", ""][:3]
        return less.choose(ambient, actor, _id(post), _id(trigger), when)
    if action == "schedule_delete":
        return schedules.delete_listed(ambient, actor, _id(value))
    if action == "remove_rule":
        return rules.remove(ambient, actor, _id(value))
    if action in GOAL_BUTTONS:
        return goals.set_status(ambient, actor, _id(value), GOAL_BUTTONS[action])
    if action == "forget":
        return memory.forget(ambient, actor, _id(value.partition(":")[0]), channel)
    raise Refused(_UNKNOWN)


def read_card_button(value: str) -> tuple[int, int]:
    """The approval's id, and the revision that the person saw. Raises Refused."""
    try:
        return cards.read_button(value)
    except ValueError:
        raise Refused(_UNKNOWN) from None


def _decide(ambient: Ambient, actor: Actor, value: str, approve: bool) -> str:
    approval_id, revision = read_card_button(value)
    decision = decide(ambient, actor, approval_id, approve, revision)
    if not decision.taken or decision.approval is None:
        raise Refused(decision.text)
    _count(ambient, decision.approval.trigger)
    return decision.text


def _switch(ambient: Ambient, actor: Actor, action: str, trigger: Trigger) -> str:
    name, label = trigger.name, label_of(ambient, trigger, Reader(actor.id))
    words = _SWITCHES[action](ambient, actor, name)
    if action in UNDO:
        _count(ambient, name)
    return words if label == name else words.replace(name, f"“{label}”", 1)  # a command further on needs the name


def _less(ambient: Ambient, actor: Actor, post_id: int) -> str:
    words = less.less_like(ambient, actor, post_id)
    with ambient.db.write() as session:
        count_reaction(ambient, session, session.get_one(Message, post_id).trigger)
    return words


def _id(value: str) -> int:
    if not is_id(value):
        raise Refused(_UNKNOWN)
    return int(value)


def _trigger(ambient: Ambient, trigger_id: int) -> Trigger:
    with ambient.db.read() as session:
        trigger = session.get(Trigger, trigger_id)
    if trigger is None or trigger.removed_at:
        raise NotFound("That trigger no longer exists.")
    return trigger


def _count(ambient: Ambient, trigger: str | None) -> None:
    with ambient.db.write() as session:
        count_reaction(ambient, session, trigger)
