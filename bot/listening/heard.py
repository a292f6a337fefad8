"""The kept messages of the channels that are listened to. Events and readings may come in any order, and twice."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from decimal import Decimal

from sqlmodel import Session, col, delete, select

from bot.config.secrets import scrub
from bot.delivery.slack_messages import SLACKBOT, WRITTEN, edit_ts, files_of, time_of
from bot.delivery.slack_text import is_preview, mentions, objects, text_of
from bot.store import values
from bot.store.database import insert
from bot.store.tables import HeardChange, HeardMessage, Json

MAX_TEXT_CHARS = 4_000
BATCH = 400  # messages in one statement

# What a HeardChange tells of. A reaction's is followed by its name and its person, with spaces between.
DELETED, TO_BOT, THREAD_READ, REACTION = "deleted", "to bot", "thread read", "reaction"

_COLUMNS = tuple(HeardMessage.model_fields)

Key = tuple[str, str]  # a channel and a `ts`


def lock(session: Session) -> None:
    """Whatever changes the heard channels or their messages takes this first."""
    values.lock(session, "heard")


def from_slack(
    channel: str, message: Json, bot_user: str | None = None, secrets: Collection[str] = ()
) -> HeardMessage | None:
    """None for a join and the like, a tombstone, and what Ambient wrote. The previews of links are left out."""
    ts, person = message["ts"], message.get("user")
    if message.get("subtype") not in WRITTEN or (bot_user and person == bot_user):
        return None
    attached = [each for each in objects(message.get("attachments")) if not is_preview(each)]
    reactions = (each for each in objects(message.get("reactions")) if "name" in each)
    edit, to_bot = edit_ts(message), bool(bot_user) and mentions(message.get("text") or "", bot_user)
    said = text_of(message | {"attachments": attached}, bot_user)  # which drops the mention
    return HeardMessage(
        channel=channel,
        ts=ts,
        thread_ts=message.get("thread_ts") if message.get("thread_ts") != ts else None,
        person=person,
        by_bot=bool(message.get("bot_id")) or message.get("subtype") == "bot_message" or person in (None, SLACKBOT),
        text=scrub(f"<@{bot_user}> {said}" if to_bot else said, secrets)[:MAX_TEXT_CHARS],
        has_files=bool(files_of(message)),
        reactions={each["name"]: list(each.get("users") or ()) for each in reactions},
        written_at=time_of(ts),
        edited_at=time_of(edit) if edit else None,
        to_bot=to_bot,
    )


def keep(session: Session, messages: Iterable[HeardMessage], read_at: datetime | None = None) -> list[HeardMessage]:
    """Store them, undoing no later edit, deletion or reaction. Gives those that are new or have changed.

    `read_at` is when the reading of Slack began that they come from. Only a reading replaces a message's reactions.
    """
    given = sorted(messages, key=lambda each: each.edited_at or each.written_at)
    changed: dict[Key, HeardMessage] = {}
    for start in range(0, len(given), BATCH):
        batch = given[start : start + BATCH]
        kept, changes = stored(session, batch), _changes(session, batch, read_at)
        new: dict[Key, HeardMessage] = {}
        for message in batch:
            key = message.channel, message.ts
            if any(each.what == DELETED for each in changes[key]):
                continue
            if (row := kept.get(key) or new.get(key)) is None:
                new[key] = changed[key] = message
                _apply(message, changes[key])
            elif _update(row, message, changes[key], was_read=read_at is not None):
                changed[key] = row
        if new:
            rows = [{name: getattr(each, name) for name in _COLUMNS} for each in new.values()]
            session.connection().execute(insert(session, HeardMessage).on_conflict_do_nothing(), rows)
    return list(changed.values())


def forget(session: Session, now: datetime, channel: str, ts: str) -> None:
    """It was deleted."""
    note(session, now, channel, ts, DELETED)
    session.exec(delete(HeardMessage).where(col(HeardMessage.channel) == channel, col(HeardMessage.ts) == ts))


def react(
    session: Session, now: datetime, channel: str, ts: str, name: str, person: str, *, added: bool, version: str
) -> HeardMessage | None:
    """`version` is Slack's time of the event. Gives the message, if it is kept and this is the latest word."""
    what = f"{REACTION} {name} {person}"
    last = session.get(HeardChange, (channel, ts, what))
    if last and Decimal(last.version) > Decimal(version):
        return None
    change = note(session, now, channel, ts, what, version, holds=added)
    if message := session.get(HeardMessage, (channel, ts)):
        _apply(message, [change])
    return message


def note_to_bot(session: Session, now: datetime, channel: str, ts: str) -> None:
    """Ambient answers it, although it has no mention."""
    change = note(session, now, channel, ts, TO_BOT)
    if message := session.get(HeardMessage, (channel, ts)):
        _apply(message, [change])


def note(
    session: Session, now: datetime, channel: str, ts: str, what: str, version: str = "", *, holds: bool = True
) -> HeardChange:
    return session.merge(HeardChange(channel=channel, ts=ts, what=what, version=version, holds=holds, noted_at=now))


def in_channel(session: Session, channel: str, since: datetime) -> list[HeardMessage]:
    """Oldest first, replies among them."""
    query = select(HeardMessage).where(HeardMessage.channel == channel, HeardMessage.written_at >= since)
    return list(session.exec(query.order_by(col(HeardMessage.written_at))))


def stored(session: Session, messages: Sequence[HeardMessage]) -> dict[Key, HeardMessage]:
    """The rows of those that are kept."""
    query = select(HeardMessage).where(
        col(HeardMessage.channel).in_({each.channel for each in messages}),
        col(HeardMessage.ts).in_({each.ts for each in messages}),
    )
    return {(each.channel, each.ts): each for each in session.exec(query)}


def _changes(
    session: Session, messages: Sequence[HeardMessage], read_at: datetime | None
) -> defaultdict[Key, list[HeardChange]]:
    """Those that the messages cannot show yet. Slack's own list is truer than any event that came before it."""
    query = select(HeardChange).where(
        col(HeardChange.channel).in_({each.channel for each in messages}),
        col(HeardChange.ts).in_({each.ts for each in messages}),
    )
    found: defaultdict[Key, list[HeardChange]] = defaultdict(list)
    for change in session.exec(query):
        if read_at is None or change.noted_at >= read_at or change.what == TO_BOT:
            found[change.channel, change.ts].append(change)
    return found


def _update(row: HeardMessage, message: HeardMessage, changes: Sequence[HeardChange], *, was_read: bool) -> bool:
    """Whether it has changed. Slack times edits to the second, so of two in one second the last to come stands."""
    before = row.text, row.has_files, row.reactions, row.to_bot
    if (message.edited_at or message.written_at) >= (row.edited_at or row.written_at):
        row.text, row.has_files, row.edited_at = message.text, message.has_files, message.edited_at
        row.to_bot = row.to_bot or message.to_bot
    if was_read:
        row.reactions = message.reactions
        _apply(row, changes)
    return before != (row.text, row.has_files, row.reactions, row.to_bot)


def _apply(message: HeardMessage, changes: Iterable[HeardChange]) -> None:
    for change in changes:
        if change.what == TO_BOT:
            message.to_bot = True
        elif change.what.startswith(REACTION):
            _, name, person = change.what.split(" ")
            people = message.reactions.get(name, [])
            if (person in people) != change.holds:
                people = [*people, person] if change.holds else [each for each in people if each != person]
                message.reactions = {key: each for key, each in (message.reactions | {name: people}).items() if each}
