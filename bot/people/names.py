"""Names in place of the ids by which Slack's texts mention people and channels."""

import re
import time
from collections.abc import Callable

from bot.people.audience import Audience
from bot.people.directory import People, is_user_id

MAX_STRANGERS = 30  # ids with no known name that one `Names` asks Slack about
MAX_SECONDS = 5.0  # after so long spent waiting for Slack, it asks no more

# <@U1>, <@U1|ana>, <#C1>, <#C1|ops>, and #C1 as a stored message has it
MENTION = re.compile(
    r"<@(?P<person>[UW][A-Z0-9_]+)(?:\|(?P<alias>[^<>\n]*))?>"
    r"|<#(?P<channel>[CG][A-Z0-9_]+)(?:\|(?P<label>[^<>\n]*))?>"
    r"|(?<![\w/&#=])#(?![0-9A-F]{3,6}\b)(?P<bare>[CG][A-Z0-9_]{2,})\b"  # and not a colour
)


class Names:
    """Make one for a piece of work, as it bounds that work's look-ups. It never raises for Slack.

    It asks Slack, so use it outside a write transaction; with `ask_slack=False` it goes by what is known, and is safe
    in one. A private channel is named only to an `audience` that can read it.
    """

    def __init__(self, people: People, audience: Audience | None = None, *, ask_slack: bool = True) -> None:
        self._people, self._audience = people, audience
        self._strangers_left = MAX_STRANGERS
        self._seconds_left = MAX_SECONDS if ask_slack else 0.0
        self._names: dict[str, str | None] = {}

    def in_text(self, text: str, escape: Callable[[str], str] = str) -> str:
        """With @Ana and #ops, or the id where Slack will not say. Each name goes through `escape`."""
        return MENTION.sub(lambda mention: self.of(mention, escape), text)

    def of(self, mention: re.Match[str], escape: Callable[[str], str] = str) -> str:
        """What stands for one match of MENTION."""
        if id := mention["person"]:
            name = self.person(id)
            return "@" + escape(mention["alias"] if name == id and mention["alias"] else name)
        id = mention["channel"] or mention["bare"]
        return "#" + escape(name) if (name := self._channel(id) or mention["label"]) else f"#{id}"

    def person(self, id: str) -> str:
        """Plain text, on one line."""
        if id not in self._names:
            if is_user_id(id):
                self._ask(lambda: self._people.learn(id), known=self._people.name(id) != id)
            self._names[id] = " ".join(self._people.name(id).split())
        return self._names[id] or id

    def _channel(self, id: str) -> str | None:
        if id not in self._names:
            channels, audience = self._people.channels, self._audience
            self._ask(lambda: channels.learn(id), known=channels.get(id).name is not None)
            channel = channels.get(id)
            is_open = not channel.private or (audience is not None and audience.place == id)
            if channel.name and not is_open and audience:
                is_open = bool(self._ask(lambda: audience.sees(id), known=True))
            self._names[id] = channel.name if is_open and not channel.group else None
        return self._names[id]

    def _ask(self, look_up: Callable[[], object], *, known: bool) -> object:
        if self._seconds_left <= 0 or not (known or self._strangers_left):
            return None
        self._strangers_left -= not known
        began = time.monotonic()
        answer = look_up()
        self._seconds_left -= time.monotonic() - began
        return answer
