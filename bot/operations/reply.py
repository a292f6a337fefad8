"""Taking in what a person wrote: answering it, refusing it, or only listening."""

import logging
import re
import uuid
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from bot.config.secrets import scrub, scrub_data
from bot.config.triggers import trigger_types
from bot.conversations import changes, scheduling, threads
from bot.conversations.threads import ONLY_FILES
from bot.conversations.transcript import ANSWER
from bot.delivery import outbox
from bot.delivery.outbox import INBOX
from bot.delivery.slack_messages import time_of
from bot.delivery.text import literal
from bot.loose_ends import telling
from bot.operations import alerts, stop
from bot.operations.access import MAX_ID, NotAllowed, NotFound, ids_of
from bot.operations.ambient import Actor, Ambient, Refused
from bot.people.directory import is_dm_id
from bot.sources.slack import SlackSource
from bot.store import tallies
from bot.store.database import insert
from bot.store.runs import wake_run
from bot.store.tables import Event, Json, LooseEnd, Message, Phase, Run, RunKind, Thread, Trigger, Turn
from bot.triggers.posts import LESS

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARS = 40_000  # as in Slack
MAX_EARLIER = 100
REFUSAL = "Sorry, I only answer the people on my list. Whoever runs me can add you to `people` or `AMBIENT_USERS`."
NO_OWNER = "I have no owner yet. If that is you, put `AMBIENT_OWNER={id}` in my `.env` and start me again."
NO_WORDS = "(They wrote nothing but your name.)"

_STOP = re.compile(r"[\s`*_]*(?:/?loop[- ]?stop|stop)[\s`*_.!]*", re.I)
_CALLS_SOMEONE = re.compile(r"<(?:@[UW]|!(?:here|channel|everyone|subteam))")


@dataclass(frozen=True)
class Earlier:
    """A message that stood in a thread before the bot was brought into it."""

    person: str | None
    text: str
    ts: str
    ours: bool = False
    files: Sequence[Json] = ()


@dataclass(frozen=True)
class _Heard:
    actor: Actor
    channel: str
    ts: str
    thread_ts: str
    text: str
    direct: bool
    mentioned: bool
    files: Sequence[Json] = ()

    @property
    def addresses_us(self) -> bool:
        return self.direct or self.mentioned


def reply(
    ambient: Ambient,
    actor: Actor,
    *,
    channel: str,
    ts: str,
    thread_ts: str | None,
    text: str,
    direct: bool,
    mentioned: bool,
    files: Sequence[Json] = (),
    earlier: Callable[[], Sequence[Earlier]] | None = None,
) -> Run | None:
    """Store a Slack message, and return the run that will answer it, if one will. The same message counts once.

    `earlier` reads the thread from Slack. It is called only when the bot is first addressed in one.
    """
    heard = _Heard(actor, channel, ts, thread_ts or ts, text, direct, mentioned, files)
    if meant := _alerts_meant(ambient, heard):
        _acknowledge(ambient, heard, meant)
        return None
    with ambient.db.read() as session:
        thread = threads.thread_at(session, channel, heard.thread_ts)
        concerns_us = thread is not None or outbox.message_at(session, channel, heard.thread_ts) is not None
    if not (concerns_us or heard.addresses_us):
        return None
    if heard.addresses_us and (refusal := refusal_for(ambient, actor.id)):
        _refuse(ambient, heard, refusal)
        if direct or not concerns_us:
            return None
    joins = heard.addresses_us and heard.thread_ts != ts and not (thread and thread.addressed)
    before = _read(earlier) if earlier and joins and ambient.people.is_user(actor.id) else ()
    with ambient.db.write() as session:
        run = _take_in(ambient, session, heard, before)
    return run if run and run.phase != Phase.DONE else None


