"""A reply of Chat Completions, in the shape of the Messages API."""

import json
import re
import secrets
from typing import Any

from bot.agent.providers.wire import not_a_message
from bot.store.tables import Json

# Keys of our own in a block. They are stored with the run, so they outlast a restart.
RETURNED = "returned"  # what the server wants back as it gave it
UNREADABLE = "unreadable_call_of"  # the tool of a call whose arguments are not JSON

_RETURNED_OF_MESSAGE = ("reasoning_details", "reasoning_content", "reasoning", "extra_content")
_THOUGHT = re.compile(r"\s*<think>.*?(?:</think>|\Z)", re.S)
_END_OF_THOUGHT = re.compile(r"^</think>", re.M)  # where the chat template wrote the opening tag


def message_of(completion: Json, request: Json) -> Json:
    """Raises ModelError."""
    choice = first_choice(completion)
    message = choice.get("message")
    if not isinstance(message, dict):
        raise not_a_message()
    calls, text = _calls(message.get("tool_calls"), _call_ids(request)), _text(message.get("content"))
    returned = {key: message[key] for key in _RETURNED_OF_MESSAGE if message.get(key) is not None}
    if returned.get("reasoning_details"):
        returned.pop("reasoning", None)  # the same again
    thinking = [{"type": "thinking", "thinking": "", RETURNED: returned}] if calls and returned else []
    content = [*thinking, *([{"type": "text", "text": text}] if text else []), *calls]
    reply: Json = {"role": "assistant", "content": content, "stop_reason": _stop_reason(choice, bool(calls))}
    return reply | {"usage": usage} if (usage := _usage(completion.get("usage"))) else reply


def first_choice(completion: Json) -> Json:
    choices = completion.get("choices")
    return choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}


def _stop_reason(choice: Json, has_calls: bool) -> str:
    if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
        return "refusal"
    if choice.get("finish_reason") in ("length", "model_length"):
        return "max_tokens"
    return "tool_use" if has_calls else "end_turn"  # many servers say `stop` after a call


def _text(content: Any) -> str:
    if isinstance(content, list):
        parts = (part.get("text") for part in content if isinstance(part, dict) and part.get("type") == "text")
        content = "".join(part for part in parts if isinstance(part, str))
    if not isinstance(content, str):
        return ""
    thought = _THOUGHT.match(content) or (None if "<think>" in content else _END_OF_THOUGHT.search(content))
    return content[thought.end() if thought else 0 :].strip()


def _call_ids(request: Json) -> set[str]:
    contents = (message["content"] for message in request["messages"] if isinstance(message["content"], list))
    return {block["id"] for content in contents for block in content if block["type"] == "tool_use"}


def _calls(given: Any, taken: set[str]) -> list[Json]:
    blocks = []
    for call in given if isinstance(given, list) else ():
        if not isinstance(call, dict) or not isinstance(function := call.get("function"), dict):
            continue
        call_id = call.get("id")
        if not isinstance(call_id, str) or not call_id or call_id in taken:
            call_id = secrets.token_hex(5)[:9]  # Mistral's templates take only nine letters and digits
        taken.add(call_id)
        name, arguments = str(function.get("name") or "unnamed"), _arguments(function.get("arguments"))
        block = {"type": "tool_use", "id": call_id, "name": name, "input": arguments or {}}
        if arguments is None:  # under a name that no tool has, or one that needs no argument would run without them
            block |= {"name": f"{name} (with arguments that are not JSON)", UNREADABLE: name}
        if call.get("extra_content"):
            block[RETURNED] = {"extra_content": call["extra_content"]}
        blocks.append(block)
    return blocks


def _arguments(given: Any) -> Json | None:
    """Servers give JSON text, the object itself, text that was encoded twice, or nothing for no arguments."""
    try:
        for _ in range(2):
            if isinstance(given, str):
                given = json.loads(given.strip() or "{}", strict=False)
        json.dumps(given, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    return {} if given is None else given if isinstance(given, dict) else None


def _usage(usage: Any) -> Json | None:
    """None if it does not say what was read and written; the request is then charged in full."""
    read, written = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    if not read:
        return None
    reasoning = _count(usage.get("completion_tokens_details"), "reasoning_tokens")
    # Some routes leave thinking out of completion_tokens.
    written = max(written + reasoning if reasoning > written else written, _count(usage, "total_tokens") - read)
    if not written:
        return None
    details = usage.get("prompt_tokens_details")
    cached = min(read, _count(details, "cached_tokens"))
    cache_write = min(read - cached, _count(details, "cache_write_tokens"))
    return {
        "input_tokens": read - cached - cache_write,  # prompt_tokens includes both
        "output_tokens": written,
        "cache_read_input_tokens": cached,
        "cache_creation_input_tokens": cache_write,
    }


def _count(counts: Any, key: str) -> int:
    value = counts.get(key) if isinstance(counts, dict) else None
    return value if type(value) is int and value > 0 else 0
