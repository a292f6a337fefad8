"""A fact that was forgotten while a run had it, and taking it out of what that run sends from then on."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, Self

from pydantic import BaseModel

from bot.agent.ask import SAID_LAST_TIME, Ask, without_last_words
from bot.agent.data import CUT, as_json
from bot.agent.progress import Frame
from bot.people.audience import Audience
from bot.store.tables import Fact, Json

STRUCK = "[forgotten]"
SO_FAR = (
    "You have begun this task already. Your tool calls so far follow, with their results. They have been made, so do "
    f"not repeat them, and go on from there. {STRUCK} stands for something that you were asked to forget."
)
_BETWEEN_WORDS = r"(?:\\[nrt]|[\W_]){1,8}"
_LAST_WORDS = re.compile(rf'(?<="{SAID_LAST_TIME}":)\{{(?:[^"{{}}]|"(?:\\.|[^"\\])*+")*+\}}')  # in a prompt's context
_WORD = re.compile(r"[^\W_]+")


class Forgotten(BaseModel):
    id: int
    text: str
    private_to: str | None = None
    channel: str | None = None
    spared: bool = False  # the run forgot it itself, and may say so until it next waits

    @classmethod
    def of(cls, fact: Fact) -> Self:
        return cls(id=fact.id, text=fact.text, private_to=fact.private_to, channel=fact.channel)

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.text.removesuffix(CUT))

    @cached_property
    def _quoted(self) -> re.Pattern[str]:
        """Its words in their order, whatever case, punctuation, Markdown or JSON has made of them."""
        if not self.words:
            return re.compile(re.escape(self.text))
        return re.compile(
            rf"(?:(?<![a-z0-9])|(?<=\\[nrt])){_BETWEEN_WORDS.join(self.words)}(?![a-z0-9])", re.IGNORECASE
        )

    @cached_property
    def _listed(self) -> re.Pattern[str]:
        """Its line in a list of facts, where names may have replaced some of its words."""
        return re.compile(rf"^\[{self.id}\] \d{{4}}-\d\d-\d\d[,:].*\n?", re.MULTILINE)

    def is_in(self, data: Any) -> bool:
        """Whether any text in JSON-like data holds it."""
        return bool(self.struck_from(data) != data)

    def struck_from(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: self.struck_from(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.struck_from(value) for value in data]
        return self._quoted.sub(STRUCK, self.unlisted(data)) if isinstance(data, str) else data

    def unlisted(self, text: str) -> str:
        return self._listed.sub("", text)

    def reaches(self, audience: Audience) -> bool:
        """Whether a run for this audience can have been told it. Any other keeps the same words."""
        if self.private_to:
            return audience.reader in audience.people.ids_of(self.private_to)
        return self.channel is None or audience.is_at(self.channel)


def struck(data: Any, gone: Sequence[Forgotten]) -> Any:
    for fact in gone:
        data = fact.struck_from(data)
    return data


def ask_without(ask: Ask, gone: Sequence[Forgotten], *, keeps_history: bool) -> Ask:
    """For a run that has looked, and has not yet been answered."""
    if not gone:
        return ask
    history = [said.model_copy(update={"text": struck(said.text, gone)}) for said in ask.history if keeps_history]
    findings = [
        each.model_copy(update={"item": struck(each.item, gone), "previous": struck(each.previous, gone)})
        for each in ask.findings
    ]
    context = struck(without_last_words(ask), gone)  # which may have the fact in other words
    return ask.model_copy(update={"history": history, "findings": findings, "context": context})


def frame_without(frame: Frame, gone: Sequence[Forgotten], *, keeps_history: bool) -> Frame:
    """For a request that carries tools' results. If it holds one of these facts, its turns are retold as text.

    The model's own turns cannot be edited or sent under another system prompt: its thinking is signed together with
    all that came before, and may hold the fact where we cannot read it.
    """
    if not gone:
        return frame
    opening = list(takewhile(lambda message: not _is_reply(message), frame.messages))
    steps = _retold(frame.messages[len(opening) :])
    system = frame.system
    for fact in gone:
        system = fact.unlisted(system)  # the rest of it is the configuration's
    mended = [_message_without(message, gone) for message in opening]
    if (system, mended, struck(steps, gone)) == (frame.system, opening, steps):
        return frame
    *history, task = mended
    content = [*_blocks(task), {"type": "text", "text": f"{SO_FAR}\n\n{struck(steps, gone)}"}]
    messages = [*(history if keeps_history else ()), {"role": "user", "content": content}]
    return frame.model_copy(update={"system": system, "messages": messages})


def _is_reply(message: Json) -> bool:
    """One of this run's. Those of a history are plain text."""
    return message["role"] == "assistant" and isinstance(message["content"], list)


def _blocks(message: Json) -> list[Json]:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _message_without(message: Json, gone: Sequence[Forgotten]) -> Json:
    def mended(text: str) -> Any:
        return struck(_LAST_WORDS.sub(as_json(STRUCK), text), gone)

    if isinstance(message["content"], str):
        return {**message, "content": mended(message["content"])}
    blocks = [{**each, "text": mended(each["text"])} if "text" in each else each for each in message["content"]]
    return {**message, "content": blocks}


def _retold(turns: Sequence[Json]) -> str:
    """Each call with its result, and what we added. What the model thought and wrote beside them is left out."""
    calls: dict[str, str] = {}
    told = []
    for turn in turns:
        for block in _blocks(turn):
            if block.get("type") == "tool_use":
                calls[str(block.get("id"))] = f"You called {block.get('name')} with {as_json(block.get('input'))}."
            elif block.get("type") == "tool_result":
                outcome = "It failed:" if block.get("is_error") else "Its result:"
                told.append(f"{calls[block['tool_use_id']]} {outcome}\n{block['content']}")
            elif turn["role"] == "user":
                told.append(block["text"])
    return "\n\n".join(told)
