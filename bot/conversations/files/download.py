"""Fetching a file from Slack. The bot's token goes to Slack's file host, and nowhere else."""

import logging
from typing import TYPE_CHECKING

from bot.clock import Clock
from bot.deadline import Deadline, DeadlinePassed
from bot.delivery.channel import Later
from bot.delivery.slack import SlackApi, SlackRefusal, request_timeout, slack_client
from bot.settings import Settings
from bot.store.tables import Json

if TYPE_CHECKING:
    import httpx2

FILE_HOST = "https://files.slack.com"
MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 1_000_000
MAX_REDIRECTS = 3

TOO_BIG = f"it is larger than {MAX_MEGABYTES} MB"
ELSEWHERE = "it is kept outside Slack"
_REFUSALS = {
    "missing_scope": "the Slack app lacks the scope files:read, which its owner can add",
    "file_deleted": "it has been deleted",
    "file_not_found": "it has been deleted, or Slack does not let this app see it",
}


class Unreadable(Exception):
    """The message says why, for the model to pass on."""


class SlackFiles:
    """Its methods raise Unreadable."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock

    def described(self, file: Json) -> Json:
        """In a channel that is shared with another organisation, a message holds only the file's id."""
        return self._info(file) if file.get("file_access") == "check_file_info" else file

    def content(self, file: Json) -> bytes:
        import httpx2

        if not file.get("url_private"):
            raise Unreadable("Slack does not let this app see it")
        if isinstance(file.get("size"), int) and file["size"] > MAX_BYTES:
            raise Unreadable(TOO_BIG)
        try:
            with Deadline(self._settings.slack_timeout.total_seconds()):
                response, content = self._get(httpx2.URL(str(file["url_private"])))
        except (DeadlinePassed, httpx2.TimeoutException):
            raise Unreadable("Slack took too long to send it") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Unreadable(f"Slack did not send it ({type(error).__name__})") from None
        is_page = response.headers.get("content-type", "").startswith("text/html")
        if response.status_code == 200 and not is_page:
            return content
        if response.status_code < 500:  # Slack answers a token that may not read files with its page for signing in
            self._info(file)
        if response.status_code != 200:
            raise Unreadable(f"Slack did not send it (HTTP {response.status_code})")
        if file.get("mimetype") != "text/html":
            raise Unreadable("Slack sent its page for signing in instead")
        return content

    def _get(self, url: "httpx2.URL") -> tuple["httpx2.Response", bytes]:
        import httpx2

        if not self._is_slacks(url):
            raise Unreadable(ELSEWHERE)
        logging.getLogger("httpx2").setLevel(logging.WARNING)  # below that it logs each URL, with the file's name
        headers = {"Authorization": f"Bearer {self._settings.slack_bot_token}"}
        with httpx2.Client(timeout=self._settings.slack_timeout.total_seconds()) as client:
            for _ in range(MAX_REDIRECTS + 1):
                with client.stream("GET", url, headers=headers) as response:
                    if response.next_request is None or not self._is_slacks(url := response.next_request.url):
                        return response, _body(response)
        raise Unreadable("Slack did not send it (too many redirects)")

    def _is_slacks(self, url: "httpx2.URL") -> bool:
        import httpx2

        hosts = map(httpx2.URL, filter(None, (FILE_HOST, self._settings.slack_api_url)))
        return any((url.scheme, url.host, url.port) == (host.scheme, host.host, host.port) for host in hosts)

    def _info(self, file: Json) -> Json:
        client = slack_client(self._settings)
        assert client is not None
        api = SlackApi(client, self._clock, request_timeout(self._settings))
        try:
            return dict(api.call("files.info", "a file", file=file.get("id"))["file"])
        except SlackRefusal as refusal:
            raise Unreadable(_REFUSALS.get(refusal.code, f"Slack refused it ({refusal.code})")) from None
        except Later as error:
            raise Unreadable(str(error)) from None


def _body(response: "httpx2.Response") -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise Unreadable(TOO_BIG)
    return bytes(body)
