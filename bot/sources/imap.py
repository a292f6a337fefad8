"""The recent mail of one folder. The folder is opened read-only and bodies are peeked at, so nothing is marked."""

import base64
import imaplib
import re
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from pydantic import Field, field_validator

from bot.config.sources import (
    Days,
    Source,
)
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.mail import BODY_CHARS, summarize
from bot.store.tables import Json

START_BYTES = 32_768  # of each mail: its headers and the start of its text, but not its attachments

_FLAGS = ("seen", "answered", "flagged")


class ImapSource(Source):
    """The recent mail of one folder. Nothing is marked as read."""

    item_noun = "emails"
    tracked_fields = ("subject",)
    personal_noun = "mail"

    type: Literal["imap"] = "imap"
    host: str = Field(description="The mail server's name.")
    chosen_port: int | None = Field(
        default=None, alias="port", ge=1, le=65535, description="By default 993 with ssl, else 143."
    )
    chosen_security: Literal["ssl", "starttls", "none"] | None = Field(
        default=None, alias="security", description="By default ssl, and starttls on port 143."
    )
    user: str = Field(description="The login.")
    password: str = Field(description="For Gmail, an app password.")
    folder: str = Field(default="INBOX", description="The folder to read.")
    search: str = Field(default="ALL", description="IMAP search keys, such as UNSEEN.")
    days: Days = Field(default=7, description="How far back to look.")
    limit: int = Field(default=200, ge=1, le=500, description="How many of the newest to read.")

    @field_validator("user", "password", "folder", "search")
    @classmethod
    def _one_line(cls, value: str) -> str:
        if re.search(r"[\r\n\0]", value.strip("\r\n")):
            raise ValueError("must be one line")
        return value.strip("\r\n")

    @property
    def security(self) -> Literal["ssl", "starttls", "none"]:
        return self.chosen_security or ("starttls" if self.chosen_port == 143 else "ssl")

    @property
    def port(self) -> int:
        return self.chosen_port or (993 if self.security == "ssl" else 143)

    def whose_items(self, context: Context) -> str:
        return f"the mailbox {self.user}"

    def read(self, context: Context) -> list[Json]:
        try:
            with _connect(self, context) as mailbox:
                return _read(mailbox, self, context)
        except TimeoutError:
            raise context.too_slow from None
        except imaplib.IMAP4.error as error:
            raise SourceError(f"{self.host} answered: {_words(error.args)}") from None
        except OSError as error:
            raise SourceError(f"{self.host}:{self.port} cannot be reached: {error}") from None


@contextmanager
def _connect(spec: ImapSource, context: Context) -> Iterator[imaplib.IMAP4]:
    mailbox: imaplib.IMAP4
    # Left to itself, imaplib checks no certificate.
    if spec.security == "ssl":
        tls = ssl.create_default_context()
        mailbox = imaplib.IMAP4_SSL(spec.host, spec.port, ssl_context=tls, timeout=context.seconds_left())
    else:
        mailbox = imaplib.IMAP4(spec.host, spec.port, context.seconds_left())
    try:
        _bound(mailbox, context)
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


def _bound(mailbox: Any, context: Context) -> None:
    """Hold all that the connection reads to the look's size."""
    read, readline = mailbox.read, mailbox.readline

    def spend(size: int) -> int:
        context.spend(size)
        return size

    def counted_line() -> Any:
        spend(len(line := readline()))
        return line

    mailbox.read, mailbox.readline = lambda size: read(spend(size)), counted_line


def _read(mailbox: imaplib.IMAP4, spec: ImapSource, context: Context) -> list[Json]:
    status, said = mailbox.select(_quoted(_utf7(spec.folder)), readonly=True)
    if status != "OK":
        raise SourceError(f"the folder '{spec.folder}' cannot be opened: {_words(said)}")
    folder = spec.host, spec.port, spec.user, spec.folder, _words(mailbox.response("UIDVALIDITY")[1])
    since = imaplib.Time2Internaldate(context.now - timedelta(days=spec.days))[1:12]
    criteria = f"UNDELETED SINCE {since} {spec.search}"
    matches = _ask(mailbox, "SEARCH", (b"" if criteria.isascii() else b"CHARSET UTF-8 ") + criteria.encode())
    uids = sorted(map(int, b" ".join(filter(None, matches)).split()), reverse=True)
    states = dict(_fetch(mailbox, uids[: spec.limit], "FLAGS"))
    # A mail never changes but for its flags, so each is downloaded once.
    mails = {uid: context.kept.get((folder, uid)) for uid in uids if uid in states}
    missing = [uid for uid, mail in mails.items() if mail is None]
    for uid, (facts, raw) in _fetch(mailbox, missing, f"INTERNALDATE BODY.PEEK[]<0.{START_BYTES}>"):
        mails[uid] = summarize(raw, _received(facts), uid, context)
        context.kept.put((folder, uid), mails[uid], 2 * BODY_CHARS)
    if len(uids) > spec.limit:
        context.leave_out(f"{len(uids):,} emails match, and its limit is the newest {spec.limit:,}")
    return [mail | _flags(states[uid][0]) for uid, mail in mails.items() if mail]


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
