"""The OpenAPI description, and a page made from it that loads nothing from elsewhere."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.openapi.utils import get_openapi

from bot import __version__
from bot.web.render import ThisVisit

router = APIRouter(prefix="/api", include_in_schema=False)

_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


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
    return visit.page("api_docs.html", api=api, groups=groups, base=request.base_url)
