"""Telling which replies in Slack's history were said to Ambient, although they do not mention it."""

from collections.abc import Iterable

from bot.listening.words import mentioned
from bot.store.tables import HeardMessage


def mark(thread: Iterable[HeardMessage]) -> None:
    """Of a whole thread, oldest first. As in a chat, that holds while one person talks to the bot alone."""
    people, is_addressed = set(), False
    for message in (each for each in thread if not each.by_bot):
        people.add(message.person)
        if len(people) > 1:
            return
        message.to_bot = message.to_bot or (is_addressed and not mentioned(message.text))
        is_addressed = is_addressed or message.to_bot
