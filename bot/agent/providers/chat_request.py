"""A request in the shape of the Messages API, as Chat Completions takes it; and the plainer forms of that."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bot.agent.providers.adapting import Lack, without
from bot.agent.providers.chat_reply import RETURNED, UNREADABLE
from bot.agent.providers.structured import schema_of, system_with_schema
from bot.store.tables import Json

NOT_JSON = "Not run: its arguments were not a JSON object. Call it again with valid JSON."
NO_TOOLS = "You have no tools here. Answer from what you were given, and say what you could not look up or do."
_DEAR_IMAGES = re.compile(r"gpt-4o-mini")  # up to 48,000 tokens in high detail, ten times what is reserved


def body_of(request: Json) -> Json:
    """The schema is in the prompt too: some servers ignore it, and others enforce it without showing it."""
    system, schema, tools = system_with_schema(request), schema_of(request), request.get("tools")
    messages = [*([{"role": "system", "content": system}] if system else []), *_messages(request)]
    # A server that does not know max_completion_tokens ignores it, whereas one that wants it says so.
    body: Json = {"model": request["model"], "messages": messages, "max_tokens": request["max_tokens"]}
    if tools and request.get("tool_choice", {}).get("type") != "none":  # Ollama would ignore tool_choice
        body["tools"] = _tools(request)
    elif schema:  # beside tools, a server that enforces it would let no call through
        shape = {"name": "answer", "schema": schema, "strict": _is_strict(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": shape}
    return body


def tools_held_back(request: Json) -> Json:
    """What the last turn of a tool loop adds for a server that wants the tools of earlier calls named."""
    return {"tools": _tools(request), "tool_choice": "none"} if request.get("tools") else {}


def _renamed_limit(body: Json) -> Json:
    if "max_tokens" not in body:
        return body
    return without(body, "max_tokens") | {"max_completion_tokens": body["max_tokens"]}


def _without_tools(body: Json) -> Json:
    if "tools" not in body:
        return body
    first, *rest = body["messages"]
    if first["role"] == "system":
        opening = [{"role": "system", "content": f"{first['content']}\n\n{NO_TOOLS}"}]
    else:
        opening = [{"role": "system", "content": NO_TOOLS}, first]
    return without(body, "tools", "tool_choice") | {"messages": [*opening, *rest]}


LACKS = (
    Lack("max_tokens", r"max_tokens.*(?:not |un)support.*max_completion_tokens|use .?max_completion", _renamed_limit),
    Lack(
        "structured output",
        r"response.format|json.schema|structured.output|grammar",
        lambda body: without(body, "response_format"),
    ),
    Lack("tools", r"not support tools|support tool use|enable-auto-tool-choice|--jinja", _without_tools),
)


def _tools(request: Json) -> list[Json]:
    functions = (
        {"name": tool["name"], "description": tool.get("description", ""), "parameters": tool["input_schema"]}
        for tool in request["tools"]
    )
    return [
        {"type": "function", "function": each | {"parameters": {"properties": {}} | each["parameters"]}}
        for each in functions  # OpenAI refuses an object with no `properties`
    ]


def _is_strict(schema: Any) -> bool:
    """OpenAI enforces a schema only if each object in it is closed, and requires all of its keys."""
    if isinstance(schema, list):
        return all(map(_is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        keys = set(schema.get("properties", ()))
        if schema.get("additionalProperties") is not False or keys != set(schema.get("required", ())):
            return False
    return all(map(_is_strict, schema.values()))


def _messages(request: Json) -> Iterator[Json]:
    detail = "low" if _DEAR_IMAGES.search(request["model"]) else "high"
    unreadable: set[str] = set()
    for message in request["messages"]:
        content = message["content"]
        if isinstance(content, str):
            yield {"role": message["role"], "content": content}
        elif message["role"] == "assistant":
            unreadable = {block["id"] for block in content if UNREADABLE in block}
            yield _assistant(content)
        else:
            yield from (_result(block, unreadable) for block in content if block["type"] == "tool_result")
            if any(block["type"] == "image" for block in content):
                yield {"role": "user", "content": [_part(each, detail) for each in content if _is_part(each)]}
            elif text := _text(content):
                yield {"role": "user", "content": text}


def _assistant(blocks: list[Json]) -> Json:
    message: Json = {"role": "assistant", "content": _text(blocks)}
    for block in blocks:
        if block["type"] == "tool_use":
            arguments = json.dumps(block["input"], ensure_ascii=False)
            function = {"name": block.get(UNREADABLE, block["name"]), "arguments": arguments}
            call = {"id": block["id"], "type": "function", "function": function, **block.get(RETURNED, {})}
            message.setdefault("tool_calls", []).append(call)
        else:
            message |= block.get(RETURNED, {})
    return message | {"content": message["content"] or None} if "tool_calls" in message else message


def _result(block: Json, unreadable: set[str]) -> Json:
    text = f"It failed:\n{block['content']}" if block.get("is_error") else block["content"]
    call = block["tool_use_id"]
    return {"role": "tool", "tool_call_id": call, "content": NOT_JSON if call in unreadable else text}


def _is_part(block: Json) -> bool:
    return block["type"] in ("text", "image")


def _part(block: Json, detail: str) -> Json:
    """With no `detail`, an image may be read at its full size, for more tokens than are reserved."""
    if block["type"] == "text":
        return {"type": "text", "text": block["text"]}
    url = f"data:{block['source']['media_type']};base64,{block['source']['data']}"
    return {"type": "image_url", "image_url": {"url": url, "detail": detail}}


def _text(blocks: list[Json]) -> str:
    return "\n\n".join(block["text"] for block in blocks if block["type"] == "text")
