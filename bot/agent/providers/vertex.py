"""Claude on Google's Vertex AI."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

from bot.agent.providers import wire
from bot.agent.providers.base import ModelError, Provider, Trouble
from bot.agent.providers.cloud import CloudModel
from bot.settings import Settings

SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
_REGION, _PROJECT, _URL = "CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID", "ANTHROPIC_VERTEX_BASE_URL"
_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
_HOSTS = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}


class VertexModel(CloudModel):
    key, address = "the Google credentials", _REGION

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._found: tuple[Any, str | None] | None = None  # the credentials, and the project that they belong to
        self._client = lru_cache(maxsize=1)(self._new_client)

    def _client_for(self, model: str) -> Any:
        with self._signing_in("vertex", "google-auth[requests]"):
            from google.auth.transport.requests import Request

            credentials, own_project = self._found = self._found or self._find_credentials()
            if not credentials.valid:
                credentials.refresh(Request())
        if not (project := self._settings.provider_variable(_PROJECT) or own_project):
            raise ModelError(Trouble.ACCOUNT, f"{_PROJECT} is not set")
        return self._client(project, credentials.token)

    def _find_credentials(self) -> tuple[Any, str | None]:
        import google.auth

        auth: Any = google.auth
        named = self._settings.provider_variable(_FILE)  # the library would not see it in .env
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # for files from strangers
            credentials, project = (
                auth.load_credentials_from_file(str(Path(named).expanduser()), SCOPES)
                if named
                else auth.default(SCOPES)
            )
        return credentials, project

    def _new_client(self, project: str, token: str) -> Any:
        import anthropic

        given = self._settings.provider_variable
        region = str(given(_REGION)).lower()
        url = given(_URL) or f"https://{_HOSTS.get(region, f'{region}-aiplatform')}.googleapis.com/v1"
        options = wire.client_options(self._settings)
        return anthropic.AnthropicVertex(region=region, project_id=project, access_token=token, base_url=url, **options)

    def _forget_credentials(self) -> None:
        self._found = None


def _missing(settings: Settings) -> str | None:
    if not settings.provider_variable(_REGION):
        return f"{_REGION} is not set"
    return wire.malformed(settings, keys=[_PROJECT], names=[_REGION], urls=[_URL])


PROVIDER = Provider(
    name="vertex",
    title="Vertex AI",
    check="Check the Google credentials, and that this model is enabled in ANTHROPIC_VERTEX_PROJECT_ID.",
    address=VertexModel.address,
    missing=_missing,
    account=lambda settings: [*map(settings.provider_variable, (_REGION, _PROJECT, _FILE, _URL))],
    open=VertexModel,
)
