"""How services ask to be left alone for a while."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

USUAL_WAIT = timedelta(minutes=1)  # for a rate limit that names no time
LONGEST_WAIT = timedelta(hours=6)

_RESET_HEADERS = ("x-ratelimit-reset", "x-sentry-rate-limit-reset", "x-rate-limit-reset", "ratelimit-reset")


def retry_at(status: int, headers: Mapping[str, str], said: str, now: datetime) -> datetime | None:
    """When a service that refuses for now wants to be asked again. GitHub says so with 403 as well as 429."""
    spent = "0" in (headers.get("x-ratelimit-remaining"), headers.get("ratelimit-remaining"))
    limited = status == 429 or (status == 403 and (spent or "rate limit" in said.lower()))
    if status in (403, 429, 503) and "retry-after" in headers:
        named = headers["retry-after"]
    elif limited:
        # GitHub names the hourly reset on every reply, also when another, shorter limit was hit.
        applies = spent or "x-ratelimit-remaining" not in headers
        named = next((headers[name] for name in _RESET_HEADERS if applies and name in headers), "")
    else:
        return None
    wait = _wait(named, now)
    return now + (min(wait, LONGEST_WAIT) if wait and wait > timedelta(0) else USUAL_WAIT)


def _wait(named: str, now: datetime) -> timedelta | None:
    """From a number of seconds, a Unix time or an HTTP date."""
    with suppress(ValueError, OverflowError):
        seconds = float(named)
        return timedelta(seconds=seconds - now.timestamp() if seconds > 1e9 else max(seconds, 1))
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(named)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - now
    return None
