"""What Ambient says, once, in a channel that it begins to listen to."""

import math
from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session

from bot.delivery import outbox
from bot.delivery.text import literal
from bot.listening import retention
from bot.listening.listeners import Listener
from bot.runs.services import Services
from bot.store.tables import HeardChannel

KIND = "listening"

_LOOKS_FOR = {"questions": "questions that nobody has answered", "promises": "promises whose time has come"}


def tell(session: Session, services: Services, channel: HeardChannel, listeners: Sequence[Listener]) -> None:
    if channel.told_at:
        return
    channel.told_at = services.clock.now()
    found = {
        kind for each in listeners if each.keys for kind in (each.keys.find if each.keys.budget_usd else ["questions"])
    }
    what = ", and ".join(words for kind, words in _LOOKS_FOR.items() if kind in found)
    days = math.ceil(max(map(retention.usual_for, listeners)) / timedelta(days=1))
    owner = services.people.name() if services.people.has_owner else "whoever runs this app"
    text = (
        f"From now on I listen in this channel for {what}. I read what everyone writes here, "
        "and may show a possible one to an AI model, with the messages around it.\n\n"
        f"I keep messages for {days} days, or while one of those is open, and never for more than "
        f"{retention.LONGEST.days} days. What I report keeps a short quote. My copies follow your edits and deletions. "
        f"To ask about this, or to have it switched off, talk to {literal(owner)}."
    )
    outbox.post(session, channel.told_at, text, to=channel.id, kind=KIND, footer="no model")
