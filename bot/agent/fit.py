"""Fitting a request into the money at hand: first fewer output tokens, then fewer items and files."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace

from bot.agent.attachments import IMAGE_TOKENS, NO_ROOM, images_in, without
from bot.agent.data import as_json, size
from bot.agent.progress import Frame
from bot.agent.prompt import NO_TOOLS, Task
from bot.budget.prices import TYPICAL_BYTES_PER_TOKEN, Price
from bot.store.tables import Json

MAX_TOKENS = 4_096
MIN_TOKENS = 1_024
TURN_BYTES = 1_500  # room for a tool call and a short result
_THINKS = re.compile(r"claude-[a-z]+-[5-9]")  # by default, and from the same max_tokens as the answer


@dataclass(frozen=True)
class Request:
    frame: Frame
    body: Json
    request_bytes: int
    worst_case: int
    needs: int  # the least money in which it would still be sent


def body_of(frame: Frame, max_tokens: int) -> Json:
    request: Json = {"model": frame.model, "max_tokens": max_tokens, "system": frame.system, "messages": frame.messages}
    if frame.tools:
        request["tools"] = frame.tools
    if frame.tools and frame.limit:
        request["tool_choice"] = {"type": "none"}
    output: Json = {"effort": "low"} if _THINKS.search(frame.model) else {}
    if frame.answer_schema:
        output["format"] = {"type": "json_schema", "schema": frame.answer_schema}
    return request | {"output_config": output} if output else request


def bytes_of(frame: Frame) -> int:
    """A bound on its tokens too, so an image counts as the most tokens that one can cost."""
    return size(as_json(body_of(frame, MAX_TOKENS))) + _image_tokens(frame)


def expected(frame: Frame, price: Price) -> int:
    """What it is likely to cost. Text has several bytes to a token, and an image may well cost its most."""
    return price.expected(bytes_of(frame) + _image_tokens(frame) * (TYPICAL_BYTES_PER_TOKEN - 1))


def _image_tokens(frame: Frame) -> int:
    return IMAGE_TOKENS * len(images_in(frame.messages))


def needs(frame: Frame, price: Price) -> int:
    """A request that offers tools must leave enough to read their results and answer."""
    sent = bytes_of(frame)
    if frame.tools and not frame.limit:
        return expected(frame, price) + price.worst_case(sent + TURN_BYTES, MIN_TOKENS)
    return price.worst_case(sent, MIN_TOKENS)


def fit_request(frame: Frame, price: Price, money: int, most: int = MAX_TOKENS) -> Request | None:
    """With as many output tokens as `money` pays for. None if that is too few."""
    sent, least = bytes_of(frame), needs(frame, price)
    most = min(most, price.room(sent))
    if least > money or most < MIN_TOKENS:
        return None
    choices = range(MIN_TOKENS, most + 1)
    max_tokens = choices[bisect_left(choices, True, key=lambda tokens: price.worst_case(sent, tokens) > money) - 1]
    return Request(frame, body_of(frame, max_tokens), sent, price.worst_case(sent, max_tokens), least)


class Opening:
    """The forms that a first request can take, from whole to smallest."""

    def __init__(self, blank: Frame, task: Task, price: Price) -> None:
        self.price = price
        *with_files, task = _fewer_files(task)
        lean = replace(task, lean=True)
        self._forms = [(blank, each) for each in with_files]
        if blank.tools:
            bare = blank.model_copy(update={"tools": [], "routes": {}, "system": f"{blank.system}\n\n{NO_TOOLS}"})
            self._forms += [(blank, task), (bare, task), (bare, lean)]
        else:
            self._forms += [(blank, task), (blank, lean)]

    def fit(self, money: int) -> Request | None:
        return next(filter(None, (self._fit(blank, task, money) for blank, task in self._forms)), None)

    def smallest(self) -> Frame:
        blank, task = self._forms[-1]
        return _filled(blank, task, min(1, len(task.ask.findings)))

    def _fit(self, blank: Frame, task: Task, money: int) -> Request | None:
        most = _within_window(task, self.price.window // 2)
        if request := fit_request(_filled(blank, task, most), self.price, money):
            return request

        def request_with(count: int) -> Request | None:
            return fit_request(_filled(blank, task, count), self.price, money, MIN_TOKENS)

        count = bisect_left(range(1, most), True, key=lambda count: request_with(count) is None)
        return request_with(count) if count else None


def _fewer_files(task: Task) -> list[Task]:
    """From all of them to none."""
    files = task.ask.files
    shown = [file.id for file in files if not file.problem]
    asks = (task.ask.model_copy(update={"files": without(files, shown[kept:], NO_ROOM)}) for kept in range(len(shown)))
    return [task, *reversed([replace(task, ask=ask) for ask in asks])]


def _filled(blank: Frame, task: Task, findings: int) -> Frame:
    return blank.model_copy(update={"messages": task.messages(findings), "findings_sent": findings})


def _within_window(task: Task, max_bytes: int) -> int:
    for index in range(len(task.ask.findings)):
        max_bytes -= size(task.line(index))
        if max_bytes < 0:
            return max(1, index)
    return len(task.ask.findings)
