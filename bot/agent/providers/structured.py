"""Structured output from a model that is not held to it: the schema in its prompt, and the JSON out of its words."""

import json
import re

from bot.store.tables import Json

_FENCED = re.compile(r"```[a-z]*\s*(?=\{)", re.I)


def schema_of(request: Json) -> Json | None:
    schema: Json | None = request.get("output_config", {}).get("format", {}).get("schema")
    return schema


def system_with_schema(request: Json) -> str:
    system, schema = request.get("system", ""), schema_of(request)
    if schema is None:
        return str(system)
    written = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return f"{system}\n\nGive your final answer as one JSON object of this schema, and nothing else: {written}".lstrip()


def with_bare_json(request: Json, reply: Json) -> Json:
    """Where a schema was asked for, a final answer loses the code fence and the words around its JSON."""
    blocks = reply["content"]
    if schema_of(request) is None or any(block.get("type") == "tool_use" for block in blocks):
        return reply
    bare = [each | {"text": _bare(each["text"])} if isinstance(each.get("text"), str) else each for each in blocks]
    return reply | {"content": bare}


def _bare(text: str) -> str:
    """Never an object from inside another: that would pass a broken answer off as a whole one."""
    fence = None if text.lstrip().startswith(("{", "[")) else _FENCED.search(text)
    start = fence.end() if fence else text.find("{")
    if start < 0 or text.lstrip().startswith("["):
        return text
    try:
        return text[start : json.JSONDecoder().raw_decode(text, start)[1]]
    except (ValueError, RecursionError):
        return text
