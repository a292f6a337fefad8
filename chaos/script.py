"""What the stand-in model answers, and how its requests are told apart."""

import json
import re
from datetime import datetime, timedelta

from tests.standins.model import Answer, ModelRequest, tool_call

TOKEN = re.compile(r"\b(?:slot|news|job|ask)-\d+\b")
UNFINISHED = "I will know more soon."  # in a question that is to get one follow-up
FOLLOW_UP = "self-spawn follow-up"  # opens one
CHECK_AFTER = timedelta(seconds=5)


def answer(request: ModelRequest, now: datetime) -> Answer | str:
    """It names the tokens that it was shown. Asked for a job, it calls the tool first."""
    if is_reflection(request):
        if UNFINISHED in request.prompt and FOLLOW_UP not in request.prompt:
            return json.dumps({"outcome": "open", "next_check_at": (now + CHECK_AFTER).isoformat(), "reason": "more"})
        return json.dumps({"outcome": "resolved"})
    tokens = list(dict.fromkeys(TOKEN.findall(request.prompt)))
    jobs = [token for token in tokens if token.startswith("job")]
    if jobs and "act" in request.tools and len(request.body["messages"]) == 1:
        return tool_call("act", job=jobs[0])
    return f"I have seen {', '.join(token for token in tokens if token not in jobs)}."


def is_reflection(request: ModelRequest) -> bool:
    return request.schema is not None


def questions_in(request: ModelRequest) -> set[str]:
    return {token for token in TOKEN.findall(request.prompt) if token.startswith("ask")}


def cap_of(request: ModelRequest) -> str:
    unasked = is_reflection(request) or "it is the check that you scheduled" in request.prompt
    return "chat" if questions_in(request) and not unasked else "ambient"
