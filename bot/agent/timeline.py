"""A conversation's messages in the order of their writing, each with its time."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.agent.ask import Said
from bot.delivery.slack_messages import time_of

STAMP_BYTES = len("[Mon 2027-01-04 17:00] ")
ELSEWHERE = ", another thread"

_SLACK_TS = re.compile(r"\d{10}\.\d{6}")
_STAMPS = re.compile(rf"\A(?:\s*[*_]*\[\w{{3}} \d{{4}}-\d\d-\d\d \d\d:\d\d(?:{ELSEWHERE})?\](?!\()[*_]*)+\s*(?=\S)")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def written_at(ts: str | None, stored_at: datetime) -> datetime:
    """By Slack's clock where it gave a `ts`, since a message may reach us late."""
    return time_of(ts) if ts and _SLACK_TS.fullmatch(ts) else stored_at


def in_order(said: Sequence[Said]) -> list[Said]:
    """One with no time stays behind the one before it."""
    timed, at = [], _LONG_AGO
    for each in said:
        at = each.at or at
        timed.append((at, each))
    return [each for _, each in sorted(timed, key=lambda pair: pair[0])]


def stamp(at: datetime, zone: ZoneInfo, *, elsewhere: bool = False) -> str:
    return f"[{at.astimezone(zone):%a %Y-%m-%d %H:%M}{ELSEWHERE if elsewhere else ''}]"


def stamped(said: Said, zone: ZoneInfo) -> str:
    return f"{stamp(said.at, zone, elsewhere=said.elsewhere)} {said.text}" if said.at else said.text


def unstamped(answer: str) -> str:
    """A model that sees a time before each of its earlier answers may write one."""
    return _STAMPS.sub("", answer)
