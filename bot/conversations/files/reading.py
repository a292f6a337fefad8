"""Which of a thread's files a model is shown, and what it is shown of each."""

import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from zoneinfo import ZoneInfo

from bot.agent.ask import Attachment
from bot.agent.data import clip, size
from bot.agent.prompt import sendable
from bot.agent.timeline import stamp
from bot.conversations.files import convert
from bot.conversations.files.download import ELSEWHERE, SlackFiles, Unreadable
from bot.conversations.transcript import Line, name_of
from bot.process import clean_environment, run_process
from bot.runs.services import Services
from bot.store.tables import Json

MAX_READ = 5  # files, for one answer
MAX_NAMED = 20
MAX_TEXT_BYTES = 40_000  # of one file
MAX_ALL_TEXT_BYTES = 80_000
LEAST_TEXT_BYTES = 1_000  # with less room than this, no further text is read
CONVERT_SECONDS = 20.0
ALL_SECONDS = 60.0  # after which no further file is begun

TEXT = "text"
_TEXT_TYPES = re.compile(r"text/.*|.*[/+](?:x-)?(?:json|ndjson|xml|yaml|toml|sql|sh|javascript)")


def attachments(
    services: Services, asked: Line, others: Sequence[Line], zone: ZoneInfo, secrets: Iterable[str]
) -> list[Attachment]:
    """Those of the message that is being answered, then the latest. It uses the network, and never raises for it."""
    latest: dict[str, tuple[Json, Line]] = {}
    for line in (asked, *reversed(others)):
        for file in line.files:
            latest.setdefault(str(file.get("id")), (file, line))
    reading = _Reading(services, frozenset(secrets))
    return [reading.of(file, stamp(line.at, zone)) for file, line in list(latest.values())[:MAX_NAMED]]


class _Reading:
    def __init__(self, services: Services, secrets: frozenset[str]) -> None:
        self._settings, self._secrets = services.settings, secrets
        self._slack = SlackFiles(services.settings, services.clock)
        self._files_left, self._text_left = MAX_READ, MAX_ALL_TEXT_BYTES
        self._until = time.monotonic() + ALL_SECONDS

    def of(self, file: Json, sent: str) -> Attachment:
        try:
            self._check_limits()
            file = self._slack.described(file)
            shown = self._read(file)
        except Unreadable as error:
            shown = {"problem": str(error)}
        name = sendable(name_of(file), self._secrets)
        return Attachment(id=str(file.get("id")), name=name, sent=sent, **shown)

    def _check_limits(self) -> None:
        if not self._settings.slack_bot_token:
            raise Unreadable("Slack is not connected")
        if not self._files_left:
            raise Unreadable(f"only {MAX_READ} files are read for one answer; it can be sent again")
        if time.monotonic() > self._until:
            raise Unreadable("the files before it took too long")

    def _read(self, file: Json) -> dict[str, str]:
        kind = _kind_of(file)
        if kind != convert.IMAGE and self._text_left < LEAST_TEXT_BYTES:
            raise Unreadable(f"only {MAX_ALL_TEXT_BYTES:,} bytes of files' text are read for one answer")
        content = self._slack.content(file)
        self._files_left -= 1
        if kind == TEXT and b"\0" in content:
            raise Unreadable("it is not UTF-8 text; it can be saved as UTF-8 and sent again")
        shown = {TEXT: content.decode("utf-8-sig", errors="replace")} if kind == TEXT else self._convert(kind, content)
        if TEXT in shown:
            shown[TEXT] = clip(sendable(shown[TEXT], self._secrets), min(MAX_TEXT_BYTES, self._text_left))
            self._text_left -= size(shown[TEXT])
        return shown

    def _convert(self, kind: str, content: bytes) -> dict[str, str]:
        env = clean_environment(os.environ, {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))})
        try:
            with tempfile.NamedTemporaryFile() as copy:
                copy.write(content)
                copy.flush()
                argv = [sys.executable, "-P", convert.__file__, kind, copy.name]
                done = run_process(argv, env=env, timeout=CONVERT_SECONDS, max_bytes=2 * convert.MAX_IMAGE_BYTES)
        except OSError as error:
            raise Unreadable(f"its reader could not be started ({error.strerror})") from None
        if done.timed_out:
            raise Unreadable(f"reading it took longer than {CONVERT_SECONDS:g} s")
        if done.code:
            raise Unreadable(f"its reader ended with status {done.code}")
        return dict(json.loads(done.stdout))


def _kind_of(file: Json) -> str:
    """As Slack tells it. Which kind of image it is, its bytes decide."""
    mimetype = str(file.get("mimetype") or "")
    if file.get("is_external") or file.get("mode") == "external":
        raise Unreadable(ELSEWHERE)
    if not mimetype:
        raise Unreadable("Slack does not let this app see it")
    if _TEXT_TYPES.fullmatch(mimetype) or file.get("mode") == "snippet":
        return TEXT
    if mimetype == "application/pdf":
        return convert.PDF
    if mimetype.startswith("image/"):
        return convert.IMAGE
    raise Unreadable(f"only images, PDFs and text files can be read, and it is {clip(mimetype, 100)}")
