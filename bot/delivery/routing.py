"""Where a message goes, and through which channel."""

from dataclasses import dataclass

from bot.config.shared import Shared
from bot.delivery.apprise_channel import AppriseChannel
from bot.delivery.channel import Channel, Inbox, Undeliverable
from bot.delivery.outbox import INBOX, OWNER
from bot.delivery.slack_channel import SlackChannel
from bot.people.directory import LOCAL, People, is_dm_id
from bot.settings import Settings
from bot.store.tables import Message


@dataclass(frozen=True)
class Route:
    channel: Channel
    to: str
    thread_ts: str | None


@dataclass(frozen=True)
class Router:
    settings: Settings
    people: People
    slack: SlackChannel | None
    others: Channel | None  # a stand-in that takes everything

    def route(self, message: Message, parent: Message | None, shared: Shared) -> Route:
        """Raises Later or Undeliverable."""
        if message.channel and message.parts:
            if self.slack is None:
                raise Undeliverable("it is in Slack, which is no longer connected")
            return Route(self.slack, message.channel, message.thread_ts)
        if message.channel and message.status == "sent":
            return Route(Inbox(), message.channel, message.thread_ts)  # an edit, which only the row can show
        to, thread_ts = OWNER if message.to == LOCAL else message.to, message.thread_ts
        if parent and parent.channel and parent.ts:
            to, thread_ts = parent.channel, parent.thread_ts or parent.ts
        if message.private_to and not self._alone_reads(message.private_to, to):
            to, thread_ts = OWNER if message.private_to == LOCAL else message.private_to, None
        if self.others:
            return Route(self.others, INBOX if to == OWNER and not self.people.has_owner else to, thread_ts)
        return self._route_to(to, thread_ts, message.private_to, shared)

    def _route_to(self, to: str, thread_ts: str | None, private_to: str | None, shared: Shared) -> Route:
        if to == INBOX:
            return Route(Inbox(), INBOX, thread_ts)
        if to in shared.channels:
            return Route(AppriseChannel(shared.channels[to], self.settings), to, thread_ts)
        if problem := shared.problems.get(("channels", to)):
            raise Undeliverable(f"the channel {to} is not set up: {problem}", "Mend its entry under channels.")
        someone_elses = private_to is not None and not self.people.is_owner(private_to)
        if self.slack and to == OWNER and self.settings.owner:
            return Route(self.slack, self._owner(), thread_ts)
        # With no owner set, Slack gets only what answers a person in their DM.
        if self.slack and to != OWNER and (self.settings.owner or is_dm_id(to) or someone_elses):
            return Route(self.slack, to, thread_ts)
        if someone_elses:
            raise Undeliverable(f"it is private to {private_to}, and Slack is not connected", "Set SLACK_BOT_TOKEN.")
        return Route(Inbox(), INBOX, thread_ts)

    def _owner(self) -> str:
        if not self.people.has_owner:
            self.people.refresh()
        if not self.people.has_owner:
            fix = "Check AMBIENT_OWNER and the Slack token; ambient doctor tries both."
            raise Undeliverable(f"Slack has not said who {self.settings.owner[0]} is", fix)
        return self.people.owner

    def _alone_reads(self, person: str, to: str) -> bool:
        person, reader = self.people.canonical(person), self.people.reader(to)
        if reader is None and is_dm_id(to) and self.slack and person != LOCAL:
            return self.slack.directory.dm(person) == to
        if reader == LOCAL:
            return self.people.is_owner(person)
        return reader == person
