"""The messages that a model must see to judge a suspect."""

from bot.listening.suspects import Suspect
from bot.listening.talk import Talk, order
from bot.store.tables import HeardMessage


def surroundings(suspect: Suspect, talk: Talk) -> list[HeardMessage]:
    """Oldest first, with the suspect among them."""
    message = suspect.message
    near = [
        *talk.thread_before(message)[:1],
        message,
        *talk.thread_after(message)[-4:],
        *talk.channel_after(message, 4),
    ]
    return sorted(near, key=order)
