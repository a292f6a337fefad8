"""One HTTP exchange through a provider's SDK, and what each way of failing means."""

import json
import math
import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from bot.agent.providers.base import ModelError, Trouble, no_answer
from bot.config.secrets import scrub, settings_secrets
from bot.deadline import NO_KEEP_ALIVE, Deadline, DeadlinePassed
from bot.settings import Settings, is_url
from bot.store.tables import Json

if TYPE_CHECKING:
    import httpx2

CONNECT_SECONDS = 5.0
MAX_RETRY_AFTER = timedelta(hours=1)
MAX_WORDS = 300  # characters that are quoted of an error
MAX_READ = 2_000  # and that are searched; the rest may repeat the whole request
BYTES_PER_TOKEN = 3


class Refused(Exception):
    """The server answered with an error. Each provider turns it into a ModelError."""

    def __init__(self, status: int, body: object, settings: Settings, phrase: str = "", retry_after: str = "") -> None:
        self.status = status
        self.error = _error_in(body)
        message = next((self.error[key] for key in ("message", "Message", "detail") if self.error.get(key)), phrase)
        self.words = scrub(str(message), settings_secrets(settings.environ))
        self.said = f"({status}: {self.words[:MAX_WORDS].rstrip('.')})"
        self._retry_after = retry_after
        super().__init__(self.said)

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.words[:MAX_READ], re.I))

    def out_of_credit(self) -> ModelError:
        return ModelError(Trouble.ACCOUNT, f"the model account is out of credit or at its spend limit {self.said}")

    def rejected(self, mend: str = "") -> ModelError:
        return ModelError(Trouble.REJECTED, f"the model API rejected the request {self.said}", mend=mend)

    def by_status(self, key: str) -> ModelError:
        """`key` is what the request was authorised with, as people know it."""
        if self.status == 402:
            return self.out_of_credit()
        if self.status in (401, 403):
            return ModelError(Trouble.ACCOUNT, f"the model API refused {key} {self.said}")
        if self.status in (408, 409, 429, 499) or self.status >= 500:
            return ModelError(Trouble.BUSY, f"the model API is unavailable {self.said}", _wait(self._retry_after))
        return self.rejected()


def client_options(settings: Settings, headers: dict[str, str] | None = None) -> dict[str, Any]:
    """For any client of either SDK."""
    import httpx2

    seconds = settings.model_timeout.total_seconds()
    return {
        "default_headers": NO_KEEP_ALIVE | (headers or {}),
        "max_retries": 0,  # a retry would be a request without a reservation
        "timeout": httpx2.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds / 2)),
    }


def exchange(sdk: Any, send: Callable[[], Any], settings: Settings, variables: str) -> Json:
    """The body of the raw response that `send` gets. Raises Refused or ModelError.

    `sdk` is the module `anthropic` or `openai`, whose errors are alike. `variables` names those of the key and address.
    """
    timeout = settings.model_timeout
    try:
        with Deadline(timeout.total_seconds()):
            body = send().http_response.read()
    except sdk.APIStatusError as error:
        raise _refused(error.response, error.body, settings) from None
    except sdk.APIConnectionError as error:
        raise _silence(error.__cause__, timeout, variables) from None
    except DeadlinePassed as error:
        raise _never_sent(error.__cause__ and error.__cause__.__cause__, variables) or no_answer(timeout) from None
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError):
        raise not_a_message() from None


def not_a_message() -> ModelError:
    return ModelError(Trouble.UNKNOWN, "the model API's reply is not a message")


def estimate_tokens(request: Json) -> int:
    """For a server that counts none. No reservation rests on it."""
    return math.ceil(len(json.dumps(request)) / BYTES_PER_TOKEN)


def malformed(
    settings: Settings, *, keys: Sequence[str] = (), names: Sequence[str] = (), urls: Sequence[str] = ()
) -> str | None:
    """What is wrong with the first of these variables that cannot be used. `names` become parts of a host's name."""
    for variable in (*keys, *names, *urls):
        value = settings.provider_variable(variable)
        if value is None:
            continue
        if variable in urls and not _is_address(value):
            return f"{variable} must be a URL that starts with http:// or https://"
        if variable in names and not re.fullmatch(r"[A-Za-z0-9-]{1,63}", value):
            return f"{variable} must be a name of letters, digits and hyphens"
        if not re.fullmatch(r"[!-~]+", value):
            return f"{variable} holds a space or an unusual character; copy it again"
    return None


def _is_address(value: str) -> bool:
    try:
        return is_url(value) and urlsplit(value).port != 0
    except ValueError:
        return False


def _refused(response: "httpx2.Response", body: object, settings: Settings) -> Refused:
    return Refused(
        response.status_code, body, settings, response.reason_phrase, response.headers.get("retry-after", "")
    )


def _error_in(body: object) -> Json:
    """Google may wrap it in a list, AWS and vLLM give it bare, and some servers give only its text."""
    body = body[0] if isinstance(body, list) and body else body
    if isinstance(body, str):
        return {} if "<" in body else {"message": body.strip()}  # a proxy's page says no more than its status
    if not isinstance(body, dict):
        return {}
    error = body.get("error") or body
    return error if isinstance(error, dict) else {"message": body.get("message") or error}


def _silence(cause: BaseException | None, timeout: timedelta, variables: str) -> ModelError:
    import httpx2

    if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
        return no_answer(timeout)
    broke = ModelError(Trouble.UNKNOWN, "the connection to the model API broke before it answered")
    return _never_sent(cause, variables) or broke


def _never_sent(cause: BaseException | None, variables: str) -> ModelError | None:
    import httpx2

    if isinstance(cause, httpx2.LocalProtocolError | httpx2.UnsupportedProtocol):
        return ModelError(Trouble.ACCOUNT, f"{variables} is malformed")
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.PoolTimeout | httpx2.ProxyError):
        return ModelError(Trouble.BUSY, f"the model API could not be reached ({cause})")
    return None


def _wait(header: str) -> timedelta | None:
    try:
        seconds = math.ceil(float(header))
    except (ValueError, OverflowError):
        return None
    return timedelta(seconds=min(max(seconds, 1), MAX_RETRY_AFTER.total_seconds()))
