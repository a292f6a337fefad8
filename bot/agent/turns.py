"""The request that carries tools' results back."""

from collections.abc import Callable

from bot.agent.data import block, clip
from bot.agent.fit import Request, fit_request, needs
from bot.agent.funds import Funds
from bot.agent.progress import Call, Frame
from bot.agent.tool import MAX_RESULT_BYTES
from bot.budget.prices import Price
from bot.store.tables import Json

LAST_TURN = "No more tools can be used. Give your final answer now, from what you have, and say what is left undone."
SHORTEST_RESULT_BYTES = 200
_INSTRUCTIONS = ("load_skill",)  # a person approved its text, for the model to follow


def next_request(
    frame: Frame, price: Price, funds: Funds, limit: str, mend: Callable[[Frame], Frame]
) -> Request | None:
    """If there is no money for a further turn, or `limit` names another limit, it asks for the final answer.

    Then the results are cut until it fits. None if even that does not. `mend` has the last word on what is sent.
    """
    if not limit and (request := fit_request(mend(with_results(frame, MAX_RESULT_BYTES, "")), price, funds.now)):
        return request
    max_bytes, limit = MAX_RESULT_BYTES, limit or short_of(frame, price, funds)
    while max_bytes >= SHORTEST_RESULT_BYTES:
        if request := fit_request(mend(with_results(frame, max_bytes, limit)), price, funds.now):
            return request
        max_bytes //= 2
    return None


def short_of(frame: Frame, price: Price, funds: Funds) -> str:
    """The limit that leaves no room for a further turn."""
    has_money = needs(with_results(frame, MAX_RESULT_BYTES, ""), price) <= funds.now
    return "the end of the model's context window" if has_money else funds.tightest


def with_results(frame: Frame, max_bytes: int, limit: str) -> Frame:
    content = [_result(call, max_bytes) for call in frame.calls]
    if limit:
        content.append({"type": "text", "text": LAST_TURN})
    return frame.model_copy(
        update={"messages": [*frame.messages, {"role": "user", "content": content}], "limit": limit}
    )


def _result(call: Call, max_bytes: int) -> Json:
    text = clip(call.result or "(nothing)", max_bytes)
    content = text if call.name in _INSTRUCTIONS else block(call.name, text)
    return {"type": "tool_result", "tool_use_id": call.id, "content": content} | ({} if call.ok else {"is_error": True})
