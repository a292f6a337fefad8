"""A reminder of a message, unless somebody answers it, asked for without a model."""

from datetime import datetime
from decimal import Decimal

from bot.conversations.unanswered import asking
from bot.conversations.unanswered.reading import Found
from bot.conversations.unanswered.reading import Spot as Spot
from bot.delivery.slack_messages import ts_of
from bot.delivery.text import plain
from bot.operations.access import NotAllowed
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.reply import refusal_for


def message_to_remind_of(ambient: Ambient, actor: Actor, spot: Spot) -> Found:
    """It asks Slack. Raises Refused if this person cannot be reminded of it."""
    if refusal := refusal_for(ambient, actor.id):
        raise NotAllowed(plain(refusal))
    try:
        return asking.find(ambient.services, actor.id, spot)
    except asking.NotSet as why:
        raise Refused(str(why)) from None


def remind_if_unanswered(ambient: Ambient, actor: Actor, spot: Spot, at: datetime) -> str:
    """The replies that stand there already are no answer. Returns plain words for the person, or raises Refused."""
    found = message_to_remind_of(ambient, actor, spot)
    since = max(found.thread[-1].ts, ts_of(ambient.now), key=Decimal)
    try:
        asking.check_time(ambient.services, actor.id, at)
        with ambient.db.write() as session:
            return asking.set_reminder(session, ambient.services, actor.id, found, at, since=since)
    except asking.NotSet as why:
        raise Refused(str(why)) from None
