"""The methods of the Slack stand-in's Web API. Each takes the call's arguments and returns its reply's fields."""

import json
import re
from datetime import datetime
from decimal import Decimal, InvalidOperation
from zoneinfo import ZoneInfo

from tests.standins.slack_blocks import SlackError, check_blocks
from tests.standins.slack_workspace import BOT, BOT_ID, TEAM

KINDS = {"public_channel": "channel", "private_channel": "group", "im": "im", "mpim": "mpim"}
SCOPE_PREFIX = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}
MAX_METADATA = 4000  # Slack publishes no figure


def flag(value):
    return value in (True, "1", "true", "True")


def structured(args, name):
    """An argument that arrives as JSON text in a form, and as itself in a JSON body."""
    value = args.get(name)
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise SlackError(f"invalid_{name}_format") from None


def content_of(args):
    text, blocks = args.get("text") or "", structured(args, "blocks") or []
    if "markdown_text" in args:
        if text or blocks:
            raise SlackError("markdown_text_conflict")
        blocks = [{"type": "markdown", "text": args["markdown_text"]}]
    if not (text or blocks):
        raise SlackError("no_text")
    check_blocks(blocks)
    blocks = [{"type": "markdown", "text": b["text"]} if b["type"] == "markdown" else b for b in blocks]
    link_names = flag(args.get("link_names")) or args.get("parse") == "full"
    return {"text": text[:40_000], "blocks": blocks, "link_names": link_names}


def _metadata(args):
    """The metadata to keep, and the reply's warning when it is dropped."""
    metadata = structured(args, "metadata")
    if metadata is None:
        return None, {}
    if len(json.dumps(metadata)) > MAX_METADATA:
        raise SlackError("metadata_too_large")
    named = re.fullmatch(r"[A-Za-z0-9_-]+", metadata.get("event_type", ""))
    if named and isinstance(metadata.get("event_payload"), dict):
        return metadata, {}
    return None, {"warning": "invalid_metadata_schema", "response_metadata": {"warnings": ["invalid_metadata_schema"]}}


def _between(messages, args):
    try:
        oldest, latest = Decimal(str(args.get("oldest") or 0)), Decimal(str(args.get("latest") or "Infinity"))
    except InvalidOperation:
        raise SlackError("invalid_ts_oldest") from None
    ends = (oldest, latest) if flag(args.get("inclusive")) else ()
    return [message for message in messages if oldest < (ts := Decimal(message.ts)) < latest or ts in ends]


