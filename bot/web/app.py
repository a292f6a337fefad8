"""The routes, put together behind the gate."""

from fastapi import FastAPI

from bot.web import hooks
from bot.web.gate import Gate
from bot.web.site import Site


def create_app(site: Site) -> FastAPI:
    app = FastAPI(title="Ambient", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.state.site = site
    app.add_middleware(Gate, site=site)
    app.include_router(hooks.router)
    return app
