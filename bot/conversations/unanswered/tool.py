"""The tool for "remind me if nobody has answered this by Friday"."""

from datetime import datetime

from bot.agent.tool import Tool, ToolError, described, text_in, texts
from bot.conversations.read_channel import PERMALINK
from bot.conversations.unanswered import asking
from bot.conversations.unanswered.reading import Spot
from bot.delivery.outbox import INBOX
from bot.delivery.slack_messages import ts_of
from bot.people.channels import is_channel
from bot.runs.job import Job
from bot.store.tables import Json, Thread
from bot.units import in_utc, parse_moment

NAME = "remind_if_unanswered"


class UnansweredTool:
    def __init__(self, job: Job, thread: Thread, person: str) -> None:
        self._job, self._thread, self._person = job, thread, person

    def tools(self) -> list[Tool]:
        """None without Slack."""
        if not self._job.services.people.channels.connected:
            return []
        about = "DM this person if nobody else has answered a Slack message by then. Free, and set at once."
        by = described("Local time: YYYY-MM-DDTHH:MM; 09:00 if they name only a day")
        link = described("Its permalink. By default, this thread's first message")
        return [Tool(NAME, about, texts(by=by, link=link) | {"required": ["by"]}, self._call, changes=True)]

    def _call(self, arguments: Json) -> str:
        job, services, person = self._job, self._job.services, self._person
        at, spot = self._time(arguments), self._spot(text_in(arguments, "link", "").strip())
        in_slack = self._thread.channel != INBOX
        since = job.run.input["ts"] if in_slack else ts_of(job.now)
        try:
            asking.check_time(services, person, at)
            found = asking.find(services, person, spot)
            with job.claim.transaction() as (session, run):
                origin = {"asked_in": self._thread.id, "asked_by": run.id}
                return asking.set_reminder(session, services, person, found, at, since=since, **origin)
        except asking.NotSet as refusal:
            raise ToolError(str(refusal)) from None

    def _time(self, arguments: Json) -> datetime:
        try:
            return in_utc(parse_moment(text_in(arguments, "by")), self._job.services.people.zone(self._person))
        except ValueError as error:
            raise ToolError(f"by: {error}") from None

    def _spot(self, link: str) -> Spot:
        if found := PERMALINK.search(link):
            return Spot(found["channel"], f"{found['seconds']}.{found['micros']}", found["root"])
        if link:
            raise ToolError("`link` is not the permalink of a Slack message. Leave it out for this thread.")
        if not is_channel(self._thread.channel):
            raise ToolError("Nobody else can answer here. Ask them for the link to the message.")
        return Spot(self._thread.channel, self._thread.thread_ts)