def reply_in_inbox(
    ambient: Ambient, actor: Actor, text: str, message_id: int | None = None, *, thread_id: int | None = None
) -> Run:
    """From the terminal or the dashboard: a new conversation, or a reply to a message or a thread of the inbox.

    A reply of `stop` stops that thread; the run that is returned has then finished already. Raises Refused.
    """
    if not text.strip():
        raise Refused("The message is empty.")
    if len(text) > MAX_MESSAGE_CHARS:
        raise Refused(f"The message is longer than the limit of {MAX_MESSAGE_CHARS:,} characters.")
    if ambient.people.owner not in ids_of(ambient, actor.id):
        raise NotAllowed("The inbox is the owner's.")
    owner, ts = Actor(ambient.people.owner, actor.name), f"chat-{uuid.uuid4().hex[:16]}"
    with ambient.db.read() as session:
        if message_id is not None:
            thread_ts = _inbox_thread(ambient, session, message_id)
        else:
            thread_ts = ts if thread_id is None else _own_thread(ambient, session, thread_id)
    heard = _Heard(owner, INBOX, ts, thread_ts, text, direct=True, mentioned=False)
    meant = _alerts_meant(ambient, heard)
    words = alerts.by_word(ambient, owner, meant) if meant else None
    with ambient.db.write() as session:
        run = _take_in(ambient, session, heard, (), answer=words)
    assert run is not None  # it is new, from the owner, and for us
    return run


def refusal_for(ambient: Ambient, person: str) -> str | None:
    """What to tell someone who may not use the bot, as Markdown. None for anyone who may."""
    if ambient.people.is_user(person):
        return None
    return REFUSAL if ambient.people.has_owner else NO_OWNER.format(id=person)


def ask_for_answer(ambient: Ambient, session: Session, thread: Thread, turn: Turn, **given: Any) -> Run:
    """`thread` is locked."""
    now = ambient.now
    thread.addressed, thread.stopped = True, False
    for kind in (RunKind.REFLECTION, RunKind.FOLLOW_UP):
        for other in threads.unfinished(session, thread, kind):
            if other.phase != Phase.WAITING:  # it may hold the lane while it waits for a model; woken, it gives way
                wake_run(session, other.id, now)
    message = {"turn": turn.id, "person": turn.person, "channel": thread.channel, "ts": turn.ts, **given}
    return threads.add_thread_run(session, now, thread, RunKind.CHAT, "message", **message)


def thread_under(ambient: Ambient, session: Session, post: Message, person: str) -> Thread:
    """The thread of a post, locked. The dashboard also shows posts under which this person cannot write.

    Those get a thread in the inbox: they are unsent, or outside Slack, or in somebody else's DM.
    """
    reader = post.private_to or ambient.people.reader(post.to)
    is_anothers = is_dm_id(post.channel or "") and reader not in (None, *ids_of(ambient, person))
    if post.channel and post.ts and (post.parts or post.channel == INBOX) and not is_anothers:
        channel, thread_ts = post.channel, post.thread_ts or post.ts
    else:
        channel, thread_ts = INBOX, f"about-{post.key}"
    private_to = person if channel == INBOX or is_dm_id(channel) else None
    opening = telling.without_quotes(post.text)
    thread = threads.open_thread(session, ambient.now, channel, thread_ts, opening, private_to=private_to)
    _catch_up(ambient, session, thread, outbox.message_at(session, channel, thread_ts), ())
    thread.person = person
    return thread


def as_stored(text: str, files: Sequence[Json], secrets: Collection[str]) -> tuple[str, list[Json]]:
    """A message's words and files as a turn holds them."""
    words = scrub(text, secrets)[:MAX_MESSAGE_CHARS].strip()
    return words or (ONLY_FILES if files else NO_WORDS), scrub_data(list(files), secrets)


def _alerts_meant(ambient: Ambient, heard: _Heard) -> list[LooseEnd]:
    """Those that the message acknowledges, if it is an "ack"."""
    in_thread = heard.thread_ts != heard.ts
    if not (alerts.is_ack(heard.text) and (in_thread or heard.direct)):
        return []
    with ambient.db.read() as session:
        return alerts.meant_by(session, alerts.Said(heard.channel, heard.thread_ts if in_thread else None, heard.ts))


def _acknowledge(ambient: Ambient, heard: _Heard, meant: Sequence[LooseEnd]) -> None:
    """The post shows who has it, so the thread hears only why an "ack" did not take it."""
    words = alerts.by_word(ambient, heard.actor, meant, quiet=True)
    with ambient.db.write() as session:
        if _first_time(session, ambient.now, f"acted:{heard.channel}:{heard.ts}") and words:
            outbox.post(session, ambient.now, literal(words), to=heard.channel, kind="reply", thread_ts=heard.thread_ts)


