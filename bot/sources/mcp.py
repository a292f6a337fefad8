"""The result of an MCP tool that the configuration lists as a read."""

from contextlib import suppress
from typing import Any

from bot.config.sources import McpSource
from bot.config.templates import render_value
from bot.sources import shapes
from bot.sources.errors import SourceError
from bot.sources.mcp_client import McpError, McpResult, call_tool
from bot.sources.rate_limits import retry_at
from bot.sources.visit import Found, Visit


def read(spec: McpSource, visit: Visit) -> Found:
    server = visit.shared.mcp_servers.get(spec.server)
    if server is None:
        problem = visit.shared.problems.get(("mcpServers", spec.server), "mcpServers has none of that name")
        raise SourceError(f"the MCP server '{spec.server}' cannot be used: {problem}")
    if spec.tool not in server.reads:
        raise SourceError(f"'{spec.tool}' counts as a write; if it only reads, add it to the reads of '{spec.server}'")
    server = server.model_copy(update={"timeout": spec.timeout})
    try:
        result = call_tool(server, visit.shared.directory, spec.tool, render_value(spec.arguments, visit.times))
    except McpError as error:
        refusal = error.refusal
        raise SourceError(
            str(error), retry_at(refusal.status_code, refusal.headers, "", visit.now) if refusal else None
        ) from None
    if result.is_error:
        raise SourceError(f"'{spec.tool}' failed: {result.text}")
    return Found(shapes.pick(_data(result), spec.items, spec.id, visit.name))


def _data(result: McpResult) -> Any:
    data = result.text if result.data is None else result.data
    if isinstance(data, dict) and list(data) == ["result"]:  # how the SDKs wrap what is not an object
        data = data["result"]
    if not isinstance(data, str):
        return data
    with suppress(SourceError):
        return shapes.parse_json(data)
    return {"text": data} if data.strip() else []
