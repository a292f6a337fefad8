"""The addresses that a run has seen: from a person, a source, the configuration or an outside tool."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from bot.agent.ask import Ask, without_last_words
from bot.agent.caller import Caller
from bot.agent.check.report import SeenItem
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.progress import Progress
from bot.config.templates import texts_in
from bot.delivery.text import ADDRESS, UNSPACED, without_code
from bot.store.tables import Json, RunKind

MAX_FROM_TOOLS = 2_000  # addresses, and as many items, that one run keeps
WRITTEN_BY_MODELS = ("memory", "skill_drafts")  # sources

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+")
_DELIMITER = re.compile(rf"""["\\\[\]{UNSPACED}]|(?<=\s)'|'(?=[\s>])""")  # what may end an address
_ESCAPE = re.compile(r"\\u00([2-7][0-9a-f])|\\([!-/:-@\[-`{-~])", re.I)
_SCHEME = re.compile(r"^https?://", re.I)
_UP_TO_THE_PATH = re.compile(r"^[^/?#]*(?://[^/?#]*)?")
_WHOLE_HOST = re.compile(r"https?://[^/?#]+[/?#]")
_IN_THE_IDS_PLACE = re.compile(r"(?:[{$:%*…].*|[A-Z_]+|id|[\w-]*\d)?")  # in a prompt: {id}, ID, or an example


class Seen:
    """Nothing is searched until an answer holds an address."""

    def __init__(self, job: Caller, ask: Ask) -> None:
        self._job, self._ask = job, ask

    def find(self, written: str) -> str | None:
        """The address as the run saw it, so that nothing can be hidden in how the model spells it."""
        key = _key(written)
        return self._addresses.get(key) or self._with_an_id(key)

    @cached_property
    def shown(self) -> list[SeenItem]:
        """The findings that fitted into the request."""
        frame = self._job.progress.frame
        return [
            SeenItem.of(each.source, each.item) for each in self._ask.findings[: frame.findings_sent if frame else 0]
        ]

    @property
    def items(self) -> list[SeenItem]:
        return [*self.shown, *self._job.progress.items]

    @cached_property
    def _addresses(self) -> dict[str, str]:
        found = [*addresses_in(list(self._told())), *self._job.progress.addresses]
        no_scheme = {_key(address).partition("://")[2]: _SCHEME.sub("", address) for address in found}
        return no_scheme | {_key(address): address for address in reversed(found)}

    def _told(self) -> Iterator[Any]:
        """What we posted earlier has been checked, apart from its code: a card's arguments, or an unseen address."""
        job, ask = self._job, self._ask
        in_a_thread = job.run.kind in (RunKind.CHAT, RunKind.FOLLOW_UP)
        if job.run.kind != RunKind.FOLLOW_UP:  # whose prompt is its reflection's
            yield without_code(ask.prompt) if job.run.kind == RunKind.REFLECTION else ask.prompt
        yield ask.instructions, job.shared.raw, job.services.settings.public_url
        yield [file.text for file in ask.files]
        yield [said.text for said in ask.history if said.role == "user"]
        yield [without_code(said.text) for said in ask.history if said.role == "assistant" and in_a_thread]
        yield list(map(without_code, texts_in(without_last_words(ask))))
        yield [each.model_dump() for each in ask.findings if each.source not in WRITTEN_BY_MODELS]

    def _with_an_id(self, key: str) -> str | None:
        """An address that the owner's prompt says how to make from an item's id."""
        prefixes = {key.removesuffix(item.id) for item in self.items} - {key}
        for prefix in filter(_WHOLE_HOST.match, prefixes):
            for given in self._in_prompts:
                rest = given.removeprefix(prefix)
                if prefix == f"{given}/" or (rest != given and _IN_THE_IDS_PLACE.fullmatch(rest)):
                    return key
        return None

    @cached_property
    def _in_prompts(self) -> list[str]:
        shared, ask = self._job.shared, self._ask
        agent = shared.agents.get(ask.agent or DEFAULT_AGENT)
        by_a_person = self._job.run.kind in (RunKind.TRIGGER, RunKind.CHAT)
        prompts = by_a_person and ask.prompt, ask.instructions, shared.instructions, agent and agent.system_prompt
        return [_key(each, trim=False) for each in addresses_in(prompts)]


def note_result(progress: Progress, result: Any, arguments: Json) -> None:
    """For an outside tool. What it only repeats of its arguments is the model's own."""
    own = set(map(_key, addresses_in(arguments)))
    new = [address for address in addresses_in(result) if _key(address) not in own]
    progress.addresses = list(dict.fromkeys([*progress.addresses, *new]))[-MAX_FROM_TOOLS:]


def note_items(progress: Progress, source: str, shown: Sequence[Json]) -> None:
    note_result(progress, shown, {})
    items = (SeenItem.of(source, item) for item in shown)
    progress.items = list(dict.fromkeys([*progress.items, *items]))[-MAX_FROM_TOOLS:]


def addresses_in(data: Any) -> Iterator[str]:
    """In every reading, since a text may be plain, JSON, HTML or Markdown."""
    for text in texts_in(data):
        if re.fullmatch(r"https?://\S+", text, re.I):
            yield text
        unescaped = _ESCAPE.sub(lambda match: match[2] or chr(int(match[1], 16)), text).replace("&amp;", "&")
        for reading in dict.fromkeys([_DELIMITER.sub(" ", unescaped), text]):
            yield from (match[0] for match in ADDRESS.finditer(reading))
        if "@" in text:
            yield from (f"mailto:{email}" for email in _EMAIL.findall(unescaped))


def _key(address: str, *, trim: bool = True) -> str:
    """The same for spellings that lead to the same page."""
    plain = _UP_TO_THE_PATH.sub(lambda match: match[0].lower(), unquote(address.replace("&amp;", "&")))
    return plain.removesuffix("/") if trim else plain
