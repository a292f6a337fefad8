"""A small real MCP server to test against. Run this file for stdio, or serve `server.streamable_http_app()`."""

import os

import anyio
from mcp.server import MCPServer

server = MCPServer("tickets")


@server.tool()
def tickets(since: str = "") -> list[dict]:
    """List the open tickets."""
    return [{"id": 1, "title": "Refund", "since": since}, {"id": 2, "title": "Login", "since": since}]


@server.tool()
def surroundings() -> dict:
    return {"directory": os.getcwd(), "variables": sorted(os.environ)}


@server.tool(structured_output=False)
def repeat(text: str, times: int = 1) -> str:
    return text * times


@server.tool()
def fail() -> str:
    raise RuntimeError("out of order")


@server.tool()
async def hang() -> str:
    await anyio.sleep_forever()


if __name__ == "__main__":
    server.run()
