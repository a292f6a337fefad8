"""Now and then: look for free, and wake a model only for news. The model may still find nothing worth saying."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session

from bot.agent import history
from bot.agent.ask import Answer, Finding, NoAnswer, Said
from bot.agent.data import clip
from bot.agent.dm_history import owner_exchanges
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.think import has_progress
from bot.agent.tools.consent import waiting_cards
from bot.config.triggers import HeartbeatSpec
from bot.delivery.text import literal
from bot.runs.work import Brief, Fault, Gate, Stop, posted
from bot.store.catalog import digest
from bot.store.tables import Outcome, Run
from bot.triggers import news, plain
from bot.triggers.cursors import Seen
from bot.triggers.news_work import NewsWork, Reply
from bot.triggers.prefilter import find_news

OK = "HEARTBEAT_OK"
PROMPT = "Tell {founder} about whatever here needs attention."
SILENCE_RULE = f"If nothing needs attention, answer exactly {OK}. Otherwise never write that word."
HISTORY_TURNS = 6
HISTORY_BYTES = 4000
TURN_BYTES = 1000
RECURRED_AFTER = timedelta(days=1)  # the same words, after an all clear and this long, are about a new occurrence
_ENDS_WITH_OK = re.compile(r"(?:^|\n|[.!。] )[\W_]{0,12}HEARTBEAT\\?_OK[\W_]{0,24}\Z", re.I)


def is_all_clear(answer: str) -> bool:
    """The token must end the answer, as a line or a sentence of its own."""
    return bool(_ENDS_WITH_OK.search(answer.strip()))


class HeartbeatWork(NewsWork[HeartbeatSpec]):
    def gates(self) -> Sequence[Gate]:
        return *super().gates(), self.no_card_waits

    def no_card_waits(self) -> Stop | None:
        """With no pre-filter, each run of a command-line agent would post the same card again."""
        agent = self.job.shared.agents.get(self.spec.agent or DEFAULT_AGENT)
        if self.spec.pre_filter or self.texts or not (agent and agent.executor):
            return None
        with self.job.services.db.read() as session:
            earlier = [card.id for card in waiting_cards(session, self.job.run) if card.run_id != self.job.run.id]
        waits = earlier and not has_progress(self.job.run.state)
        return Stop(Outcome.SKIPPED, f"approval {earlier[0]}, of an earlier run, still waits") if waits else None

    def gather(self) -> Brief:
        spec, baseline_only = self.spec, self.job.run.woke_by == "baseline"
        found = find_news(self.looks, spec.pre_filter, baseline=spec.baseline) if spec.pre_filter else []
        if spec.pre_filter and (baseline_only or not (found or self.texts)):
            baseline = any(reading.first for reading in self.looks.readings.values()) and spec.baseline
            return self.seen(None, found, speaks=False, baseline=baseline)
        further = [name for name in spec.sources if name not in self.looks.readings]
        readings = [reading for name in further if (reading := self.looks.try_read(name))]
        if spec.pre_filter is None:
            if further and not readings:
                raise self.looks.failure()
            found = [each for reading in readings for each in news.compare(reading, None)]
        elif not found:  # somebody's text woke it, and may well be about what it watches
            readings = list(self.looks.readings.values())
        rest = news.unchanged(readings, found)
        findings = [*(each.finding for each in self.at_once(found)), *rest]
        session = None if spec.conversation == "isolated" else self._conversation
        ask = self.ask(PROMPT, findings, SILENCE_RULE, fast=True, history=self._history(), session=session)
        return self.seen(ask, found, speaks=True, rest=[each.model_dump() for each in rest if spec.message])

    def finish(self, session: Session, run: Run, brief: Brief, answer: Reply) -> Stop:
        seen, summary = Seen.model_validate(brief.data["seen"]), brief.data["summary"]
        if not brief.data["speaks"]:
            self.close(session, brief, seen, [], seen.news)
            return Stop(
                Outcome.QUIET, f"{summary}, {'taken as the baseline' if brief.data['baseline'] else 'none new'}"
            )
        told, untold = self.handled(seen.news, answer)
        if not isinstance(answer, Answer) and self.spec.message is None and not (told or brief.data["texts"]):
            why = answer.reason if isinstance(answer, NoAnswer) else "its budget is 0"
            return Stop(Outcome.SKIPPED, f"it has no news to list, and no model to work through its prompt: {why}")
        self.close(session, brief, seen, told, untold)
        if isinstance(answer, Answer) and (silence := self._silence(session, brief, answer)):
            return silence
        findings = [*(each.finding for each in told), *map(Finding.model_validate, brief.data["rest"])]
        text = self.text(brief, answer, findings, [f"**{literal(self.trigger.name)}**", *plain.by_source(findings)])
        if not text:
            return Stop(Outcome.QUIET, "its message came out empty")
        self.tell(session, run, text, told, self.asides(brief, len(untold)))
        if isinstance(answer, Answer):
            self._remember(session, answer.text)
        return posted(f"{summary}; {len(told):,} new or changed" if told else "it had something to say")

    def _silence(self, session: Session, brief: Brief, answer: Answer) -> Stop | None:
        trigger, now = self.row(session), self.job.now
        last, words = trigger.last_said, digest(answer.text.casefold().split())
        if is_all_clear(answer.text):
            if unread := brief.data["unreadable"]:
                return Stop(Outcome.FAILED, unread, fault=Fault.SOURCE)
            trigger.last_said = last and {**last, "cleared": True}
            return Stop(Outcome.QUIET, f"the model found nothing that needs attention ({OK})")
        if last.get("words") == words and not brief.data["texts"]:
            recurred = last.get("cleared") and abs(now - datetime.fromisoformat(last["at"])) >= RECURRED_AFTER
            if not recurred:
                return Stop(Outcome.QUIET, "it would only have repeated its last message")
        trigger.last_said = {"words": words, "at": now.isoformat()}
        return None

    @property
    def _conversation(self) -> str:
        return "main" if self.spec.conversation == "main" else f"agent:{self.spec.agent or ''}"

    def _history(self) -> list[Said]:
        if self.spec.conversation == "isolated":
            return []
        reader = self.posts.reader
        with self.job.services.db.read() as session:
            own = history.recent(session, self._conversation, reader, HISTORY_BYTES)
            if self.spec.conversation == "main" and reader == self.job.services.people.owner and reader:
                return [*owner_exchanges(session, reader, HISTORY_BYTES), *own]
        return own

    def _remember(self, session: Session, text: str) -> None:
        """Only what was posted, and little of it, so that the five hundredth run costs what the twentieth did."""
        if self.spec.conversation == "isolated":
            return
        now, conversation = self.job.now, self._conversation
        cue = f"Heartbeat {self.trigger.name}, {now.astimezone(self.zone):%a %d %b %H:%M}."
        for role, said in (("user", cue), ("assistant", clip(text, TURN_BYTES))):
            history.append(session, now, conversation, role, said, private_to=self.posts.reader)
        history.trim(session, conversation, HISTORY_TURNS)
