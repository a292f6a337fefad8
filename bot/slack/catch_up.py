"""Reading the reactions that were added while the bot was not listening. Slack does not send those again."""

import logging
import time

from bot.delivery.channel import Later
from bot.delivery.slack import SlackRefusal
from bot.engine.timer import Timer
from bot.operations import reactions
from bot.slack.workspace import Workspace

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0


class CatchUp:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._asked = False
        self._places: list[tuple[str, str]] = []
        self._not_before = float("-inf")
        self.timer = Timer("catch-up on reactions", RETRY_SECONDS, self._read)

    def ask(self) -> None:
        self._asked = True
        self.timer.wake()

    def _read(self) -> None:
        ambient = self._workspace.ambient
        if not (self._asked or self._places) or time.monotonic() < self._not_before or not ambient.people.has_owner:
            return
        if self._asked:
            self._asked = False
            self._places = reactions.open_to_reactions(ambient)
        while self._places:
            channel, ts = self._places[0]
            try:
                message = self._workspace.call("reactions.get", channel=channel, timestamp=ts, full=True)["message"]
            except Later as trouble:
                self._not_before = time.monotonic() + (trouble.wait.total_seconds() if trouble.wait else 0)
                return
            except SlackRefusal as refusal:
                log.warning("The reactions to message %s in %s could not be read (%s)", ts, channel, refusal.code)
            else:
                standing = {each["name"]: each.get("users", []) for each in message.get("reactions", ())}
                reactions.catch_up(ambient, channel, ts, standing)
            del self._places[0]
