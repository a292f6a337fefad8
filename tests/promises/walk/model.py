"""What the stand-in model does on a walk: it calls a tool for each piece of news, and then names them all."""

import re
from dataclasses import dataclass

from tests.promises.shop import REFUSAL, turn_of
from tests.promises.walk.feed import TOKEN
from tests.standins.model import Answer

ANSWERED = "Here is my answer"
ERRORS = ("overloaded", "out_of_credit", "bad_request")
TROUBLES = (*ERRORS, "hangs up", "empty", "refuses")
TOOLS = ("refund", "escalate")  # one a turn


@dataclass
class Asked:
    """A request that the model answered, and billed."""

    request: object
    news: list
    turn: int
    cap: int  # micro-dollars
    off: set  # the triggers that were paused or deleted then
    carded: set  # the tokens that had led to a card or an action by then
    usable: bool  # False also if the answer never reached the database


def is_chat(request):
    return "You are answering" in request.system


def news_in(request):
    return TOKEN.findall("\n".join(re.findall(r'^\{"change":.*', request.prompt, re.M)))


def answer_to(request, trouble, serial):
    if trouble in ("empty", "refuses"):
        return Answer() if trouble == "empty" else REFUSAL
    if request.schema:
        return {"outcome": "open"}
    news, tools = news_in(request), [tool for tool in TOOLS if tool in request.tools][turn_of(request) :]
    if news and tools and request.body.get("tool_choice", {}).get("type") != "none":
        return Answer(tool_calls=[(tools[0], {"ticket": token}) for token in news])
    return f"{ANSWERED} {serial}: {' '.join(news)}"
