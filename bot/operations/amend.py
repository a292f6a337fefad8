"""Taking in that a Slack message was edited or deleted. Nothing is answered for it."""

from collections.abc import Sequence

from bot.conversations import changes, threads
from bot.conversations.changes import Change
from bot.delivery import outbox
from bot.listening import following
from bot.operations.ambient import Ambient
from bot.operations.reply import as_stored
from bot.store.tables import Json


def edit(
    ambient: Ambient,
    *,
    channel: str,
    ts: str,
    thread_ts: str | None,
    version: str,
    text: str,
    files: Sequence[Json],
    asker: str | None,
) -> None:
    """`version` is Slack's time of the edit, and `asker` its author if it addresses the bot."""
    with ambient.db.write() as session:
        words, kept = as_stored(text, files, ambient.services.catalog.shared(session).secrets)
        change = Change(channel, ts, version, text=words, files=kept)
        stored, root = changes.turns_at(session, channel, ts), thread_ts or ts
        is_ours = threads.thread_at(session, channel, root) or outbox.message_at(session, channel, root)
        if not (stored or is_ours or (asker and ambient.people.is_user(asker))):
            return
        may_come = not stored and float(version) - float(ts) < changes.NOTED_FOR.total_seconds()
        if changes.note(session, ambient.now, change, hold=may_come):
            for thread_id, turn in stored:
                changes.apply(session, ambient.services, thread_id, turn, change)


def delete(ambient: Ambient, *, channel: str, ts: str) -> None:
    change = Change(channel, ts, ts, deleted=True)
    with ambient.db.write() as session:
        changes.note(session, ambient.now, change, hold=False)
        for thread_id, turn in changes.turns_at(session, channel, ts):
            changes.apply(session, ambient.services, thread_id, turn, change)
        if post := outbox.message_at(session, channel, ts):
            post.refused = True  # which keeps it out of prompts
    with ambient.db.write() as session:  # a loose end may lie in a place that is not listened to, as a reminder's does
        following.follow(session, ambient.services, channel, [], [ts])
