"""What the stand-in model answers, and how its requests are told apart."""

import json
import re
from datetime import datetime, timedelta

from tests.standins.model import Answer, ModelRequest

TOOLS = {  # what the model calls for each kind of token. `act` needs a ✅, and `tidy` is on Auto Pilot for the clerk
    "job": ["act"],
    "ticket": ["act"],
    "chore": ["tidy"],
    "order": ["tidy", "act"],
    "cardstep": ["act"],
    "autostep": ["tidy"],
}
TOKEN = re.compile(rf"\b(?:slot|news|ask|{'|'.join(TOOLS)})-\d+\b")
ALARM = re.compile(r"\balarm-\d+\b")  # the token of an alert, which no model sees
ESCALATES = "nobody has acknowledged"  # is in an escalation
ACTED_ON_AT_ONCE = 5  # tokens; a run may make ten writes
UNFINISHED = "I will know more soon."  # in a question that is to get one follow-up
FOLLOW_UP = "self-spawn follow-up"  # opens one
SEEN = "I have seen"  # opens an answer, and no plain post
REVIEWED = "I have reviewed"  # opens the note that ends a goal's round
CHECK_AFTER = timedelta(seconds=5)

_READING = re.compile(rf'"now":"[^"]*?({TOKEN.pattern})')  # a goal's measure is the token of its next step
_STEP = re.compile(rf"The step: Do ({TOKEN.pattern})")


def answer(request: ModelRequest, now: datetime) -> Answer | str:
    """It names the tokens that it was shown, after it has called their tools. It has no memory of having done so."""
    if reading := _READING.search(request.prompt):
        return _for_goal(request, reading[1])
    if is_reflection(request):
        if UNFINISHED in request.prompt and FOLLOW_UP not in request.prompt:
            return json.dumps({"outcome": "open", "next_check_at": (now + CHECK_AFTER).isoformat(), "reason": "more"})
        return json.dumps({"outcome": "resolved"})
    tokens = list(dict.fromkeys(TOKEN.findall(request.prompt)))
    return _calls(request, tokens) or f"{SEEN} {', '.join(each for each in tokens if kind_of(each) != 'job')}."


def _for_goal(request: ModelRequest, token: str) -> Answer | str:
    if request.schema:
        return json.dumps({"steps": [{"task": f"Do {token}.", "agent": "clerk", "in_days": 0}]})
    if step := _STEP.search(request.prompt):
        return _calls(request, [step[1]]) or "The step is over."
    return f"{REVIEWED} {token}." if "Write a progress note" in request.prompt else "Carry on."


def _calls(request: ModelRequest, tokens: list[str]) -> Answer | None:
    wanted = [token for token in tokens if kind_of(token) in TOOLS][:ACTED_ON_AT_ONCE]
    calls = [(tool, {"job": token}) for token in wanted for tool in TOOLS[kind_of(token)] if tool in request.tools]
    return Answer(tool_calls=calls) if calls and len(request.body["messages"]) == 1 else None


def kind_of(token: str) -> str:
    return token.partition("-")[0]


def is_reflection(request: ModelRequest) -> bool:
    return request.schema is not None and "steps" not in request.schema["properties"]


def follows_auto_pilot(request: ModelRequest) -> bool:
    replies = [each["content"] for each in request.body["messages"] if isinstance(each["content"], list)]
    return any(block.get("name") == "tidy" for reply in replies for block in reply)


def questions_in(request: ModelRequest) -> set[str]:
    return {token for token in TOKEN.findall(request.prompt) if kind_of(token) == "ask"}


def cap_of(request: ModelRequest) -> str:
    unasked = is_reflection(request) or "it is the check that you scheduled" in request.prompt
    return "chat" if questions_in(request) and not unasked else "ambient"
