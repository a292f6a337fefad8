"""The OpenAPI description, and a page made from it that loads nothing from elsewhere."""

import json
from collections import defaultdict
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.openapi.utils import get_openapi

from bot import __version__
from bot.conversations.transcript import ANSWER
from bot.delivery.outbox import INBOX
from bot.store.tables import Message
from bot.web.api.events import event_of
from bot.web.render import ThisVisit

router = APIRouter(prefix="/api", include_in_schema=False)

_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_QUESTION = {"text": "What needs my attention?"}


@router.get("/openapi.json")
def description(request: Request) -> dict[str, Any]:
    words = 'JSON for what the commands do. Times are UTC, money is in dollars, and a refusal is {"error": "why"}.'
    api = get_openapi(title="Ambient", version=__version__, description=words, routes=request.app.routes)
    # FastAPI describes errors and security of its own, which errors.py and the gate replace.
    schemas = api["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Error"] = _ERROR
    api["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    refusal = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for path, methods in api["paths"].items():
        for route in methods.values():
            route["responses"].pop("422", None)
            route["responses"]["4XX"] = {"description": "Refused", "content": refusal}
            route["security"] = [{"token": []}] if path.startswith(("/api/", "/metrics")) else []
    return api


@router.get("/docs")
def page(visit: ThisVisit, request: Request) -> Response:
    api, groups = description(request), defaultdict(list)
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            groups[route["tags"][0]].append((method, path, route))
    request.state.refresh = ""  # nothing on it changes
    settings = visit.ambient.settings
    return visit.page(
        "api_docs.html",
        api=api,
        groups=groups,
        base=(settings.public_url or str(request.base_url)).rstrip("/"),
        token_is_set=bool(settings.token),
        question=json.dumps(_QUESTION),
        event=event_of(42, _example_reply(visit.ambient.now)),
    )


def _example_reply(now: datetime) -> Message:
    """Made up, and never stored."""
    return Message(
        id=57,
        key="example",
        kind=ANSWER,
        run_id=12,
        to=INBOX,
        channel=INBOX,
        ts="57",
        thread_ts="chat-5f0c2a9e41d7b386",
        text="Nothing does.",
        footer="chat · $0.0031 · $1.99 left today",
        status="sent",
        created_at=now,
        sent_at=now,
    )
