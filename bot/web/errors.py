"""One shape for every refusal: a page for a browser, and `{"error": …}` for a program."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from bot.operations.access import NotAllowed, NotFound
from bot.operations.ambient import Refused
from bot.web import invalid
from bot.web.once import Repeated
from bot.web.render import Visit
from bot.web.site import wants_page

_TITLES = {404: "Not found", 500: "Something broke"}
_REPEATED = "That had arrived already, and was not done again."
_PLAINER = {
    "Not Found": "There is nothing at this address.",
    "Method Not Allowed": "This address does not take that kind of request.",
}


def handle_errors(app: FastAPI) -> None:
    for kind in (Refused, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Repeated, _answer_again)


def _answer_again(request: Request, repeat: Exception) -> Response:
    assert isinstance(repeat, Repeated)
    said, go = repeat.answer.said, repeat.answer.go
    return Visit(request, request.app.state.site).done(said if go else f"{_REPEATED}\n{said}".rstrip(), go)


def _answer(request: Request, error: Exception) -> Response:
    status, why = _explain(error)
    if not wants_page(request) or request.url.path.startswith("/api/"):
        return JSONResponse({"error": why}, status)
    if isinstance(error, RequestValidationError) and error.errors()[0]["loc"][0] == "path":
        status, why = _explain(HTTPException(404))
    # Outside the frame, which shows what only the token may see and needs a database that works.
    visit = Visit(request, request.app.state.site)
    return visit.part("error.html", status, title=_TITLES.get(status, "That did not work"), why=why)


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, Refused):
        return 404 if isinstance(error, NotFound) else 403 if isinstance(error, NotAllowed) else 400, str(error)
    if isinstance(error, HTTPException):
        return error.status_code, _PLAINER.get(error.detail, error.detail)
    if isinstance(error, RequestValidationError):
        return 422, " ".join(dict.fromkeys(map(invalid.explain, error.errors())))
    return 500, "This is a fault in Ambient, or its database cannot be reached. The log has the details."
