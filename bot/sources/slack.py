"""A Slack channel's recent messages, without the bot's own."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Literal, Self

from pydantic import Field, model_validator

from bot.clock import iso
from bot.config.fields import ConfigError
from bot.config.sources import (
    BaseUrl,
    Days,
    Source,
    Token,
)
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.rate_limits import USUAL_WAIT
from bot.sources.web import Web
from bot.store.catalog import digest
from bot.store.tables import Json

API = "https://slack.com/api"
MAX_PAGES = 50

_WRITTEN = (None, "bot_message", "file_share", "thread_broadcast", "me_message")  # the rest are joins and the like
_MENDS = {
    "not_in_channel": "invite the bot to the channel",
    "channel_not_found": "check the channel, and invite the bot to it",
    "missing_scope": "the app needs channels:history and channels:read, or groups:… for a private channel",
    "invalid_auth": "check the token",
}


class SlackSource(Source):
    """A Slack channel's recent messages, without the bot's own."""

    item_noun = "messages"
    tracked_fields = ("text",)
    lists_all = False

    type: Literal["slack"] = "slack"
    channel: str = Field(description="A name such as '#ops', or an id.")
    token: Token | None = Field(default=None, description="For another workspace. By default, SLACK_BOT_TOKEN.")
    url: BaseUrl | None = Field(default=None, description="For another workspace. By default, SLACK_API_URL.")
    bots: bool = Field(default=True, description="Whether other bots' messages count.")
    days: Days = Field(default=7, description="How far back to look.")
    limit: int = Field(default=200, ge=1, le=2_000, description="How many of the newest to read.")

    @model_validator(mode="after")
    def _own_token_elsewhere(self) -> Self:
        if self.url and not self.token:
            raise ConfigError("'url' needs a 'token' of its own; the bot's goes only to SLACK_API_URL", ("url",))
        return self

    @property
    def why_guarded(self) -> str:
        return "it reads Slack with a token"

    @property
    def channels_to_join(self) -> list[str]:
        return [] if self.token else [self.channel]

    def read(self, context: Context) -> list[Json]:
        api = _Api(self, context)
        me = api.remembered("me", lambda: api.call("auth.test"))
        channel = api.remembered(self.channel, lambda: {"id": _channel_id(api, self.channel)})["id"]
        oldest = context.now - timedelta(days=self.days)
        span = {"oldest": int(oldest.timestamp()), "latest": int((context.now + timedelta(days=1)).timestamp())}
        history = api.pages("conversations.history", "messages", channel=channel, **span)
        try:
            messages = list(islice(history, self.limit))
        except SourceError:
            context.kept.put(api.key(self.channel), None)  # the name may have passed to another channel
            raise
        if len(messages) == self.limit and (since := _time(messages[-1])) > context.now - timedelta(days=1):
            context.leave_out(f"its limit of {self.limit:,} messages reaches back only to {iso(since)}")
        return [_item(message, channel, me, context) for message in messages if _counts(message, me, self)]


class _Api:
    def __init__(self, spec: SlackSource, context: Context) -> None:
        self._token = spec.token or context.settings.slack_bot_token
        if not self._token:
            raise SourceError("Slack is not connected: set SLACK_BOT_TOKEN")
        self._url = (spec.url or context.settings.slack_api_url or API).rstrip("/")
        self._context, self._web = context, Web(context, self._url, token=self._token)

    def call(self, method: str, **params: object) -> Json:
        reply: Json = self._web.get(f"{self._url}/{method}", params).json()
        if not reply["ok"]:
            error = reply.get("error", "")
            until = self._context.now + USUAL_WAIT if error in ("ratelimited", "rate_limited") else None
            raise SourceError(f"Slack answered {error}" + (f"; {_MENDS[error]}" if error in _MENDS else ""), until)
        return reply

    def pages(self, method: str, key: str, **params: object) -> Iterator[Json]:
        cursor = None
        for _ in range(MAX_PAGES):
            page = self.call(method, **params, limit=200, cursor=cursor)
            yield from page[key]
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                return
        raise SourceError(f"it has more than the limit of {MAX_PAGES} pages")

    def key(self, what: str) -> str:
        return digest([self._url, self._token, what])

    def remembered(self, what: str, ask: Callable[[], Json]) -> Json:
        answer: Json = self._context.kept.get(self.key(what)) or ask()
        self._context.kept.put(self.key(what), answer)
        return answer


def _channel_id(api: _Api, written: str) -> str:
    if re.fullmatch(r"[CGD][A-Z0-9]{2,}", written):
        return written
    name = written.strip().lstrip("#").lower()
    for kind in ("public_channel", "private_channel"):  # one at a time, as each needs a scope of its own
        for channel in api.pages("users.conversations", "channels", types=kind, exclude_archived="true"):
            if channel["name"] == name:
                return str(channel["id"])
    raise SourceError(f"the bot is in no channel called #{name}; invite it")


def _counts(message: Json, me: Json, spec: SlackSource) -> bool:
    """The bot's own posts are never news, or a trigger could wake itself."""
    own = "bot_id" in me and (message.get("bot_id") == me["bot_id"] or message.get("user") == me["user_id"])
    return message.get("subtype") in _WRITTEN and not own and (spec.bots or not message.get("bot_id"))


def _item(message: Json, channel: str, me: Json, context: Context) -> Json:
    # Alerting tools often leave the text empty and say everything in attachments.
    attached = [
        each.get("fallback") or each.get("text") or each.get("title") for each in message.get("attachments", [])
    ]
    files = [file.get("name") for file in message.get("files", [])]
    text = " ".join(filter(None, [message.get("text"), *attached, *files]))
    profile = message.get("user_profile") or message.get("bot_profile") or {}
    return {
        "id": message["ts"],
        "text": context.excerpt(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"), 2_000),
        "user": message.get("user"),
        "author": profile.get("real_name") or profile.get("name") or message.get("username") or message.get("user"),
        "bot": bool(message.get("bot_id")),
        "channel": channel,
        "replies": message.get("reply_count", 0),
        "reactions": [reaction["name"] for reaction in message.get("reactions", [])],
        "posted_at": _time(message),
        "url": f"{me.get('url', 'https://slack.com/')}archives/{channel}/p{message['ts'].replace('.', '')}",
    }


def _time(message: Json) -> datetime:
    return datetime.fromtimestamp(float(message["ts"]), UTC)
