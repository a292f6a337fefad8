"""Conversations in few words, for the rules and the model's prompt."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.listening.settling import settled
from bot.listening.suspects import suspect
from bot.listening.talk import Talk
from bot.store.tables import HeardMessage

ZONE = ZoneInfo("Europe/Berlin")
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MONDAY = datetime(2027, 1, 4, 10, tzinfo=ZONE)
LINE = re.compile(r"(?:(\w{3} \d\d:\d\d) )?(\w+)(?:(>)(\d*))?: (.*)", re.S)


def at(when):
    """Such as "Thu 18:00", in the week of MONDAY."""
    day, hour, minute = re.split("[ :]", when)
    return (MONDAY + timedelta(days=DAYS.index(day))).replace(hour=int(hour), minute=int(minute)).astimezone(UTC)


def shown(time):
    return time and f"{time.astimezone(ZONE):%a %d %b %H:%M}"


def said(text, person="ana", when=MONDAY, **more):
    text = re.sub(r"@(ana|ben|cat)\b", r"<@\1>", text)
    time = when.astimezone(UTC)
    return HeardMessage(channel="C1", ts=f"{time.timestamp():.6f}", person=person, text=text, written_at=time, **more)


def script(*lines):
    """ "ana: hi" is in the channel, "ben>: hi" under the first line, and "Tue 09:00 ben>2: hi" under the third."""
    messages, time = [], MONDAY - timedelta(minutes=1)
    for line in lines:
        when, person, replies, root, text = LINE.fullmatch(line).groups()
        time = at(when) if when else time + timedelta(minutes=1)
        thread_ts = messages[int(root or 0)].ts if replies else None
        messages.append(said(text, person, time, thread_ts=thread_ts, by_bot=person == "bot"))
    return messages


def fate(messages, index=0, alone=False):
    """What the rules make of one of them: "open", an outcome, or the time to which it was moved."""
    verdict = settled(suspect(messages[index], ZONE), Talk(messages), alone)
    return "open" if verdict is None else shown(verdict.due_at) or verdict.outcome


def left_open(messages, alone=False):
    """The index of each message that the rules would let be raised, with a promise's time."""
    talk, found = Talk(messages), {}
    for index, each in enumerate(messages):
        if one := suspect(each, ZONE):
            verdict = settled(one, talk, alone)
            if verdict is None or verdict.status is None:
                found[index] = shown(verdict.due_at if verdict else one.due_at)
    return found
