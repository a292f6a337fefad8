"""The Slack stand-in's people, channels and messages."""

from dataclasses import dataclass, field

from tests.standins.slack_blocks import nodes, pings, visible_text

TEAM, APP, BOT_ID, BOT = "TSTANDIN", "ASTANDIN", "BSTANDIN", "UBOT"
OWNER, APPROVER, MEMBER, STRANGER = "UOWNER", "UAPPROVER", "UMEMBER", "USTRANGER"
OPS, GENERAL, PRIVATE, UNJOINED = "COPS00001", "CGENERAL1", "CPRIVATE1", "CRANDOM01"
BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-standin", "xapp-standin", "standin-signing-secret"
OTHER_BOT_ID = "BOTHERAPP"
FIRST_SCOPES = (  # of an app made from the manifest of release 0.3
    *("app_mentions:read", "chat:write", "commands", "reactions:read", "reactions:write"),
    *("im:history", "im:read", "im:write", "users:read", "users:read.email"),
    *("channels:history", "channels:read", "groups:history", "groups:read"),
)
SCOPES = (*FIRST_SCOPES, "files:read", "mpim:history", "mpim:read")


@dataclass
class User:
    id: str
    name: str
    email: str | None = None
    tz: str = "UTC"
    guest: bool = False  # sees only the channels that they are in
    team: str = TEAM  # another, for somebody met through a shared channel


@dataclass
class Channel:
    id: str
    name: str | None
    members: set
    kind: str = "channel"  # or "group" (private), "im", "mpim" (a group DM)
    archived: bool = False
    shared: bool = False  # with another organisation
    invited: bool = False  # another organisation has been invited to share it
    messages: dict = field(default_factory=dict, repr=False)  # by ts, oldest first


@dataclass(eq=False)
class Message:
    channel: str
    ts: str
    user: str | None  # None for another app's post
    text: str = ""  # as sent; the notification fallback when there are blocks
    blocks: list = field(default_factory=list)
    thread_ts: str | None = None
    metadata: dict | None = None
    link_names: bool = False
    only_for: str | None = None  # who sees it, if it is ephemeral
    reactions: dict = field(default_factory=dict)  # name: users
    replies: list = field(default_factory=list, repr=False)
    edits: int = 0
    deleted: bool = False
    attachments: list = field(default_factory=list)
    files: list = field(default_factory=list)
    app: str | None = None  # the name of the other app that posted it
    edited: str | None = None  # the ts of its last edit
    subtype: str | None = None  # such as channel_join, or thread_broadcast for a reply that stands in the channel too

    @property
    def visible(self):
        return visible_text(self.text, self.blocks)

    @property
    def pings(self):
        return pings(self.text, self.blocks, link_names=self.link_names)

    @property
    def buttons(self):
        """The labels of its buttons."""
        return [node["text"]["text"] for node in nodes(self.blocks) if node.get("type") == "button"]

    def as_json(self, *, all_metadata=True):
        shown = {"type": "message", "user": self.user, "ts": self.ts, "text": self.text, "team": TEAM}
        if self.user == BOT:
            shown |= {"bot_id": BOT_ID, "app_id": APP}
        if self.app:
            del shown["user"]
            shown |= {"subtype": "bot_message", "bot_id": OTHER_BOT_ID, "username": self.app}
        parts = {"blocks": self.blocks, "attachments": self.attachments, "subtype": self.subtype}
        shown |= {key: part for key, part in parts.items() if part}
        if self.files:
            shown |= {"subtype": "file_share", "files": [file.in_message() for file in self.files]}
        if self.edited:
            shown["edited"] = {"user": self.user, "ts": self.edited}
        if self.deleted and self.replies:
            shown = {"type": "message", "subtype": "tombstone", "user": "USLACKBOT", "ts": self.ts, "hidden": True}
            shown["text"] = "This message was deleted."
        if self.thread_ts:
            shown["thread_ts"] = self.thread_ts
        if self.replies:
            shown |= {"thread_ts": self.ts, "reply_count": len(self.replies), "latest_reply": self.replies[-1].ts}
            shown["reply_users"] = list(dict.fromkeys(reply.user or OTHER_BOT_ID for reply in self.replies))[:5]
        if self.metadata:
            shown["metadata"] = self.metadata if all_metadata else {"event_type": self.metadata["event_type"]}
        if reactions := [{"name": n, "users": list(u), "count": len(u)} for n, u in self.reactions.items() if u]:
            shown["reactions"] = reactions
        return shown