class WebApi:
    """`chat.postMessage` is served by `chat_postMessage`, and so on, under the server's lock."""

    def __init__(self, server):
        self._server = server
        self._workspace = server.workspace

    def auth_test(self, args):
        names = {"url": "https://standin.example.com/", "team": "Stand-in", "user": "ambient"}
        names |= {"expires_in": self._server.expires_in} if self._server.expires_in else {}
        return names | {"team_id": TEAM, "user_id": BOT, "bot_id": BOT_ID, "is_enterprise_install": False}

    def apps_connections_open(self, args):
        return {"url": self._server.url.replace("http", "ws") + "/link/?ticket=standin"}

    def chat_postMessage(self, args):
        channel = self._writable(args)
        metadata, warning = _metadata(args)
        message = self._workspace.add(
            channel, BOT, thread_ts=args.get("thread_ts"), metadata=metadata, **content_of(args)
        )
        self._server.echo_post(message)
        return {"channel": channel.id, "ts": message.ts, "message": message.as_json(), **warning}

    def chat_postEphemeral(self, args):
        channel, user = self._writable(args), args.get("user")
        if user not in channel.members:
            raise SlackError("user_not_in_channel")
        message = self._workspace.add(channel, BOT, thread_ts=args.get("thread_ts"), only_for=user, **content_of(args))
        return {"message_ts": message.ts}

    def chat_update(self, args):
        message = self._own_message(args, "cant_update_message")
        content, (metadata, warning), before = content_of(args), _metadata(args), message.as_json()
        if len(args.get("text") or "") > 4000:
            raise SlackError("msg_too_long")
        message.text, message.blocks, message.link_names = content["text"], content["blocks"], content["link_names"]
        message.metadata = metadata or message.metadata
        message.edits += 1
        self._server.echo_edit(message, before)
        return {"channel": message.channel, "ts": message.ts, "message": message.as_json(), **warning}

    def chat_delete(self, args):
        message = self._own_message(args, "cant_delete_message")
        self._workspace.delete(message)
        return {"channel": message.channel, "ts": message.ts}

    def chat_getPermalink(self, args):
        message = self._message(args, "message_ts")
        link = f"https://standin.example.com/archives/{message.channel}/p{message.ts.replace('.', '')}"
        return {"channel": message.channel, "permalink": link}

    def conversations_open(self, args):
        self._need("im:write")
        users = args.get("users") or ""
        user = self._user(users if isinstance(users, str) else ",".join(users))
        return {"channel": {"id": self._workspace.dm(user.id).id}}

    def conversations_list(self, args):
        return self._list(args, lambda channel: True)

    def users_conversations(self, args):
        return self._list(args, lambda channel: args.get("user", BOT) in channel.members)

    def conversations_info(self, args):
        return {"channel": self._describe(self._channel(args, "read"))}

    def conversations_members(self, args):
        return self._page("members", sorted(self._channel(args, "read").members), args)

    def conversations_history(self, args):
        channel = self._joined(self._channel(args, "history"))
        top_level = (m for m in channel.messages.values() if not m.thread_ts or m.subtype == "thread_broadcast")
        found = _between(top_level, args)
        if not args.get("oldest") or args.get("latest"):
            return self._messages(found[::-1], args)
        page = self._messages(found, args)  # the pages then begin at `oldest`, though each has its newest first
        return page | {"messages": page["messages"][::-1]}

    def conversations_replies(self, args):
        channel = self._joined(self._channel(args, "history"))
        if (parent := channel.messages.get(args.get("ts"))) is None:
            raise SlackError("thread_not_found")
        if parent.thread_ts:  # a reply's ts gives that reply alone
            return self._messages([parent], args)
        return self._messages([parent, *_between(parent.replies, args)], args)

    def files_info(self, args):
        self._need("files:read")
        if (file := self._workspace.files.get(args.get("file"))) is None:
            raise SlackError("file_not_found")
        if file.deleted:
            raise SlackError("file_deleted")
        return {"file": file.as_json()}

    def reactions_add(self, args):
        users = self._reactors(args)
        if BOT in users:
            raise SlackError("already_reacted")
        users.append(BOT)
        return {}

    def reactions_remove(self, args):
        users = self._reactors(args)
        if BOT not in users:
            raise SlackError("no_reaction")
        users.remove(BOT)
        return {}

    def reactions_get(self, args):
        self._need("reactions:read")
        message = self._message(args, "timestamp")
        return {"type": "message", "channel": message.channel, "message": message.as_json()}

    def users_info(self, args):
        self._need("users:read")
        return {"user": self._profile(self._user(args.get("user")))}

    def users_lookupByEmail(self, args):
        self._need("users:read.email")
        for user in self._workspace.users.values():
            if user.email == args.get("email", "").lower():
                return {"user": self._profile(user)}
        raise SlackError("users_not_found")

    def views_publish(self, args):
        user, view = self._user(args.get("user_id")), self._view(args, "home")
        self._server.homes[user.id] = view
        return {"view": view}

    def views_open(self, args):
        view = self._view(args, "modal")
        if not 1 <= len(view.get("title", {}).get("text", "")) <= 24:
            raise SlackError("invalid_arguments", response_metadata={"messages": ["title: 1 to 24 characters"]})
        if "submit" not in view and any(block["type"] == "input" for block in view["blocks"]):
            raise SlackError("invalid_arguments", response_metadata={"messages": ["inputs need a submit button"]})
        self._server.use_trigger(args.get("trigger_id"))
        self._server.modals.append(view)
        return {"view": view}

    def _need(self, scope):
        if scope not in self._server.scopes:
            raise SlackError("missing_scope", needed=scope, provided=",".join(sorted(self._server.scopes)))

    def _user(self, user_id):
        if user_id not in self._workspace.users:
            raise SlackError("user_not_found")
        return self._workspace.users[user_id]

    def _channel(self, args, access=None):
        """By id only. A private channel without the bot does not exist for it."""
        channel = self._workspace.channels.get(args.get("channel"))
        if channel is None or (channel.kind != "channel" and BOT not in channel.members):
            raise SlackError("channel_not_found")
        if access:
            self._need(f"{SCOPE_PREFIX[channel.kind]}:{access}")
        return channel

    def _joined(self, channel):
        if BOT not in channel.members:
            raise SlackError("not_in_channel")
        return channel

    def _writable(self, args):
        self._need("chat:write")
        found = self._workspace.find(args.get("channel") or "")
        channel = self._channel({"channel": found.id} if found and found.kind not in ("group", "mpim") else args)
        if channel.archived:
            raise SlackError("is_archived")
        return channel if "chat:write.public" in self._server.scopes else self._joined(channel)

    def _message(self, args, key):
        if (message := self._channel(args).messages.get(args.get(key))) is None:
            raise SlackError("message_not_found")
        return message

    def _own_message(self, args, error):
        self._need("chat:write")
        message = self._message(args, "ts")
        if message.user != BOT:
            raise SlackError(error)
        return message

    def _reactors(self, args):
        self._need("reactions:write")
        if not re.fullmatch(r"[a-z0-9_+'-]+(::skin-tone-[2-6])?", args.get("name", "")):
            raise SlackError("invalid_name")
        return self._message(args, "timestamp").reactions.setdefault(args["name"], [])

    def _page(self, key, items, args, show=lambda item: item):
        cursor = args.get("cursor") or "at:0"
        if not re.fullmatch(r"at:\d+", cursor):
            raise SlackError("invalid_cursor")
        start = int(cursor[3:])
        end = start + min(int(args.get("limit") or 100), self._server.page_size)
        more = end < len(items)
        paging = {"has_more": more, "response_metadata": {"next_cursor": f"at:{end}" if more else ""}}
        return {key: [show(item) for item in items[start:end]], **paging}

    def _messages(self, messages, args):
        def show(message):
            shown = message.as_json(all_metadata=flag(args.get("include_all_metadata")))
            if (change := self._server.metadata_number) and "metadata" in shown:
                shown["metadata"] = json.loads(json.dumps(shown["metadata"]), parse_int=lambda text: change(int(text)))
            return shown

        return self._page("messages", messages, args, show)

    def _list(self, args, wanted):
        kinds = [KINDS.get(name.strip()) for name in args.get("types", "public_channel").split(",")]
        if None in kinds:
            raise SlackError("invalid_types")
        for kind in kinds:
            self._need(f"{SCOPE_PREFIX[kind]}:read")
        channels = [
            channel
            for channel in self._workspace.channels.values()
            if channel.kind in kinds and wanted(channel) and (channel.kind == "channel" or BOT in channel.members)
            if not (channel.archived and flag(args.get("exclude_archived")))
        ]
        return self._page("channels", channels, args, self._describe)

    def _describe(self, channel):
        if channel.kind == "im":
            return {"id": channel.id, "is_im": True, "is_archived": False, "user": min(channel.members - {BOT})}
        state = {"is_private": channel.kind != "channel", "is_archived": channel.archived, "is_im": False}
        state |= {"is_mpim": channel.kind == "mpim", "is_shared": channel.shared, "is_ext_shared": channel.shared}
        state |= {"is_pending_ext_shared": channel.invited, "pending_shared": ["TOTHER"] if channel.invited else []}
        return {"id": channel.id, "name": channel.name, "is_channel": True, "is_member": BOT in channel.members} | state

    def _profile(self, user):
        local = datetime.fromtimestamp(self._server.time(), ZoneInfo(user.tz))
        first = user.name.split()[0]
        profile = {"real_name": user.name, "display_name": first, "first_name": first}
        if user.email and "users:read.email" in self._server.scopes:
            profile["email"] = user.email
        zone = {"tz": user.tz, "tz_label": local.tzname(), "tz_offset": int(local.utcoffset().total_seconds())}
        names = {"id": user.id, "team_id": user.team, "name": first.lower(), "real_name": user.name}
        standing = {"deleted": False, "is_bot": user.id == BOT, "is_restricted": user.guest}
        return names | zone | standing | {"is_ultra_restricted": False, "profile": profile}

    def _view(self, args, kind):
        view = structured(args, "view") or {}
        if view.get("type") != kind or len(view.get("private_metadata", "")) > 3000:
            raise SlackError("invalid_arguments")
        check_blocks(view.get("blocks"), most=100, error="invalid_arguments")
        made = self._workspace.next_ts()
        return {"callback_id": "", "private_metadata": "", **view, "id": "V" + made.replace(".", ""), "hash": made}
