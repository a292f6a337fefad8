"""Anthropic's Messages API, through its SDK: plain dicts in and out."""

import json
import math
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bot.agent.providers.base import ModelError, Provider, Trouble, no_answer
from bot.config.secrets import scrub, settings_secrets
from bot.deadline import NO_KEEP_ALIVE, Deadline, DeadlinePassed
from bot.settings import Settings
from bot.store.tables import Json

if TYPE_CHECKING:
    import anthropic

CONNECT_SECONDS = 5.0
MAX_RETRY_AFTER = timedelta(hours=1)
SPEND_LIMIT_CODES = ("enforced_spend_limit_reached", "contract_spend_limit_reached")
SPEND_LIMIT_WORDS = ("usage limits", "credit balance")  # these come as a plain 400, with no code to go by
WORKSPACE_HEADER = "anthropic-workspace-id"
_WORKSPACE_MEND = (
    "Set ANTHROPIC_WORKSPACE_ID to the id (wrkspc_…) under Settings, Workspaces at https://platform.claude.com, "
    "or use a key of one workspace without it. Then restart."
)


class AnthropicModel:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def create(self, request: Json) -> Json:
        reply = self._send(self._client.messages.with_raw_response.create, request)
        content = reply.get("content")
        if not isinstance(content, list) or not all(isinstance(block, dict) for block in content):
            raise ModelError(Trouble.UNKNOWN, "the model API's reply is not a message")
        return reply

    def count_tokens(self, request: Json) -> int:
        counted = {key: value for key, value in request.items() if key != "max_tokens"}
        return int(self._send(self._client.messages.with_raw_response.count_tokens, counted).get("input_tokens", 0))

    @cached_property
    def _client(self) -> "anthropic.Anthropic":
        import anthropic

        seconds, workspace = self._settings.model_timeout.total_seconds(), self._settings.anthropic_workspace_id
        return anthropic.Anthropic(
            api_key=self._settings.anthropic_api_key,
            base_url=self._settings.anthropic_base_url,
            default_headers=NO_KEEP_ALIVE | ({WORKSPACE_HEADER: workspace} if workspace else {}),
            max_retries=0,  # a retry would be a request without a reservation
            timeout=anthropic.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds / 2)),
        )

    def _send(self, method: Callable[..., Any], request: Json) -> Json:
        import anthropic

        timeout = self._settings.model_timeout
        try:
            with Deadline(timeout.total_seconds()):
                body = method(**request).http_response.read()
        except anthropic.APIStatusError as error:
            raise _refusal(error, self._settings) from None
        except anthropic.APIConnectionError as error:
            raise _silence(error.__cause__, timeout) from None
        except DeadlinePassed as error:
            raise _never_sent(error.__cause__ and error.__cause__.__cause__) or no_answer(timeout) from None
        try:
            return dict(json.loads(body))
        except (ValueError, TypeError):
            raise ModelError(Trouble.UNKNOWN, "the model API's reply is not a message") from None


def _silence(cause: BaseException | None, timeout: timedelta) -> ModelError:
    import httpx2

    if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
        return no_answer(timeout)
    return _never_sent(cause) or ModelError(Trouble.UNKNOWN, "the connection to the model API broke before it answered")


def _never_sent(cause: BaseException | None) -> ModelError | None:
    import httpx2

    if isinstance(cause, httpx2.LocalProtocolError | httpx2.UnsupportedProtocol):
        return ModelError(Trouble.ACCOUNT, "ANTHROPIC_API_KEY or ANTHROPIC_BASE_URL is malformed")
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.PoolTimeout | httpx2.ProxyError):
        return ModelError(Trouble.BUSY, f"the model API could not be reached ({cause})")
    return None


def _refusal(error: "anthropic.APIStatusError", settings: Settings) -> ModelError:
    status, secrets = error.status_code, settings_secrets(settings.environ)
    words = scrub(str(error.api_message or error.response.reason_phrase), secrets)[:300].rstrip(".")
    said = f"({status}: {words})"
    at_limit = status == 400 and any(phrase in words.lower() for phrase in SPEND_LIMIT_WORDS)
    if status == 402 or at_limit or error.error_code in SPEND_LIMIT_CODES:
        return ModelError(Trouble.ACCOUNT, f"the model account is out of credit or at its spend limit {said}")
    if status < 500 and (WORKSPACE_HEADER in words.lower() or (status == 404 and words.startswith("Workspace"))):
        if settings.anthropic_workspace_id:
            reason = f"the model API refused ANTHROPIC_WORKSPACE_ID {said}"
        else:
            reason = f"the model account's key spans workspaces, and ANTHROPIC_WORKSPACE_ID is not set {said}"
        return ModelError(Trouble.ACCOUNT, reason, mend=_WORKSPACE_MEND)
    if status in (401, 403):
        return ModelError(Trouble.ACCOUNT, f"the model API refused ANTHROPIC_API_KEY {said}")
    if status in (408, 409, 429, 499) or status >= 500:
        wait = _retry_after(error.response.headers.get("retry-after", ""))
        return ModelError(Trouble.BUSY, f"the model API is unavailable {said}", wait)
    return ModelError(Trouble.REJECTED, f"the model API rejected the request {said}")


def _retry_after(header: str) -> timedelta | None:
    try:
        seconds = math.ceil(float(header))
    except (ValueError, OverflowError):
        return None
    return timedelta(seconds=min(max(seconds, 1), MAX_RETRY_AFTER.total_seconds()))


def _account(settings: Settings) -> list[str | None]:
    workspace = [settings.anthropic_workspace_id] if settings.anthropic_workspace_id else []
    return [settings.anthropic_api_key, settings.anthropic_base_url, *workspace]


PROVIDER = Provider(
    name="anthropic",
    title="Anthropic",
    check="Check ANTHROPIC_API_KEY and the account's credit at https://platform.claude.com.",
    address="ANTHROPIC_BASE_URL",
    missing=lambda settings: None if settings.anthropic_api_key else "ANTHROPIC_API_KEY is not set",
    account=_account,
    open=AnthropicModel,
)
