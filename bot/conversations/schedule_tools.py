"""The tools with which an answer sets reminders and proposes schedules. No other kind of run is offered them."""

from dataclasses import asdict
from datetime import timedelta
from itertools import islice

from sqlmodel import Session, select

from bot.agent.ask import DEFAULT_BUDGET
from bot.agent.check.answer import checked_words
from bot.agent.data import as_json
from bot.agent.tool import Tool, ToolError
from bot.approvals import cards
from bot.budget import ledger
from bot.config.fields import ConfigError
from bot.config.triggers import parse_trigger
from bot.conversations import reminders, threads
from bot.conversations.scheduling import local_time
from bot.delivery.outbox import INBOX
from bot.money import dollars, usd
from bot.people.directory import LOCAL
from bot.runs.job import Job
from bot.schedule import Once, Schedule, describe_duration
from bot.sources import readers
from bot.store.tables import Approval, Json, Thread, Trigger
from bot.triggers.scheduling import add_trigger
from bot.units import did_you_mean

MAX_TEXT_CHARS = 2000
MONTH = timedelta(days=30)

_TEXT = {"type": "string"}
_WHEN = {
    "at": {"type": "string", "description": "Once, at this local time: YYYY-MM-DDTHH:MM"},
    "cron": {"type": "string", "description": "Or again and again: five cron fields, in local time; 0 is Sunday"},
    "timezone": {"type": "string", "description": "IANA name; only if they name a zone other than their own"},
}


