"""Triggers that look at sources, and tell what they found in one message or in cards."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, TypeVar

from pydantic import Field
from sqlmodel import Session

from bot.agent.ask import Answer, Ask, Cause, Finding, NoAnswer
from bot.agent.check.answer import checked
from bot.approvals import cards
from bot.delivery.text import aside, literal
from bot.runs.state import PlainPost
from bot.runs.stop import Fault, Stop, posted
from bot.runs.work import Reply
from bot.store.tables import Message, Outcome, Run
from bot.triggers import cursors, fair, hidden_items, plain
from bot.triggers.base import S, TriggerPlan, TriggerWork
from bot.triggers.cursors import Move, News
from bot.triggers.hidden_items import Hidden
from bot.triggers.posts import MAX_CARDS
from bot.triggers.silence import with_silence
from bot.units import counted

ALERT_TIMEOUT = timedelta(seconds=45)  # after which it goes out plain, so that it is still within a minute of its time
_ALERT_FIRST = NoAnswer(Cause.HALTED, "The agent is looking into it")


class NewsPlan(TriggerPlan):
    moves: list[Move]
    news: list[News]
    sources: list[str]
    summary: str  # such as "12 pull requests"
    troubles: list[str]
    unreadable: str | None  # why some of its sources could not be read
    whose: list[str] = Field(default_factory=list)  # of items that its readers might take for their own
    speaks: bool = False  # even with no news
    baseline: bool = False  # what it saw was taken for the past
    rest: list[Finding] = Field(default_factory=list)  # items that are not news
    hidden: list[Hidden] = Field(default_factory=list)  # what its rules have yet to count
    newest_rule: int = 0  # the id of the last that had been made when it looked
    # An alert goes out before its agent's first card or action: why it did, and the message that it became.
    alerted: str | None = None
    alert_id: int | None = None

    @property
    def quiet(self) -> bool:
        return not (self.news or self.speaks)


P = TypeVar("P", bound=NewsPlan)


class NewsWork(TriggerWork[S, P]):
    def plan_for(self, ask: Ask | None, news: Sequence[News], *, impatient: bool = False, **fields: Any) -> P:
        """A plan with the moves of its looks, and what could not be read. One that is `impatient` is an alert's."""
        taken = self.looks.taken.values()
        troubles = [f"Could not read {source}: {why}" for source, why in self.looks.unreadable.items()]
        troubles += [f"In {each.source}: {problem}" for each in taken for problem in each.look.problems[:3]]
        present = {item["id"] for each in taken if len(taken) > 1 for item in each.look.items}
        for each in taken:  # a card's subject names only the item's id, which another source may use too
            each.move.gone = [key for key in each.move.gone if key not in present]
            each.move.hidden = [key for key in each.move.hidden if key not in present]
        sieve = self.looks.sieve
        if ask:  # what a person wrote in their DM stays
            ask.history = [
                each for each in ask.history if (ask.personal and each.role == "user") or sieve.may_repeat(each)
            ]
        hidden, sieve.to_count = sieve.to_count, []
        return self.plan(
            ask.model_copy(update={"timeout": ALERT_TIMEOUT}) if ask and impatient else ask,
            moves=[each.move for each in taken],
            news=list(news),
            sources=list(self.looks.taken),
            summary=self.looks.summary(),
            troubles=troubles,
            unreadable=str(self.looks.failure()) if self.looks.has_failed else None,
            whose=self._whose(),
            impatient=impatient,
            hidden=hidden,
            newest_rule=sieve.newest.id if sieve.newest else 0,
            **fields,
        )

    def _whose(self) -> list[str]:
        """Not for the owner, who set the accounts up, nor under a `message` that was written for one place."""
        reader, sources = self.posts.reader, self.job.shared.sources
        if reader in self.job.services.people.owner_ids or (self.spec.message and not self.trigger.person):
            return []
        whose = self.looks.whose.items()
        return [f"{source}: {words}" for source, words in whose if not (reader and sources[source].accounts_used)]

    @abstractmethod
    def conclude(self, session: Session, run: Run, plan: P, answer: Reply) -> Stop:
        """Post what there is to say, and `close`."""

    @property
    def silence_words(self) -> Collection[str]:
        """Those with which its model may say that there is nothing to tell."""
        return ()

    def check(self, plan: P, ask: Ask, answer: Answer) -> Answer | NoAnswer:
        answer = with_silence(self.job, ask, answer, self.silence_words)
        return checked(self.job, ask, answer, {each.finding.key for each in plan.news})

    def consume(self, session: Session, run: Run, plan: P) -> PlainPost | None:
        if plan.impatient:
            plan.alerted = self.conclude(session, run, plan, _ALERT_FIRST).reason
            plan.alert_id = self.posts.first_of(session, run)
            return None
        frame = self.job.progress.frame
        count = min(len(self.at_once(plan.news)), fair.news_among(plan.news, frame.findings_sent if frame else 0))
        self.close(session, plan, plan.news[:count], plan.news[count:])
        plan.news = plan.news[:count]  # later runs tell the others
        text = "\n\n".join(self.facts([each.finding for each in plan.news]) + list(map(aside, plan.whose)))
        return PlainPost(text=text, to=self.posts.to, thread_ts=self.trigger.thread_ts) if plan.news else None

    def finish(self, session: Session, run: Run, plan: P, answer: Reply) -> Stop:
        if plan.alerted is None:
            return self.conclude(session, run, plan, answer)
        if isinstance(answer, Answer):
            self.posts.reply(session, run, _words_of(answer), plan.alert_id)
        return posted(plan.alerted)

    def at_once(self, news: Sequence[News]) -> Sequence[News]:
        """The news that one run may take on."""
        return news[:MAX_CARDS] if self.proposes else news

    def handled(self, news: Sequence[News], answer: Reply) -> tuple[list[News], list[News]]:
        """Split into what this run dealt with, and what waits for the next."""
        count = len(self.at_once(news))
        if self.job.consumed:
            return list(news), []
        if isinstance(answer, Answer):
            count = min(count, fair.news_among(news, answer.findings_sent))
        elif count > plain.MAX_LINES and (self.spec.message is None or self.templates.is_per_item(self.spec.message)):
            count = plain.MAX_LINES
        return list(news[:count]), list(news[count:])

    def close(self, session: Session, plan: P, told: list[News], untold: list[News]) -> None:
        """Move the cursors, count what is hidden, and withdraw the cards of gone or hidden items. Once in a run."""
        if self.job.consumed:
            return
        self.mark_read(session, plan, used_notes=bool(told or plan.ask or plan.speaks))
        cursors.advance(session, self.trigger.id, plan.moves, told, untold)
        gone = [self.posts.subject(key) for move in plan.moves for key in move.gone]
        cards.withdraw_all(session, self.job.now, gone, "its item is gone")
        hidden_items.count(session, self.job.now, [*plan.hidden, *self.looks.sieve.to_count])  # its tools' too
        veiled = [self.posts.subject(key) for move in plan.moves for key in move.hidden]
        cards.withdraw_all(session, self.job.now, veiled, "a rule hides its item")

    def all_clear(self, plan: P, word: str) -> Stop:
        """The model answered with a word for silence. That proves nothing of a source that it did not see."""
        if plan.unreadable:
            return Stop(Outcome.FAILED, plan.unreadable, fault=Fault.SOURCE, retry_in=self.looks.retry_in)
        return Stop(Outcome.QUIET, f"the model found nothing that needs attention ({word})")

    def facts(self, findings: Sequence[Finding]) -> list[str]:
        """Paragraphs that need no model."""
        return [f"**{literal(self.trigger.name)}**", *plain.by_source(findings)]

    def text(self, plan: P, answer: Reply, findings: Sequence[Finding], facts: Sequence[str]) -> str:
        """The template's words, else the model's, else the paragraphs of `facts`."""
        if self.spec.message is not None:
            return self.templates.message(findings, plan.sources)
        if isinstance(answer, Answer):
            more = facts if answer.unfinished and findings else self._left_out(plan, answer)
            return "\n\n".join([_words_of(answer), *more])
        added = [f"> {literal(' '.join(text.split()))}" for text in plan.texts]
        if answer is None and self.trigger.maker:  # a watch with no prompt was never meant to have a model
            return "\n\n".join([*facts, *added])
        why = answer.reason if answer else "its budget is 0"
        return "\n\n".join(
            [*facts, *added, aside(why if answer is _ALERT_FIRST else f"Written without a model: {why}")]
        )

    @property
    def accounts_for_news(self) -> bool:
        """Whether news that the model left out follows its words. A card for each item leaves none out."""
        return not self.proposes

    def _left_out(self, plan: P, answer: Answer) -> list[str]:
        """An alert about one item can be about no other."""
        if not self.accounts_for_news or (plan.impatient and len(plan.news) == 1):
            return []
        return plain.also([each for each in fair.by_source(plan.news, plan.sources) if each.key in answer.unnamed])

    def asides(self, plan: P, waiting: int = 0) -> list[str]:
        """Said by us and not left to the model, so that they are never left out."""
        lines = [f"⚠️ {literal(trouble)}" for trouble in plan.troubles] + list(map(aside, plan.whose))
        if waiting:
            lines.append(
                aside(f"{counted(waiting, 'more item')} {'waits' if waiting == 1 else 'wait'} for the next run")
            )
        return lines

    def tell(
        self,
        session: Session,
        run: Run,
        plan: P,
        text: str,
        news: list[News],
        asides: Sequence[str] = (),
        expires_at: datetime | None = None,
    ) -> list[Message]:
        """One message, or with `propose` a card for each piece of news. Returns what it posted."""
        whole = "\n\n".join([text, *asides])
        if self.proposes and not news:
            return [self.card(session, run, whole, None)]
        if self.proposes and self.job.consumed:  # a card with old values must not replace a later run's
            news = cursors.still_current(session, self.trigger.id, plan.moves, news)
        if not (self.proposes and news):
            return [self.posts.post(session, run, whole, expires_at=expires_at, news=[each.finding for each in news])]
        per_item = self.spec.message is not None and self.templates.is_per_item(self.spec.message)
        intros = [self.templates.message([each.finding]) if per_item else plain.line(each.finding) for each in news]
        if not per_item:
            intros[0] = text
        intros[-1] = "\n\n".join([intros[-1], *asides])
        return [self.card(session, run, intro, each) for intro, each in zip(intros, news, strict=True)]

    @property
    def proposes(self) -> bool:
        return self.spec.propose is not None

    def card(self, session: Session, run: Run, intro: str, news: News | None, parent_id: int | None = None) -> Message:
        params = self.templates.params(news.finding if news else None)
        subject = self.posts.subject(news.key if news else "")
        return self.posts.card(session, run, intro, params, subject, parent_id, news=[news.finding] if news else [])


def _words_of(answer: Answer) -> str:
    return "\n\n".join(filter(None, [answer.text, aside(answer.caveat)]))
