"""Around meetings: a brief in the morning, a prep before each, and a follow-up when they are over."""

from datetime import date, datetime, time, timedelta

from sqlmodel import Session

from bot.agent.ask import Finding
from bot.clock import next_utc_day
from bot.config.triggers import CalendarSpec
from bot.delivery.text import literal
from bot.money import micros
from bot.runs.work import Brief, Failure, Stop, posted
from bot.store.tables import Json, Outcome, Run
from bot.triggers import plain
from bot.triggers.cursors import News, Seen
from bot.triggers.looks import Reading
from bot.triggers.news_work import NewsWork, Reply
from bot.triggers.scheduling import needs_model
from bot.units import counted

PROMPTS = {
    "morning_brief": "Brief {founder} on today's meetings: when, with whom, what to prepare, and any clash.",
    "pre_meeting": "This meeting is about to begin. Prepare {founder} in a few lines: when, who, and what about.",
    "follow_up": "These meetings are over. List the follow-ups that {founder} may owe. You do not know what was said.",
}
HEADINGS = {"morning_brief": "Today's meetings", "pre_meeting": "Coming up", "follow_up": "Anything to follow up?"}
PREP_TIMEOUT = timedelta(seconds=45)  # after which it goes out plain, so that it is still within a minute of its time


class CalendarWork(NewsWork[CalendarSpec]):
    def gather(self) -> Brief:
        routine, now = self.spec.routine, self.looks.at
        day = (self.job.run.last_for if routine == "follow_up" else now).astimezone(self.zone).date()
        ahead = timedelta(days=2) + self.spec.before if routine == "pre_meeting" else timedelta(0)
        begins, ends = self._midnight(day), self._midnight(day + timedelta(days=1))
        reading = self.looks.read(self.spec.source, (begins, ends + ahead))
        meetings = sorted(filter(_is_meeting, reading.look.items), key=_start)
        if routine == "pre_meeting":
            return self._preps(reading, [meeting for meeting in meetings if _start(meeting) > now])
        today = [meeting for meeting in meetings if begins <= _start(meeting) < ends]
        if routine == "follow_up":
            today = [meeting for meeting in today if _start(meeting) <= now]
        return self._about([self._news(reading, meeting) for meeting in today])

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        seen, is_prep = Seen.model_validate(brief.data["seen"]), self.spec.routine == "pre_meeting"
        taken = list(self.at_once(seen.news))
        self.close(session, brief, seen, taken if is_prep else [], [])
        told = [each for each in taken if not is_prep or _start(each.finding.item) > self.job.now]
        if is_prep:
            self._look_ahead(session, brief)
        if not taken:
            return Stop(Outcome.QUIET, "no meeting is about to begin" if is_prep else "no meetings that day")
        if not told:
            return Stop(Outcome.SKIPPED, "the meeting began before its prep was ready")
        findings = [each.finding for each in told]
        facts = f"**{HEADINGS[self.spec.routine]}**\n{plain.bullets(findings, _line)}"
        text = self.text(brief, answer, findings, [facts])
        if not text:
            return Stop(Outcome.QUIET, "its message came out empty")
        unsent = findings[len(self.handled(told, answer)[0]) :]
        asides = [plain.bullets(unsent, _line)] if unsent else []
        expires_at = _start(findings[0].item) if is_prep else None
        self.tell(session, run, text, told, [*asides, *self.asides(brief)], expires_at)
        return posted(f"{counted(len(told), 'meeting')} {'about to begin' if is_prep else 'that day'}")

    def _preps(self, reading: Reading, upcoming: list[Json]) -> Brief:
        now, before = self.looks.at, self.spec.before
        # The time is part of the key, so a meeting that moves after its prep gets another.
        unprepared = [each for meeting in upcoming if (each := self._news(reading, meeting)).key not in reading.marks]
        reading.move.drop += [key for key, mark in reading.marks.items() if _start(mark) <= now]
        due = [each for each in unprepared if _start(each.finding.item) - before <= now]
        later = [(_start(each.finding.item) - before).isoformat() for each in unprepared[len(due) :]]
        return self._about(due, later=later)

    def _about(self, found: list[News], later: list[str] | None = None) -> Brief:
        is_prep = self.spec.routine == "pre_meeting"
        self.looks.readings[self.spec.source].note["new"] = len(found)
        guidance = self.job.shared.guidance
        rules = f"The owner's standing guidance, as far as it bears on meetings:\n{guidance}" if guidance else ""
        findings = [each.finding for each in self.at_once(found)]
        timeout = PREP_TIMEOUT if is_prep else None
        ask = self.ask(PROMPTS[self.spec.routine], findings, rules, timeout=timeout) if found else None
        return self.seen(ask, found, impatient=is_prep, later=later)

    def _look_ahead(self, session: Session, brief: Brief) -> None:
        """Wake at the next prep's own time, however seldom it polls, and hold money back for today's."""
        trigger, now = self.row(session), self.job.now
        later = [datetime.fromisoformat(time) for time in brief.data["later"]]
        if later and trigger.next_fire_at and later[0] < trigger.next_fire_at:
            trigger.next_fire_at = later[0]
        if self.spec.high_priority and needs_model(self.spec):
            trigger.holds = micros(self.spec.budget_usd) * sum(time < next_utc_day(now) for time in later)

    def _news(self, reading: Reading, meeting: Json) -> News:
        start, end = (datetime.fromisoformat(meeting[key]).astimezone(self.zone) for key in ("start", "end"))
        finding = Finding(source=reading.source, item={**meeting, "time": f"{start:%H:%M}–{end:%H:%M}"})
        return News(finding=finding, key=f"{meeting['id']}@{meeting['start']}", mark={"start": meeting["start"]})

    def _midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(0), self.zone)


def _is_meeting(event: Json) -> bool:
    if "start" not in event or "end" not in event:
        raise Failure("its source is not a calendar: it must be of type ics")
    return not (event.get("all_day") or event.get("cancelled") or event.get("declined"))


def _start(meeting: Json) -> datetime:
    return datetime.fromisoformat(meeting["start"])


def _line(finding: Finding) -> str:
    meeting = finding.item
    people = ", ".join(map(str, (meeting.get("attendees") or [])[:8]))
    details = "; ".join(filter(None, [meeting.get("location"), people and f"with {people}"]))
    return f"{meeting['time']} **{plain.name_of(finding)}**" + (f" ({literal(details)})" if details else "")
