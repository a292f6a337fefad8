"""When a condition has held for long enough: an alert, and later its recovery in the same thread."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session

from bot.agent.ask import Answer, Finding
from bot.approvals import cards
from bot.config.triggers import ThresholdSpec
from bot.conversations.skill_drafts import nudge
from bot.delivery.text import literal
from bot.runs.work import Brief, Failure, Stop, posted
from bot.store.tables import Json, Message, Outcome, Run
from bot.triggers import plain
from bot.triggers.alerts import Alert, Event, Rule
from bot.triggers.cursors import News, Seen
from bot.triggers.looks import Reading
from bot.triggers.news_work import NewsWork, Reply
from bot.units import counted

PROMPT = "Tell {founder} in a sentence or two which of these items need attention, with the numbers that show it."
SKILL_DRAFTS = "skill_drafts"
MAX_THREADS = 5  # replied to in one run; the replies for any more go together into the latest


class ThresholdWork(NewsWork[ThresholdSpec]):
    def gather(self) -> Brief:
        watch, now = self.spec.watch, self.looks.at
        reading = self.looks.read(watch.source or "")
        rule = Rule(self.spec.for_, self.spec.cooldown, min(timedelta(seconds=1), self.spec.every / 4))
        before = {key: Alert.model_validate(mark) for key, mark in reading.marks.items()}
        found: list[News] = []
        replies: list[tuple[Json, int | None]] = []
        after, observed = {}, self._observed(reading)
        for item, holds in self._judge(reading):
            key, old = item["id"], before.get(item["id"], Alert())
            after[key], event = rule.step(old, holds, now, observed)
            if event is None:
                continue
            news = News(
                finding=Finding(source=reading.source, item=item, change=event), key=key, mark=_mark(after[key])
            )
            if event in (Event.CROSSED, Event.STILL) or (event is Event.REOPENED and self.proposes):
                found.append(news)
            else:
                replies.append((news.model_dump(mode="json"), old.thread))
        after |= {key: rule.gone(alert, now) for key, alert in before.items() if key not in after}
        self._plan(reading, before, after, {each.key for each in found})
        over = sum(alert.firing or alert.held is not None for alert in after.values())
        reading.note.update(new=len(found), over=over)
        alerts = [each.finding for each in self.at_once(found) if each.finding.change != Event.REOPENED]
        ask = self.ask(PROMPT, alerts, context={"condition": watch.text}) if alerts else None
        cleared = [key for key, alert in before.items() if alert.firing and not after[key].firing]
        return self.seen(ask, found, impatient=True, replies=replies, cleared=cleared, over=over)

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        seen = Seen.model_validate(brief.data["seen"])
        told = list(self.at_once(seen.news))
        untold = seen.news[len(told) :]
        if self.spec.propose:
            for key in brief.data["cleared"]:
                cards.withdraw(session, self.job.now, self.posts.subject(key), "its condition has cleared")
        alerts = [each for each in told if each.finding.change != Event.REOPENED]
        said = self._alert(session, run, brief, answer, alerts, len(untold)) if alerts else []
        for each in told:
            if each.finding.change == Event.REOPENED:
                self.card(session, run, self._list(Event.REOPENED, [each.finding]), each, each.mark.get("thread"))
                said.append("1 crossed again")
        replies = [(News.model_validate(news).finding, thread) for news, thread in brief.data["replies"]]
        for event in (Event.REOPENED, Event.RECOVERED):
            if group := [(finding, thread) for finding, thread in replies if finding.change == event]:
                self._reply(session, run, event, group)
                said.append(f"{len(group):,} {event}")
        self.close(session, brief, seen, told, untold)
        if said:
            return posted(f"{self.spec.watch}: {', '.join(said)}")
        over = brief.data["over"]
        verdict = f"{over:,} over the threshold, with nothing new to say" if over else "none over the threshold"
        return Stop(Outcome.QUIET, f"{brief.data['summary']}, {verdict}")

    @property
    def proposes(self) -> bool:
        return super().proposes or (self.spec.watch.source == SKILL_DRAFTS and self.spec.watch.per_item)

    def card(self, session: Session, run: Run, intro: str, news: News | None, parent_id: int | None = None) -> Message:
        """A nudge about a skill draft is a card that decides the draft."""
        if self.spec.propose or news is None:
            return super().card(session, run, intro, news, parent_id)
        options = self.posts.options(session, run, parent_id)
        approval = nudge(session, self.job.now, int(news.key), intro=intro, **options)
        if approval is None:
            raise Failure("a skill draft was decided while its nudge was being written")
        return cards.card_of(session, approval.id)

    def _judge(self, reading: Reading) -> list[tuple[Json, bool]]:
        watch, source = self.spec.watch, reading.source
        if watch.per_item:
            return [(item, self.looks.holds(watch, item, source)) for item in reading.look.items]
        whole = {"id": source, "name": source, "count": len(reading.look.items)}
        return [(whole, self.looks.holds(watch, None, source))]

    def _observed(self, reading: Reading) -> timedelta:
        gap = self.looks.at - reading.last_read_at if reading.last_read_at else timedelta(0)
        in_sight = not self.trigger.failures and gap <= self.spec.every * 1.5 + timedelta(seconds=5)
        return gap if in_sight else timedelta(0)

    def _plan(self, reading: Reading, before: dict[str, Alert], after: dict[str, Alert], untold: set[str]) -> None:
        for key, alert in after.items():
            if key in untold or alert == before.get(key, Alert()):
                continue
            if alert == Alert():
                reading.move.drop.append(key)
            else:
                reading.move.put[key] = _mark(alert)

    def _alert(
        self, session: Session, run: Run, brief: Brief, answer: Reply, alerts: list[News], waiting: int
    ) -> list[str]:
        findings = [each.finding for each in alerts]
        heading = f"🔴 **{literal(self.trigger.name)}**: {literal(self.spec.watch.text)}"
        listed = findings[:1] if self.proposes else findings
        text = self.text(brief, answer, findings, [f"{heading}\n{plain.bullets(listed, _line)}"])
        asides = self.asides(brief, waiting)
        if isinstance(answer, Answer) and not self.proposes and (unsent := findings[answer.findings_sent :]):
            asides.insert(0, f"Also over the threshold:\n{plain.bullets(unsent, _line)}")
        messages = self.tell(session, run, text or heading, alerts, asides)
        for index, each in enumerate(alerts):
            each.mark["thread"] = messages[index if self.proposes else 0].id
        return [f"{counted(len(alerts), 'item')} over the threshold"]

    def _reply(self, session: Session, run: Run, event: Event, group: list[tuple[Finding, int | None]]) -> None:
        threads: dict[int | None, list[Finding]] = {}
        for finding, thread in group:
            threads.setdefault(thread, []).append(finding)
        if len(threads) > MAX_THREADS:
            threads = {max(filter(None, threads)): [finding for finding, _ in group]}
        for thread, findings in threads.items():
            self.posts.reply(session, run, self._list(event, findings), thread, pings=event is Event.REOPENED)

    def _list(self, event: Event, findings: Sequence[Finding]) -> str:
        heading = "🟢 **Recovered**" if event is Event.RECOVERED else "🔴 **Crossed again**"
        text = (
            f"{heading}: {_line(findings[0])}" if len(findings) == 1 else f"{heading}\n{plain.bullets(findings, _line)}"
        )
        return text if event is Event.RECOVERED else f"{text}\n\n_If it flaps, I keep quiet until its cooldown ends._"


def _line(finding: Finding) -> str:
    return plain.line(finding.model_copy(update={"change": None}))


def _mark(alert: Alert) -> Json:
    return alert.model_dump(mode="json", exclude_defaults=True)
