"""The links that people pasted into a conversation: the tool `read_link`, and the source with which to watch one.

The model only chooses among them. What is fetched is the person's spelling, so the model can send nothing in it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from sqlmodel import col, select

from bot.agent import dm_history
from bot.agent.check.seen import note_result
from bot.agent.data import as_json, clip
from bot.agent.prompt import bounded, within
from bot.agent.tool import MAX_LIST_BYTES, Tool, ToolError, text_in, texts
from bot.config.fields import ConfigError
from bot.config.links import KINDS, WebSpec, inert, parse_link
from bot.delivery.slack_text import own_words
from bot.delivery.text import BARE_URL
from bot.runs.job import Job
from bot.sources import link_pace, shapes
from bot.sources.errors import SourceError
from bot.sources.link import Link
from bot.store.tables import Json, Thread, Turn

NAME = "read_link"
MAX_NAMED = 5  # links, in a refusal
MAX_LINE_BYTES = 2_000
MAX_HINTS_BYTES = 2_000

_CALLED = {"page": "a web page", "rss": "a feed", "http": "JSON"}
_OTHER_NAMES = {"feed": "rss", "atom": "rss", "json": "http", "html": "page"}
_SCHEME = re.compile(r"https?://", re.I)
# Slack makes a link of example.com/prices too, and a turn holds that as it was typed.
_WITHOUT_SCHEME = re.compile(r"(?<![^\s(<|`*\"“])(?:[a-z0-9-]++\.)+[a-z]{2,}+(?![\w@-])(?::\d+)?(?:[/?]\S*)?", re.I)
_IN_SLACK = re.compile(r"https?://[^/]+/archives/[CDG][A-Z0-9_]+/p\d+")  # which read_channel opens


class PastedLinks:
    def __init__(self, job: Job, thread: Thread) -> None:
        self._job, self._thread = job, thread

    def tools(self) -> list[Tool]:
        """None where there is no link to read."""
        if not self._pasted:
            return []
        about = (
            "Read a link that a person pasted here: a page, a feed or JSON. `find` keeps the parts that hold a text."
        )
        return [Tool(NAME, about, texts("url", find={"type": "string"}), self._call)]

    def source_for(
        self,
        url: str,
        *,
        kind: str | None = None,
        select: str | None = None,
        ignore_lines: Sequence[str] = (),
        items: str | None = None,
        id: str | None = None,
    ) -> Json:
        """The raw entry for Shared.with_links. It reads the link, whose reply tells the kind. Raises ToolError."""
        url = self._address(url)
        kind = _OTHER_NAMES.get(kind.lower(), kind.lower()) if kind else None
        if kind and kind not in KINDS:
            raise ToolError("A link is watched as a page, a feed or JSON.")
        _checked({"type": "page", "url": url, "select": select})
        read = self._read(url, select=select)
        found = read.get("kind") or kind or ("http" if items or id else "page")
        if kind and kind not in (found, "page"):
            raise ToolError(f"That link is {_CALLED[found]}, and not {_CALLED[kind]}.")
        keys = {"select": select, "ignoreLines": list(ignore_lines), "items": items, "id": id}
        entry = _checked({"type": kind or found, "url": url, **keys})
        try:
            if entry["type"] == "http" and "data" in read:
                shapes.pick(read["data"], items or None, id or None, "link")
        except SourceError as error:
            raise ToolError(f"That link cannot be watched so: {error}") from None
        return entry

    def _call(self, arguments: Json) -> str:
        url, find = self._address(text_in(arguments, "url")), " ".join(text_in(arguments, "find", "").split())
        _checked({"type": "page", "url": url})
        read = self._read(url, find=find)
        if "data" in read:
            result = f"JSON at {url}\n{_json(read['data'], find)}"
        elif "entries" in read:
            entries = [bounded(each, MAX_LINE_BYTES) for each in read["entries"]]
            result = f"A feed at {url}\n{_listed('Entries', entries, find, around=0)}"
        else:
            hints = [f"{selector} → {text}" for selector, text in read.get("hints", {}).items()]
            selectors = "\n".join(["Selectors for some of its parts:", *hints, ""]) if hints else ""
            lines = _listed("Lines", _pieces(read.get("text", "")), find, around=2)
            result = f"A page at {url}, titled: {read.get('title', '')}\n{clip(selectors, MAX_HINTS_BYTES)}{lines}"
        note_result(self._job.progress, [url, result], {"find": find})
        return result

    def _read(self, url: str, *, select: str | None = None, find: str = "") -> Json:
        """Nothing, where a simulation stands in for the world. Raises ToolError."""
        job, link = self._job, Link(type="link", url=url).model_copy(update={"select": select or None, "find": find})
        shared, outsiders = job.shared.with_linked({url: link}), job.audience.has_outsiders
        link_pace.forget(job.services.db, url)
        try:
            seen = job.services.sources.look(url, replace(shared, web=WebSpec()) if outsiders else shared)
        except SourceError as error:
            here = " Where another organisation reads, as here, `web.allow` does not count."
            raise ToolError(f"Not read: {error}.{here if outsiders and 'web: {allow' in str(error) else ''}") from None
        return next(iter(seen.items), {})

    def _address(self, given: str) -> str:
        """As the person spelt it. Raises ToolError."""
        given = given.strip().strip("<>")
        for spelling in (given, given.partition("|")[0]):
            same = [each for each in self._pasted if _key(each) == _key(spelling)]
            if same:
                pasted = spelling if spelling in same else same[0]
                scheme = "http://" if spelling.lower().startswith("http://") else "https://"
                return inert(pasted if _SCHEME.match(pasted) else scheme + pasted)
        known = ", ".join(clip(each, 300) for each in self._pasted[:MAX_NAMED])
        mend = f"Give one exactly as it stands: {known}" if known else "Ask them to paste it."
        raise ToolError(f"Not read: only a link that a person pasted in this conversation can be. {mend}")

    @cached_property
    def _pasted(self) -> list[str]:
        """The latest first. In a DM, the conversation began before this thread."""
        thread = self._thread
        written = select(Turn).where(Turn.conversation == thread.lane, ~col(Turn.refused)).order_by(col(Turn.id))
        with self._job.services.db.read() as session:
            turns = list(session.exec(written))
            if thread.private_to:
                turns[:0] = dm_history.last_turns(session, thread.private_to, before=thread.created_at, but=thread.lane)
        said = [own_words(turn.text) for turn in reversed(turns) if turn.role == "user" and turn.person]
        return list(dict.fromkeys(link for text in said for link in links_in(text) if not _IN_SLACK.match(link)))


def links_in(text: str) -> Iterator[str]:
    """Where a sentence's punctuation may be a link's own, in both readings."""
    text = text.replace("&amp;", "&")
    for match in re.finditer(r"https?://[^\s<>`]+", text, re.I):
        whole = match[0][:5].lower() + match[0][5:]
        if trimmed := BARE_URL.match(whole):
            yield trimmed[0]
            yield from (each[0] for each in BARE_URL.finditer(whole, trimmed.end()))
        yield whole.removesuffix(")") if text[: match.start()].endswith("(") else whole
    for match in _WITHOUT_SCHEME.finditer(text):
        if trimmed := BARE_URL.match(f"http://{match[0]}"):
            yield trimmed[0].removeprefix("http://")


def _key(address: str) -> str:
    """The same for the spellings that a model may give a link."""
    bare = address[scheme.end() :] if (scheme := _SCHEME.match(address)) else address
    host, slash, rest = unquote(bare.replace("&amp;", "&").partition("#")[0]).partition("/")
    return (host.lower() + slash + rest).removesuffix("/")


def _checked(keys: Json) -> Json:
    """An entry, without the keys that were not given. Raises ToolError."""
    entry = {key: value for key, value in keys.items() if value}
    try:
        parse_link(entry)
    except ConfigError as error:
        raise ToolError(f"Not read: {error}") from None
    return entry


def _pieces(text: str) -> list[str]:
    """Its lines, with long ones in several, so that `find` reaches all of them."""
    return [part.strip() for line in text.splitlines() for part in re.findall(r".{1,600}(?:\s|$)|.{600}", line)]


def _listed(noun: str, lines: list[str], find: str, *, around: int) -> str:
    """Those that hold `find`, each with its neighbours."""
    hits = [at for at, line in enumerate(lines) if find.casefold() in line.casefold()]
    near = sorted({at + step for at in hits for step in range(-around, around + 1)} & set(range(len(lines))))
    shown = within((lines[at] for at in near), MAX_LIST_BYTES - MAX_HINTS_BYTES)
    head = f"{noun}: {len(lines)}" + (f". Those that hold the text: {len(hits)}" if find else "")
    more = f". The first {len(shown)} follow; use `find` for others" if len(shown) < len(near) else ""
    return "\n".join([head + more, *shown])


def _json(data: object, find: str) -> str:
    """Whole if it fits, or else as a line for each part, under its path."""
    whole = as_json(data)
    if not find and clip(whole, MAX_LIST_BYTES) == whole:
        return whole
    return _listed("Parts", list(_parts("", data)), find, around=0)


def _parts(path: str, data: object) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _parts(f"{path}.{key}".removeprefix("."), value)
    elif isinstance(data, list) and data:
        yield from (f"{path}[{index}]: {bounded(each, MAX_LINE_BYTES)}" for index, each in enumerate(data))
    else:
        yield f"{path}: {clip(as_json(data), MAX_LINE_BYTES)}"