class ScheduleTools:
    def __init__(self, job: Job, thread: Thread, person: str) -> None:
        self.job, self.thread, self.person = job, thread, person
        self.zone = job.services.people.zone(person)

    def all(self) -> list[Tool]:
        sources = {"type": "array", "items": _TEXT, "description": "The sources to read each time"}
        return [
            Tool(
                "remind",
                "Send this person a fixed text later, as a DM. Free, and set at once.",
                _object({"text": _TEXT, **_WHEN}, "text"),
                self.remind,
                changes=True,
            ),
            Tool(
                "schedule",
                "Have a model do a task for this person at set times, and DM the result. They confirm on a card. "
                'For "tell me if/when", use watch.',
                _object({"prompt": _TEXT, "sources": sources, **_WHEN}, "prompt"),
                self.schedule,
                changes=True,
            ),
            Tool("list_schedules", "This person's reminders and schedules.", _object({}), self.list_schedules),
            Tool(
                "delete_schedule",
                "Delete one of them by its name.",
                _object({"name": _TEXT}, "name"),
                self.delete,
                changes=True,
            ),
        ]

    def remind(self, arguments: Json) -> str:
        text = checked_words(self.job, self.job.plan.ask if self.job.plan else None, _text(arguments, "text"))
        # The text is a value of the template, so that no brace in it is ever read as code.
        says = {"message": "⏰ Reminder: {{ text }}", "vars": {"text": text}, "urgent": True}
        raw, schedule = self._entry("reminder", arguments, {**says, "budgetUsd": 0, "sources": []})
        with self.job.claim.transaction() as (session, _):
            if session.exec(select(Trigger.id).where(Trigger.name == raw["name"])).first() is None:
                self._need_room(session)
                add_trigger(session, self.job.now, raw, self.zone, person=self.person)
        return f"{raw['name']} is set: {schedule.describe()}. Next: {self._next_times(schedule)[0]}."

    def schedule(self, arguments: Json) -> str:
        does: Json = {"prompt": _text(arguments, "prompt"), "sources": self._sources(arguments)}
        does["budgetUsd"] = usd(DEFAULT_BUDGET)
        if not self.job.services.people.is_approver(self.person):
            does["priority"] = "low"  # or it would hold back a part of everybody's cap
        raw, schedule = self._entry("schedule", arguments, does)
        subject, shown, thread = f"schedule:{raw['name']}", self._shown(raw, schedule), self.thread
        with self.job.claim.transaction() as (session, run):
            if session.exec(select(Approval.id).where(Approval.subject == subject)).first() is None:
                self._need_room(session)
                cards.propose(
                    session,
                    self.job.now,
                    kind="schedule",
                    title=f"Schedule this for {self.job.services.people.name(self.person)}",
                    shown=shown,
                    proposal={"trigger": raw},
                    run=run,
                    subject=subject,
                    person=self.person,
                    **threads.place_of(thread),
                )
        where = "their DM" if self.job.audience.moved else "this thread"
        return f"Not scheduled yet: a card in {where} shows the times and the cost, and waits for approval."

    def list_schedules(self, arguments: Json) -> str:
        with self.job.services.db.read() as session:
            theirs = [
                reminders.describe(each, self.job.services.people) for each in reminders.of_person(session, self.person)
            ]
            theirs += reminders.of_messages(session, self.person)
        # What each one says may have been asked for in a DM.
        hidden = {} if self.thread.private_to else {"what": "shown only in their DM"}
        return as_json([asdict(each) | hidden for each in theirs]) if theirs else "They have none."

    def delete(self, arguments: Json) -> str:
        name = _text(arguments, "name")
        with self.job.claim.transaction() as (session, _):
            deleted = reminders.delete(session, self.job.services, self.person, name)
        if not deleted:
            raise ToolError(f"They have no reminder or schedule named {name}. For a watch, use switch_trigger.")
        return f"{name} is deleted."

    def _entry(self, noun: str, arguments: Json, keys: Json) -> tuple[Json, Schedule]:
        when = {key: arguments[given] for given, key in (("at", "at"), ("cron", "schedule")) if arguments.get(given)}
        if len(when) != 1:
            raise ToolError("Give either `at` or `cron`.")
        raw = {
            "name": reminders.name_for(reminders.Origin(noun, self.job.run.id), arguments),
            "type": "cron",
            **when,
            "timezone": arguments.get("timezone") or str(self.zone),
            "channel": INBOX if self.thread.channel == INBOX or self.person == LOCAL else self.person,
            **keys,
        }
        try:
            schedule = parse_trigger(raw).cadence(self.zone)
        except ConfigError as error:
            raise ToolError(str(error)) from None
        if schedule.next_after(self.job.now) is None:
            raise ToolError(f"That time has passed: it is {local_time(self.job.now, self.zone)}.")
        if reminders.too_often(schedule, self.job.now):
            raise ToolError(f"The times must be at least {describe_duration(reminders.MIN_GAP)} apart.")
        return raw, schedule

    def _sources(self, arguments: Json) -> list[str]:
        names, known = arguments.get("sources") or [], list(self.job.services.sources.names(self.job.shared))
        if not isinstance(names, list):
            raise ToolError("`sources` must be a list of names.")
        for name in names:
            if name not in known:
                raise ToolError(f"There is no source named {name}{did_you_mean(str(name), known) or '.'}")
            if not readers.may_read(in_dm := self.job.audience.in_dm(), self.job.shared, name):
                raise ToolError(f"Not scheduled: {readers.source_refusal(in_dm, self.job.shared, name)}")
        return names

    def _need_room(self, session: Session) -> None:
        if not reminders.has_room(session, self.person):
            raise ToolError(
                f"A person can have {reminders.MAX_EACH} reminders and schedules. They must delete one first."
            )

    def _next_times(self, schedule: Schedule) -> list[str]:
        return [local_time(slot, self.zone) for slot in islice(reminders.slots(schedule, self.job.now), 3)]

    def _shown(self, raw: Json, schedule: Schedule) -> str:
        most = dollars(DEFAULT_BUDGET)
        if not isinstance(schedule, Once):
            runs = reminders.runs_within(schedule, next(reminders.slots(schedule, self.job.now)), MONTH)
            cap = ledger.limit_of(self.job.services.settings, "ambient")
            month = min(runs * DEFAULT_BUDGET, cap * (MONTH.days + 1))  # any 30 days touch 31 of the cap's
            most = f"{most} a run, and {dollars(month)} in its first {MONTH.days} days ({runs} runs)"
        lines = {
            "What": raw["prompt"],
            "Reads": ", ".join(raw["sources"]),
            "When": schedule.describe(),
            "Next": "\n      ".join(self._next_times(schedule)),
            "Sent": "to the inbox" if raw["channel"] == INBOX else "as a DM",
            "Cost": f"at most {most}, within the daily cap",
        }
        return "\n".join(f"{label}: {value}" for label, value in lines.items() if value)


def _object(properties: Json, *required: str) -> Json:
    return {"type": "object", "properties": properties, "required": list(required)}


def _text(arguments: Json, key: str) -> str:
    text = arguments.get(key)
    if not isinstance(text, str) or not text.strip():
        raise ToolError(f"`{key}` is missing.")
    if len(text) > MAX_TEXT_CHARS:
        raise ToolError(f"`{key}` is longer than the limit of {MAX_TEXT_CHARS:,} characters.")
    return text.strip()
