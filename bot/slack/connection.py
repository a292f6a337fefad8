"""Socket Mode: keeping a connection that is known to be alive, and passing what it brings to Bolt."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException

from slack_bolt import App
from slack_bolt.adapter.socket_mode.internals import run_bolt_app, send_response
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.socket_mode.builtin import SocketModeClient
from slack_sdk.socket_mode.client import BaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.deadline import Deadline
from bot.delivery import notices
from bot.delivery.slack import TOKEN_ERRORS
from bot.engine.poller import Recurring
from bot.slack.manifest import APP_TOKEN_MEND
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)

PING_SECONDS = 2.0
DOUBTFUL_AFTER = 3  # pings with no pong, after which it is not healthy
DEAD_AFTER = 5  # and after which it is replaced
LONGEST_BACK_OFF = 15  # in pings
NOTICE = "slack:app-token"

# The SDK logs each failed attempt as an error. We say once that the connection is lost, and once that it is back.
_sdk_log = logging.getLogger("slack_sdk.socket_mode")
_sdk_log.setLevel(logging.CRITICAL)


class _Client(SocketModeClient):
    def connect(self) -> None:
        self._stop_reading()
        with Deadline(self.web_client.timeout):
            super().connect()

    def disconnect(self) -> None:
        self._stop_reading()
        super().disconnect()

    def _stop_reading(self) -> None:
        """Closing a socket waits for the read in progress, which would leave the next one unread for up to 3 s."""
        self.current_session_state.terminated = True
        if sock := self.current_session and self.current_session.sock:
            with suppress(OSError):
                socket.socket.shutdown(sock, socket.SHUT_RD)  # an SSLSocket's own would also end TLS for the acks


class Connection:
    """The SDK reconnects when Slack asks it to. All else is watched here, as the SDK does not retry a first attempt."""

    def __init__(self, workspace: Workspace, app: App, app_token: str, on_connect: Callable[[], None]) -> None:
        self._ambient, self._app, self._on_connect = workspace.ambient, app, on_connect
        self._client = _Client(
            app_token,
            logger=_sdk_log,
            web_client=workspace.client,
            auto_reconnect_enabled=False,
            ping_interval=24 * 3600,
            receive_buffer_size=16_384,
            concurrency=1,  # so that events are stored in the order of their arrival
            on_message_listeners=[self._heard],
        )
        self._client.socket_mode_request_listeners.append(self._receive)
        self._timer = Recurring("watch on Slack's socket", PING_SECONDS, self._watch)
        self._tried = threading.Event()
        self._pong: float | None = None
        self._heard_at = self._connected_at = self._retry_at = float("-inf")
        self._was_deaf = True  # since the last frame; not so where Slack itself asked for a new connection
        self._failures = 0
        self._trouble = ""

    def start(self) -> None:
        """Waits a moment for the first attempt, and goes on trying whatever came of it."""
        self._timer.start()
        self._tried.wait(3)

    def stop(self) -> None:
        self._timer.stop(0.1)
        self._client.disconnect()
        threading.Thread(target=self._client.close, daemon=True).start()  # it waits for each of the SDK's threads

    @property
    def healthy(self) -> bool:
        return self._client.is_connected() and time.monotonic() - self._heard_at < DOUBTFUL_AFTER * PING_SECONDS

    def _receive(self, client: BaseSocketModeClient, request: SocketModeRequest) -> None:
        def dispatch() -> None:
            with suppress(SlackClientError):  # the socket is gone; Slack repeats an event, and a person tries again
                send_response(client, request, run_bolt_app(self._app, request), time.time())

        if request.type == "events_api":
            dispatch()
        else:
            threading.Thread(target=dispatch, name="slack request", daemon=True).start()

    def _heard(self, _frame: str) -> None:
        self._heard_at = time.monotonic()
        self._tried.set()
        if self._was_deaf:
            self._was_deaf = False
            self._on_connect()

    def _watch(self) -> None:
        if self._is_alive():
            if self.healthy and self._trouble:
                log.info("Slack is connected again")
                self._trouble, self._failures = "", 0
        elif time.monotonic() >= self._retry_at:
            self._connect()

    def _is_alive(self) -> bool:
        session = self._client.current_session
        if session is None or not session.is_active():
            return False
        if session.last_ping_pong_time not in (None, self._pong):
            self._pong, self._heard_at = session.last_ping_pong_time, time.monotonic()
        try:
            session.ping(f"{session.session_id}:{time.time()}")
        except OSError:
            self._say("the connection was closed")
        else:
            if time.monotonic() - max(self._heard_at, self._connected_at) < DEAD_AFTER * PING_SECONDS:
                return True
            self._say("the connection fell silent")
        self._client.disconnect()
        return False

    def _connect(self) -> None:
        self._failures, self._was_deaf = self._failures + 1, True
        self._retry_at = time.monotonic() + (min(2 ** (self._failures - 1), LONGEST_BACK_OFF) - 1) * PING_SECONDS
        try:
            self._client.connect_to_new_endpoint()
        except (SlackClientError, OSError, HTTPException) as error:
            self._refused(error)
        else:
            self._connected_at = time.monotonic()
            if self._client.is_connected():
                self._failures = self._failures if self._trouble else 0
                with self._ambient.db.write() as session:
                    notices.clear(session, NOTICE)
                return
            self._say("the socket could not be opened")
        self._tried.set()

    def _refused(self, error: Exception) -> None:
        code = str(error.response.get("error"))[:60] if isinstance(error, SlackApiError) else type(error).__name__
        if code not in (*TOKEN_ERRORS, "missing_scope"):
            self._say(f"it did not answer ({code})")
            return
        self._say(f"it does not accept SLACK_APP_TOKEN ({code})")
        text = f"**I cannot hear replies, buttons or ✅.** Slack does not accept the app token (`{code}`)."
        with self._ambient.db.write() as session:
            notices.tell(session, self._ambient.now, NOTICE, f"{text}\n\n{APP_TOKEN_MEND} Then restart me.")

    def _say(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("Slack is not connected: %s. I keep trying.", trouble)
        self._trouble = trouble