class Workspace:
    """Tests may change `users` and `channels` freely. Callers of the methods hold the server's lock."""

    def __init__(self, time):
        people = [
            User(OWNER, "Olive Owner", "owner@example.com", "America/Chicago"),
            User(APPROVER, "Avery Approver", "approver@example.com", "Europe/Berlin"),
            User(MEMBER, "Morgan Member", "member@example.com", "Asia/Tokyo"),
            User(STRANGER, "Sam Stranger", "stranger@example.com"),
        ]
        everyone = {person.id for person in people}
        channels = [
            Channel(OPS, "ops", everyone | {BOT}),
            Channel(GENERAL, "general", everyone | {BOT}),
            Channel(PRIVATE, "private", {OWNER, APPROVER, BOT}, "group"),
            Channel(UNJOINED, "random", set(everyone)),
        ]
        self.users = {user.id: user for user in [*people, User(BOT, "Ambient")]}
        self.channels = {channel.id: channel for channel in channels}
        self.history = []  # every message ever, deleted and ephemeral ones too
        self.files = {}
        self._time = time
        self._last_micros = 0

    def next_ts(self):
        self._last_micros = max(self._last_micros + 1, int(self._time() * 1_000_000))
        return "{}.{:06}".format(*divmod(self._last_micros, 1_000_000))

    def dm(self, user):
        channel_id = "D" + user[1:]
        return self.channels.setdefault(channel_id, Channel(channel_id, None, {user, BOT}, "im"))

    def group_dm(self, users, channel_id=None):
        """Of the bot and these people. Slack gives new ones an id with a C, and old ones have a G."""
        channel_id = channel_id or "CMPIM" + "".join(user[1:3] for user in sorted(users))
        name = "mpdm-" + "--".join(self.users[user].name.split()[0].lower() for user in (*users, BOT)) + "-1"
        return self.channels.setdefault(channel_id, Channel(channel_id, name, {*users, BOT}, "mpim"))

    def find(self, name):
        """The channel that an id, a name or a user's id stands for, or None."""
        if name in self.users:
            return self.dm(name)
        if "U" + name[1:] in self.users and name.startswith("D"):
            return self.dm("U" + name[1:])
        named = (channel for channel in self.channels.values() if channel.name == name.removeprefix("#"))
        return self.channels.get(name) or next(named, None)

    def add(self, channel, user, *, thread_ts=None, **content):
        """A reply to a reply joins its thread; one to no message at all stands in the channel."""
        parent = channel.messages.get(thread_ts)
        if parent and parent.thread_ts:
            parent = channel.messages.get(parent.thread_ts)
        message = Message(channel.id, self.next_ts(), user, thread_ts=parent and parent.ts, **content)
        self.history.append(message)
        self.files |= {file.id: file for file in message.files}
        if not message.only_for:
            channel.messages[message.ts] = message
            if parent:
                parent.replies.append(message)
        return message

    def delete(self, message, *, tombstone=False):
        """With `tombstone`, one that has replies stays as a stub above them."""
        message.deleted = True
        for file in message.files:
            file.deleted = True
        if tombstone and message.replies:
            return
        messages = self.channels[message.channel].messages
        if messages.pop(message.ts, None) and (parent := messages.get(message.thread_ts)):
            parent.replies.remove(message)
