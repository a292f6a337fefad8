"""The recent mail of one folder. The folder is opened read-only and bodies are peeked at, so nothing is marked."""

import base64
import imaplib
import re
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from bot.config.sources import ImapSource
from bot.sources.errors import SourceError
from bot.sources.mail import BODY_CHARS, summarize
from bot.sources.traits import found_in
from bot.sources.visit import MAX_BYTES, TOO_BIG, Found, Visit

START_BYTES = 32_768  # of each mail: its headers and the start of its text, but not its attachments

_FLAGS = ("seen", "answered", "flagged")


def read(spec: ImapSource, visit: Visit) -> Found:
    try:
        with _connect(spec, visit) as mailbox:
            return _read(mailbox, spec, visit)
    except TimeoutError:
        raise visit.too_slow from None
    except imaplib.IMAP4.error as error:
        raise SourceError(f"{spec.host} answered: {_words(error.args)}") from None
    except OSError as error:
        raise SourceError(f"{spec.host}:{spec.port} cannot be reached: {error}") from None


@contextmanager
def _connect(spec: ImapSource, visit: Visit) -> Iterator[imaplib.IMAP4]:
    mailbox: imaplib.IMAP4
    # Left to itself, imaplib checks no certificate.
    if spec.security == "ssl":
        context = ssl.create_default_context()
        mailbox = imaplib.IMAP4_SSL(spec.host, spec.port, ssl_context=context, timeout=visit.seconds_left())
    else:
        mailbox = imaplib.IMAP4(spec.host, spec.port, visit.seconds_left())
    try:
        _bound(mailbox, visit)
        if spec.security == "starttls":
            mailbox.starttls(ssl.create_default_context())
        if (spec.user + spec.password).isascii():
            mailbox.login(_quoted(spec.user), spec.password)
        else:
            mailbox.authenticate("PLAIN", lambda _: f"\0{spec.user}\0{spec.password}".encode())
        yield mailbox
        with suppress(imaplib.IMAP4.error, OSError):
            mailbox.logout()
    finally:
        with suppress(OSError):
            mailbox.shutdown()


def _bound(mailbox: Any, visit: Visit) -> None:
    """Hold all that the connection reads to the look's deadline and size."""
    read, readline, room = mailbox.read, mailbox.readline, MAX_BYTES

    def spend(size: int) -> int:
        nonlocal room
        if (room := room - size) < 0:
            raise SourceError(TOO_BIG)
        mailbox.sock.settimeout(visit.seconds_left())
        return size

    def counted_line() -> Any:
        spend(len(line := readline()))
        return line

    mailbox.read, mailbox.readline = lambda size: read(spend(size)), counted_line


def _read(mailbox: imaplib.IMAP4, spec: ImapSource, visit: Visit) -> Found:
    status, said = mailbox.select(_quoted(_utf7(spec.folder)), readonly=True)
    if status != "OK":
        raise SourceError(f"the folder '{spec.folder}' cannot be opened: {_words(said)}")
    folder = spec.host, spec.port, spec.user, spec.folder, _words(mailbox.response("UIDVALIDITY")[1])
    since = imaplib.Time2Internaldate(visit.now - timedelta(days=spec.days))[1:12]
    criteria = f"UNDELETED SINCE {since} {spec.search}"
    matches = _ask(mailbox, "SEARCH", (b"" if criteria.isascii() else b"CHARSET UTF-8 ") + criteria.encode())
    uids = sorted(map(int, b" ".join(filter(None, matches)).split()), reverse=True)
    states = dict(_fetch(mailbox, uids[: spec.limit], "FLAGS"))
    # A mail never changes but for its flags, so each is downloaded once.
    mails = {uid: visit.kept.get((folder, uid)) for uid in uids if uid in states}
    missing = [uid for uid, mail in mails.items() if mail is None]
    for uid, (facts, raw) in _fetch(mailbox, missing, f"INTERNALDATE BODY.PEEK[]<0.{START_BYTES}>"):
        mails[uid] = summarize(raw, _received(facts), uid, visit)
        visit.kept.put((folder, uid), mails[uid], 2 * BODY_CHARS)
    items = [mail | _flags(states[uid][0]) for uid, mail in mails.items() if mail]
    found = found_in(spec, items, complete=len(uids) <= spec.limit)
    if not found.complete:
        found.problems.append(f"{len(uids):,} emails match, and its limit is the newest {spec.limit:,}")
    return found


def _ask(mailbox: imaplib.IMAP4, command: str, *arguments: Any) -> list[Any]:
    status, data = mailbox.uid(command, *arguments)
    if status != "OK":
        raise SourceError(f"the server refused to {command.lower()}: {_words(data)}")
    return data


def _fetch(mailbox: imaplib.IMAP4, uids: list[int], what: str) -> Iterator[tuple[int, tuple[bytes, bytes]]]:
    """For each mail, what the server says about it, and its content if that was asked for."""
    parts = iter(_ask(mailbox, "FETCH", ",".join(map(str, uids)), f"(UID {what})") if uids else [])
    for part in filter(None, parts):
        # Facts may stand on either side of the content.
        facts, raw = (part[0] + next(parts, b""), part[1]) if isinstance(part, tuple) else (part, b"")
        uid = re.search(rb"\bUID (\d+)", facts)
        if uid and int(uid[1]) in uids and what.split()[0].encode() in facts:  # else it is unasked-for news of a flag
            yield int(uid[1]), (facts, raw)


def _received(facts: bytes) -> datetime:
    """By the server's clock: a mail's own Date is whatever its sender wrote."""
    written = facts.partition(b'INTERNALDATE "')[2].partition(b'"')[0].decode()
    return parsedate_to_datetime(written.replace("-", " ", 2))


def _flags(facts: bytes) -> dict[str, bool]:
    flags = {flag.lower() for flag in imaplib.ParseFlags(facts)}
    return {name: b"\\" + name.encode() in flags for name in _FLAGS}


def _quoted(text: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text))


def _utf7(folder: str) -> str:
    """A folder's name as IMAP spells it (RFC 3501, 5.1.3)."""

    def encode(run: re.Match[str]) -> str:
        return f"&{base64.b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    return re.sub(r"[^ -~]+", encode, folder.replace("&", "&-"))


def _words(said: Iterable[object]) -> str:
    return " ".join(part.decode(errors="replace") if isinstance(part, bytes) else str(part) for part in said)
