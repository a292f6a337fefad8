"""At a time of day: a digest of its sources, or a fixed message."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.agent.ask import Answer, Finding
from bot.config.sources import BUILT_IN_SOURCES
from bot.config.templates import names_in
from bot.config.triggers import CronSpec
from bot.delivery import attention
from bot.delivery.text import literal
from bot.runs.work import Brief, Stop, posted
from bot.store.privacy import readable
from bot.store.tables import Outcome, Run
from bot.triggers import news, plain
from bot.triggers.cursors import News, Seen
from bot.triggers.news_work import NewsWork, Reply, aside
from bot.units import counted

PROMPT = "Write {founder} a short digest of these items: what needs attention first, then what is new."
# Facts reach the prompt by themselves, and the status page is outside, so a digest must ask for it by name.
DEFAULT_SOURCES = ("runs", "approvals", "skill_drafts", "threads", "goals")
MAX_MISSED_TOLD = 5

_ALL_MISSED = (
    select(Run)
    .where(col(Run.updated_at) > bindparam("since"), Run.outcome == Outcome.MISSED)
    .where(readable(Run.private_to, bindparam("reader")))
    .order_by(col(Run.id))
    .limit(MAX_MISSED_TOLD)
)
_OWN_MISSED = _ALL_MISSED.where(Run.trigger == bindparam("name"))


class CronWork(NewsWork[CronSpec]):
    def gather(self) -> Brief:
        names = self._source_names()
        readings = [reading for name in names if (reading := self.looks.try_read(name))]
        if names and not readings:
            raise self.looks.failure()
        news.require_fields(readings, self.spec.track)
        found: list[News] = []
        for reading in readings:
            moved = reading.first and reading.note["baseline"] != "first look"
            found += news.compare(reading, self.spec.track, silent=moved)
        if self._card_for_each:
            ask = self.ask(PROMPT, [each.finding for each in self.at_once(found)]) if found else None
            return self.seen(ask, found, rest=[])
        rest = news.unchanged(readings, found)
        ask = self.ask(PROMPT, [*(each.finding for each in found), *rest])
        return self.seen(ask, found, speaks=True, rest=[each.model_dump() for each in rest])

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        seen = Seen.model_validate(brief.data["seen"])
        told, untold = self.handled(seen.news, answer)
        findings = [*(each.finding for each in told), *map(Finding.model_validate, brief.data["rest"])]
        speaks = told or not self._card_for_each
        text = self.text(brief, answer, findings, self._facts(brief, findings)) if speaks else ""
        asides = [*self.asides(brief, len(untold)), *self._missed(session)]
        self.close(session, brief, seen, told, untold)
        if not text:
            return Stop(Outcome.QUIET, "its message came out empty" if speaks else f"{brief.data['summary']}, none new")
        if isinstance(answer, Answer) and answer.findings_sent < len(findings):
            left_out = counted(len(findings) - answer.findings_sent, "unchanged item")
            asides.append(aside(f"Left out to fit the budget: {left_out}"))
        held = [] if self.spec.message else attention.held_for(session, self.posts.to, self.job.services.people)
        messages = self.tell(session, run, text, told if self._card_for_each else [], asides)
        if held:
            attention.fold(session, self.job.now, [message.id for message in held], messages[-1])
        if not findings:
            return posted("it was time" if run.slot else "it was asked for")
        return posted(f"{brief.data['summary']}; {len(told) or 'none'} new or changed")

    def at_once(self, news: Sequence[News]) -> Sequence[News]:
        return super().at_once(news) if self._card_for_each else news

    @property
    def _card_for_each(self) -> bool:
        return self.spec.propose is not None and self.templates.is_per_item(self.spec.propose.with_)

    def _source_names(self) -> Sequence[str]:
        if self.spec.sources is not None:
            return self.spec.sources
        used = names_in(self.spec.message)
        if self.spec.message is None or used & {"item", "items", "sources"}:
            return DEFAULT_SOURCES
        return sorted(used & set(BUILT_IN_SOURCES))

    def _facts(self, brief: Brief, findings: Sequence[Finding]) -> list[str]:
        title = f"**{literal(self.trigger.name)}**, {self.job.now.astimezone(self.zone):%A %d %B}"
        empty = [name for name in brief.data["sources"] if all(each.source != name for each in findings)]
        nothing = [f"Nothing to report in {literal(', '.join(empty).replace('_', ' '))}."] if empty else []
        return [title, *plain.by_source(findings), *nothing]

    def _missed(self, session: Session) -> list[str]:
        """Its own missed slots; a digest of the installation tells of other triggers' too."""
        missed = _ALL_MISSED if self.spec.sources is None and self.spec.message is None else _OWN_MISSED
        since = self.trigger.last_read_at or self.trigger.created_at
        params = {"since": since, "reader": self.posts.reader, "name": self.trigger.name}
        return [
            aside(
                f"Missed while Ambient was not running: {counted(run.count, 'run')} of {run.trigger}, "
                f"from {run.scheduled_for.astimezone(self.zone):%a %d %b %H:%M}"
            )
            for run in session.exec(missed, params=params)
        ]