def _take_in(
    ambient: Ambient, session: Session, heard: _Heard, before: Sequence[Earlier], *, answer: str | None = None
) -> Run | None:
    """`answer` is plain words that stand in for the model's."""
    now, person = ambient.now, heard.actor.id
    secrets = ambient.services.catalog.shared(session).secrets
    if change := changes.overtaking(session, heard.channel, heard.ts):
        if change.deleted:
            return None
        heard = replace(heard, text=change.text, files=change.files)
    text, files = as_stored(heard.text, heard.files, secrets)
    root = outbox.message_at(session, heard.channel, heard.thread_ts)
    first = as_stored(before[0].text, before[0].files, secrets) if before else (text, files)
    opening = telling.without_quotes(root.text) if root else threads.title_of(*first)
    private_to = person if heard.direct else None
    thread = threads.open_thread(session, now, heard.channel, heard.thread_ts, opening, private_to=private_to)
    _catch_up(ambient, session, thread, root, [each for each in before if each.ts != heard.ts])

    # Slack sends a mention twice, as a message and as a mention; only one of the two may say that it is one.
    turn = session.exec(select(Turn).where(Turn.conversation == thread.lane, Turn.ts == heard.ts)).first()
    if turn is None:
        turn = threads.add_turn(session, now, thread, "user", text, person, heard.ts, files=files)
        thread.last_message_at = now
        if root and root.trigger:
            tallies.add(session, now.date(), root.trigger, replies=1)
    elif files and not (turn.files or turn.refused or changes.is_noted(session, heard.channel, heard.ts)):
        # Likewise only one may hold its files.
        turn.text, turn.files = text, files
    if not ambient.people.is_user(person):
        return None
    is_for_us = heard.addresses_us or _talks_to_us(ambient, session, thread, root, heard)
    is_stop = bool(_STOP.fullmatch(text)) and (is_for_us or thread.addressed)
    if not _first_time(session, now, f"{'acted' if is_for_us or is_stop else 'heard'}:{heard.channel}:{heard.ts}"):
        return None
    thread.person = person
    if answer:
        return _answered(ambient, session, thread, heard, literal(answer), "was told to acknowledge an alert")
    if is_stop:
        return _stop(ambient, session, thread, heard)
    if not is_for_us:
        scheduling.ask_for_reflection(session, now, thread, ambient.settings.reflect_after)
        return None
    return _in_order_of_writing(session, thread, ask_for_answer(ambient, session, thread, turn))


def _stop(ambient: Ambient, session: Session, thread: Thread, heard: _Heard) -> Run:
    """Done at once, and not in the thread's lane, where it would wait behind the very work that it is to stop."""
    if heard.thread_ts == heard.ts:  # under no message, it can only mean their loops in this channel
        words = stop.stop_theirs_in(ambient, session, heard.actor, heard.channel)
    else:
        words = stop.stop_thread(ambient, session, heard.actor, thread)
    return _answered(ambient, session, thread, heard, words, "was told to stop")


def _answered(ambient: Ambient, session: Session, thread: Thread, heard: _Heard, words: str, reason: str) -> Run:
    """With no model, by a run that has finished already."""
    now = ambient.now
    run = threads.add_thread_run(session, now, thread, RunKind.CHAT, "message", person=heard.actor.id)
    run.phase, run.due_at, run.reason = Phase.DONE, None, reason
    threads.add_turn(session, now, thread, "assistant", words)
    threads.post(session, now, thread, words, ANSWER, run=run)
    return run


def _talks_to_us(ambient: Ambient, session: Session, thread: Thread, root: Message | None, heard: _Heard) -> bool:
    """With no mention: only while one person talks to the bot alone, or has just asked it for less like the post.

    A first word under an alert is for the team, and so is one that a source collects, as under a stand-up question.
    """
    if _CALLS_SOMEONE.search(heard.text):
        return False
    if threads.speakers(session, thread) != [heard.actor.id]:
        return _has_just_asked_for_less(session, thread, heard.actor.id)
    if thread.addressed or root is None:
        return thread.addressed
    alerts = [name for name, each in trigger_types().items() if each.is_alert]
    alert = select(Trigger.id).where(Trigger.name == root.trigger, col(Trigger.type).in_(alerts))
    return root.kind == "post" and session.exec(alert).first() is None and not _is_collected(ambient, session, root)


def _has_just_asked_for_less(session: Session, thread: Thread, person: str) -> bool:
    chats = select(Run).where(Run.lane == thread.lane, Run.kind == RunKind.CHAT)
    last = session.exec(chats.order_by(col(Run.id).desc()).limit(1)).first()
    return last is not None and LESS in last.input and last.input["person"] == person


