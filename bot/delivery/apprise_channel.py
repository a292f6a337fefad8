"""Telegram, Discord, email, ntfy, webhooks and the rest, through Apprise. Delivery there is at least once."""

import re
from dataclasses import dataclass

from bot.deadline import Deadline, DeadlinePassed
from bot.delivery import line_buttons
from bot.delivery.channel import Later, Parcel, Receipt, Undeliverable
from bot.delivery.escalations import ACKNOWLEDGE
from bot.delivery.slack import request_timeout
from bot.delivery.text import plain
from bot.settings import Settings

# Chat services find mentions in plain text: @everyone, @name, <@id>, <!channel>. A zero-width space breaks them.
_MENTION = re.compile(r"(?<![\w/])@(?=[\w&!])|@(?=everyone|here)|<(?=!)")


@dataclass(frozen=True)
class AppriseChannel:
    url: str
    settings: Settings

    def send(self, parcel: Parcel) -> Receipt:
        import apprise

        service = apprise.Apprise.instantiate(self.url)
        if service is None:
            fix = "Mend its URL under channels; the Apprise documentation gives each service's form."
            raise Undeliverable(f"the URL of the channel {parcel.to} is not one that Apprise can use", fix)
        if "overflow=" not in self.url:
            service.overflow_mode = apprise.OverflowMode.SPLIT
        parcel.keep_claim()
        parcel.refuse_if_unwanted()
        seconds = request_timeout(self.settings).total_seconds()
        try:
            with (
                Deadline(seconds),
                apprise.Apprise(service).notify(
                    body=self._body(parcel),
                    title=_inert(parcel.message.trigger or "Ambient"),
                    body_format=apprise.NotifyFormat.TEXT,
                    timeout=seconds + 1,  # this one only stops waiting, for a service that no closed socket wakes
                ) as result,
            ):
                if result:
                    return Receipt(parcel.to)
                cause = next((str(entry.message) for entry in result.logs()), result.status.name.lower())
        except DeadlinePassed as error:
            cause = str(error)
        raise Later(f"the channel {parcel.to} did not take a message ({cause.rstrip('.')})")

    def _body(self, parcel: Parcel) -> str:
        message = parcel.message
        parts = [plain(message.text) or "(empty)"]
        if message.approval_id and message.buttons:
            parts.append(f"Approve or reject it in the dashboard: {self._dashboard()}/approvals/{message.approval_id}")
        if any(button["action"] == ACKNOWLEDGE for button in message.buttons):
            parts.append(f"Acknowledge it in the dashboard: {self._dashboard()}/inbox/{message.id}")
        if line_buttons.of_lines(message.buttons):
            parts.append(f"The buttons of each are in the dashboard: {self._dashboard()}/inbox/{message.id}")
        return _inert("\n\n".join(filter(None, (*parts, parcel.footer))))

    def _dashboard(self) -> str:
        host = "localhost" if self.settings.host in ("0.0.0.0", "::") else self.settings.host
        local = f"http://{f'[{host}]' if ':' in host else host}:{self.settings.port}"
        return (self.settings.public_url or local).rstrip("/")


def _inert(text: str) -> str:
    return _MENTION.sub("\\g<0>\u200b", text)
