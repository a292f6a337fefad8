"""What people do in the stand-in workspace, as the payloads that Slack would send."""

import itertools
import time
from dataclasses import dataclass

from tests.standins.slack_blocks import SlackError, nodes
from tests.standins.slack_socket import Envelope
from tests.standins.slack_workspace import APP, BOT, TEAM, Message

_serial = itertools.count(int(time.time() * 1000))  # so that ids differ between servers that one database meets


@dataclass
class Responder:
    """What a `response_url` answers to."""

    user: str
    channel: object
    original: Message | None
    made_at: float
    uses: int = 0
    last_text: str = ""


class People:
    """The part of SlackServer that acts as a person. Each act returns its Envelope, without waiting for the ack.

    With `deliver=False` it happens in the workspace but the bot is not told; `send` or `signed` the envelope later.
    A `channel` is an id, a name, or None for the person's DM with the bot.
    """

    def say(self, user, text, channel=None, thread_ts=None, *, deliver=True, files=(), **content):
        """A mention in a channel arrives twice, as in Slack: as `message`, and as `app_mention`, which is returned.

        `files` are Files, and `content` may be `blocks`, `attachments` and `subtype`.
        """
        with self.lock:
            where = self.channel(channel or user)
            for file in files:
                file.host = self.url
            message = self.workspace.add(where, user, text=text, thread_ts=thread_ts, files=list(files), **content)
            deliver = deliver and BOT in where.members
            envelope = self._event(self._message_event(message), message, deliver and self._hears(where))
            if f"<@{BOT}>" in text and where.kind != "im":
                mention = message.as_json() | {"type": "app_mention", "channel": where.id, "event_ts": message.ts}
                mention.pop("subtype", None)
                envelope = self._event(mention, message, deliver)
            return envelope

    def mention(self, user, text, channel="#general", thread_ts=None, **options):
        return self.say(user, f"<@{BOT}> {text}", channel, thread_ts, **options)

    def app_says(self, app, text, channel, thread_ts=None, **options):
        """Another app's post, as through a webhook. It takes `blocks` and `attachments`."""
        return self.say(None, text, channel, thread_ts, app=app, **options)

    def edit(self, message, text, *, deliver=True):
        with self.lock:
            before, message.text = message.as_json(), text
            message.edits += 1
            message.edited = self.workspace.next_ts()
            return self._event(self._edit_event(message, before), message, deliver)

    def unfurl(self, message, url, title, text="", *, deliver=True):
        """Slack adds a link's preview, which arrives as a change, though nobody has edited anything."""
        with self.lock:
            before = message.as_json()
            preview = {"from_url": url, "original_url": url, "title": title, "title_link": url, "text": text}
            message.attachments = [*message.attachments, preview | {"fallback": title}]
            return self._event(self._edit_event(message, before), message, deliver)

    def delete_file(self, message, file, *, deliver=True):
        with self.lock:
            before, file.deleted = message.as_json(), True
            return self._event(self._edit_event(message, before), message, deliver)

    def delete(self, message, *, deliver=True):
        """One with replies is not removed, but changed into a tombstone."""
        with self.lock:
            before = message.as_json()
            self.workspace.delete(message, tombstone=True)
            event = self._edit_event(message, before)
            if not message.replies:
                del event["message"]
                event |= {"subtype": "message_deleted", "deleted_ts": message.ts}
            return self._event(event, message, deliver)

    def react(self, user, message, name="white_check_mark", *, remove=False, deliver=True):
        with self.lock:
            others = [other for other in message.reactions.get(name, ()) if other != user]
            message.reactions[name] = others if remove else [*others, user]
            event = {
                "type": "reaction_removed" if remove else "reaction_added",
                "user": user,
                "reaction": name,
                "item": {"type": "message", "channel": message.channel, "ts": message.ts},
                "item_user": message.user,
                "event_ts": self.workspace.next_ts(),
            }
            if message.user is None:  # a webhook's post has no author
                del event["item_user"]
            return self._event(event, message, deliver)

    def open_home(self, user, tab="home", *, deliver=True):
        with self.lock:
            event = {"type": "app_home_opened", "user": user, "channel": self.channel(user).id, "tab": tab}
            view = {"view": self.homes[user]} if user in self.homes and tab == "home" else {}
            return self._event(event | view | {"event_ts": self.workspace.next_ts()}, None, deliver)

    def click(self, user, message, button, *, deliver=True):
        """Press the button with this label, action id or value, on a Message or on a view (`homes[user]`)."""
        with self.lock:
            if not isinstance(message, Message):
                place = {"container": {"type": "view", "view_id": message["id"]}, "view": message}
                action = self._button(message["blocks"], button)
                return self._interaction("block_actions", user, place | {"actions": [action]}, None, deliver)
            container = {"type": "message", "message_ts": message.ts, "channel_id": message.channel}
            container["is_ephemeral"] = bool(message.only_for)
            if message.thread_ts:
                container["thread_ts"] = message.thread_ts
            fields = {"container": container, "actions": [self._button(message.blocks, button)]}
            return self._interaction("block_actions", user, fields | self._about(user, message), message, deliver)

    def shortcut(self, user, message, callback_id, *, deliver=True):
        with self.lock:
            fields = {"callback_id": callback_id, "message_ts": message.ts, "action_ts": self.workspace.next_ts()}
            return self._interaction("message_action", user, fields | self._about(user, message), message, deliver)

    def submit(self, user, values, view=None, *, deliver=True):
        """Submit a modal, by default the latest. `values` maps a block or action id to text or an element's state."""
        with self.lock:
            view, state, unused = view or self.modals[-1], {}, set(values)
            for index, block in enumerate(view["blocks"]):
                if block["type"] == "input":
                    block_id, element = block.get("block_id", f"block{index}"), block["element"]
                    action_id = element.get("action_id", f"action{index}")
                    unused -= {block_id, action_id}
                    state[block_id] = {action_id: _state(element, values.get(block_id, values.get(action_id)))}
            if unused:
                raise LookupError(f"No input {sorted(unused)} among {state}")
            fields = {"view": view | {"state": {"values": state}}, "response_urls": []}
            return self._interaction("view_submission", user, fields, None, deliver)

    def command(self, user, line, channel=None, *, deliver=True):
        """Type a slash command, such as "/ambient status". Its answers appear in `ephemerals`."""
        with self.lock:
            name, _, text = line.partition(" ")
            where = self.channel(channel or user)
            payload = {
                "command": name,
                "text": text,
                "user_id": user,
                "user_name": self.workspace.users[user].name.split()[0].lower(),
                "channel_id": where.id,
                "channel_name": where.name or "directmessage",
                "team_id": TEAM,
                "api_app_id": APP,
                "is_enterprise_install": "false",
                "response_url": self._response_url(user, where, None),
                "trigger_id": self._trigger(),
            }
            return self._offer(Envelope("slash_commands", payload), deliver)

    def repeat(self, envelope):
        """Send the same payload again, as Slack does when it missed the ack."""
        return self.send(Envelope(envelope.type, envelope.payload, envelope.message, retry=envelope.retry + 1))

    def event(self, event, *, deliver=True):
        """Send any event, as written."""
        return self._event(event, None, deliver)

    def echo_post(self, message):
        if self.echo and self.connected:
            self._event(self._message_event(message), message, deliver=True)

    def echo_edit(self, message, before):
        if self.echo and self.connected:
            self._event(self._edit_event(message, before), message, deliver=True)

    def use_trigger(self, trigger_id):
        if trigger_id not in self.triggers:
            raise SlackError("invalid_trigger_id")
        if (made := self.triggers[trigger_id]) is None:
            raise SlackError("exchanged_trigger_id")
        if time.monotonic() - made > 3:
            raise SlackError("expired_trigger_id")
        self.triggers[trigger_id] = None

    def _hears(self, channel):
        return channel.kind != "mpim" or "mpim:history" in self.scopes

    def _offer(self, envelope, deliver):
        self.changed()
        return self.send(envelope) if deliver else envelope

    def _event(self, event, message, deliver):
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "api_app_id": APP,
            "event_id": f"Ev{next(_serial)}",
            "event_time": int(self.time()),
            "authorizations": [{"team_id": TEAM, "user_id": BOT, "is_bot": True, "is_enterprise_install": False}],
            "event": event,
        }
        if message:
            payload["is_ext_shared_channel"] = self.channel(message.channel).shared
        return self._offer(Envelope("events_api", payload, message), deliver)

    def _message_event(self, message):
        channel = self.channel(message.channel)
        event = message.as_json() | {"channel": channel.id, "channel_type": channel.kind, "event_ts": message.ts}
        if message.thread_ts:
            event["parent_user_id"] = channel.messages[message.thread_ts].user
        return event

    def _edit_event(self, message, before):
        ts, channel = self.workspace.next_ts(), self.channel(message.channel)
        event = {"type": "message", "subtype": "message_changed", "hidden": True, "ts": ts, "event_ts": ts}
        event |= {"channel": channel.id, "channel_type": channel.kind}
        return event | {"message": message.as_json(), "previous_message": before}

    def _interaction(self, kind, user, fields, message, deliver):
        payload = {"type": kind, "api_app_id": APP, "team": {"id": TEAM}, "user": {"id": user, "team_id": TEAM}}
        return self._offer(
            Envelope("interactive", payload | fields | {"trigger_id": self._trigger()}, message), deliver
        )

    def _about(self, user, message):
        channel = self.channel(message.channel)
        fields = {"channel": {"id": channel.id, "name": channel.name or "directmessage"}}
        fields["response_url"] = self._response_url(user, channel, message)
        return fields if message.only_for else fields | {"message": message.as_json()}

    def _button(self, blocks, wanted):
        for index, block in enumerate(blocks):
            for node in nodes(block):
                is_button = node.get("type") == "button"
                if is_button and wanted in (node["text"]["text"], node.get("action_id"), node.get("value")):
                    block_id = block.get("block_id", f"block{index}")
                    return {"action_id": "button", **node, "block_id": block_id, "action_ts": self.workspace.next_ts()}
        raise LookupError(f"No button {wanted!r} in {blocks}")

    def _trigger(self):
        trigger_id = f"trigger{next(_serial)}"
        self.triggers[trigger_id] = time.monotonic()
        return trigger_id

    def _response_url(self, user, channel, original):
        path = f"/response/{next(_serial)}"
        self.responders[path] = Responder(user, channel, original, self.time())
        return self.url + path


def _state(element, value):
    kind = element["type"]
    if isinstance(value, dict):
        return {"type": kind, **value}
    if kind in ("static_select", "radio_buttons"):
        chosen = {option["value"]: option for option in element["options"]}[value] if value else None
        return {"type": kind, "selected_option": chosen or element.get("initial_option")}
    key = {"datepicker": "date", "timepicker": "time", "datetimepicker": "date_time"}.get(kind)
    value = element.get(f"initial_{key or 'value'}") if value is None else value
    return {"type": kind, f"selected_{key}" if key else "value": value}