def _is_collected(ambient: Ambient, session: Session, root: Message) -> bool:
    sources, channels = ambient.services.catalog.shared(session).sources.values(), ambient.people.channels
    read = [
        name for each in sources if isinstance(each, SlackSource) and each.replies for name in each.channels_to_join
    ]
    here = {name.lstrip("#").lower() for name in (root.to, root.channel, channels.get(root.channel or "").name) if name}
    return any(name.strip().lstrip("#").lower() in here or channels.get(name).id == root.channel for name in read)


def _catch_up(
    ambient: Ambient, session: Session, thread: Thread, root: Message | None, before: Sequence[Earlier]
) -> None:
    """Store what stood in the thread before this message. The root is copied, as a thread can outlive its records."""
    known = set(session.exec(select(Turn.ts).where(Turn.conversation == thread.lane)))
    if root and root.ts not in known:
        copy = telling.without_quotes(root.text)
        threads.add_turn(session, root.created_at, thread, "assistant", copy, ts=root.ts, refused=root.refused)
        known.add(root.ts)
    secrets = ambient.services.catalog.shared(session).secrets
    for each in (*before[:1], *before[1:][-MAX_EARLIER:]):
        # What we posted is in the outbox, whole, unless it was pruned with its root.
        if each.ts in known or not (each.text or each.files) or (each.ours and root):
            continue
        if each.ours and (post := outbox.message_at(session, thread.channel, each.ts)) and post.kind == telling.KIND:
            continue  # a nudge quotes a message, whose deletion only the outbox would follow
        at, (text, files) = min(time_of(each.ts), ambient.now), as_stored(each.text, each.files, secrets)
        role, person = ("assistant", None) if each.ours else ("user", each.person)
        threads.add_turn(session, at, thread, role, text, person, each.ts, files=files)


def _in_order_of_writing(session: Session, thread: Thread, new: Run) -> Run:
    """Slack's events can overtake each other. Runs that have not begun trade messages, so the oldest goes first."""
    if thread.channel == INBOX:
        return new
    mine = new.input
    unbegun = select(Run).where(
        Run.lane == thread.lane, Run.kind == RunKind.CHAT, Run.phase == Phase.DUE, Run.turn == 0
    )
    runs = session.exec(unbegun.order_by(col(Run.id)).with_for_update()).all()
    for run, message in zip(runs, sorted((run.input for run in runs), key=lambda each: each["ts"] or ""), strict=True):
        run.input = message
    return next(run for run in runs if run.input == mine)


def _refuse(ambient: Ambient, heard: _Heard, words: str) -> None:
    now, has_owner = ambient.now, ambient.people.has_owner
    once = f"refused:{heard.channel}:{heard.actor.id}" if has_owner else f"acted:{heard.channel}:{heard.ts}"
    with ambient.db.write() as session:
        if _first_time(session, now, once):
            outbox.post(session, now, words, to=heard.channel, kind="reply", thread_ts=heard.thread_ts)


def _first_time(session: Session, now: datetime, key: str) -> bool:
    statement = (
        insert(session, Event).values(key=key, source="(chat)", payload={}, received_at=now).on_conflict_do_nothing()
    )
    return session.exec(statement.returning(col(Event.id))).first() is not None


def _read(earlier: Callable[[], Sequence[Earlier]]) -> Sequence[Earlier]:
    try:
        return earlier()
    except Exception as error:  # the message must not be lost for want of its context
        log.warning("The thread's earlier messages could not be read: %s", type(error).__name__)
        return ()


def _own_thread(ambient: Ambient, session: Session, thread_id: int) -> str:
    thread = session.get(Thread, thread_id) if 0 < thread_id <= MAX_ID else None
    theirs = (None, *ids_of(ambient, ambient.people.owner))
    if thread is None or thread.channel != INBOX or thread.private_to not in theirs:
        raise NotFound(f"There is no thread {thread_id} in the inbox.")
    return thread.thread_ts


def _inbox_thread(ambient: Ambient, session: Session, message_id: int) -> str:
    message = session.get(Message, message_id) if 0 < message_id <= MAX_ID else None
    if message is None or message.private_to not in (None, *ids_of(ambient, ambient.people.owner)):
        raise NotFound(f"There is no message {message_id}.")
    if message.channel != INBOX or message.ts is None:
        raise Refused(f"Message {message_id} is not in the inbox. Reply to it where it was posted.")
    return message.thread_ts or message.ts
