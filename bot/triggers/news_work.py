"""Triggers that look at sources, and tell what they found in one message or in cards."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from bot.agent.ask import Answer, Ask, Finding, NoAnswer
from bot.delivery.text import literal
from bot.runs.work import Brief
from bot.store.tables import Json, Message, Run
from bot.triggers import cursors, plain
from bot.triggers.base import S, TriggerWork
from bot.triggers.cursors import News, Seen
from bot.triggers.posts import MAX_CARDS
from bot.units import counted

Reply = Answer | NoAnswer | None


class NewsWork(TriggerWork[S]):
    def seen(self, ask: Ask | None, news: Sequence[News], *, impatient: bool = False, **data: object) -> Brief:
        """A brief that carries the planned moves, and what could not be read."""
        readings = self.looks.readings.values()
        seen = Seen(moves=[reading.move for reading in readings], news=list(news))
        troubles = [f"Could not read {source}: {why}" for source, why in self.looks.unreadable.items()]
        troubles += [f"In {each.source}: {problem}" for each in readings for problem in each.look.problems[:3]]
        common: Json = {
            "seen": seen.model_dump(mode="json"),
            "sources": list(self.looks.readings),
            "summary": self.looks.summary(),
            "troubles": troubles,
            "unreadable": str(self.looks.failure()) if self.looks.unreadable else None,
        }
        return self.brief(ask, {**common, **data}, impatient=impatient)

    def at_once(self, news: Sequence[News]) -> Sequence[News]:
        """The news that one run may take on."""
        return news[:MAX_CARDS] if self.proposes else news

    def handled(self, news: Sequence[News], answer: Reply) -> tuple[list[News], list[News]]:
        """Split into what this run dealt with, and what waits for the next."""
        count = len(self.at_once(news))
        if isinstance(answer, Answer):
            count = min(count, answer.findings_sent)
        elif count > plain.MAX_LINES and (self.spec.message is None or self.templates.is_per_item(self.spec.message)):
            count = plain.MAX_LINES
        return list(news[:count]), list(news[count:])

    def close(self, session: Session, brief: Brief, seen: Seen, told: list[News], untold: list[News]) -> None:
        self.finished(session, brief, used_notes=bool(told or brief.ask or brief.data.get("speaks")))
        cursors.advance(session, self.trigger.id, seen.moves, told, untold)

    def text(self, brief: Brief, answer: Reply, findings: Sequence[Finding], facts: Sequence[str]) -> str:
        """The template's words, else the model's, else the paragraphs of `facts`."""
        if self.spec.message is not None:
            return self.templates.message(findings, brief.data["sources"])
        if isinstance(answer, Answer):
            return "\n\n".join(filter(None, [answer.text, aside(answer.caveat)]))
        added = [f"> {literal(' '.join(text.split()))}" for text in brief.data["texts"]]
        why = answer.reason if answer else "its budget is 0"
        return "\n\n".join([*facts, *added, aside(f"Written without a model: {why}")])

    def asides(self, brief: Brief, waiting: int = 0) -> list[str]:
        """Said by us and not left to the model, so that they are never left out."""
        lines = [f"⚠️ {literal(trouble)}" for trouble in brief.data["troubles"]]
        if waiting:
            lines.append(
                aside(f"{counted(waiting, 'more item')} {'waits' if waiting == 1 else 'wait'} for the next run")
            )
        return lines

    def tell(
        self,
        session: Session,
        run: Run,
        text: str,
        news: Sequence[News],
        asides: Sequence[str] = (),
        expires_at: datetime | None = None,
    ) -> list[Message]:
        """One message, or with `propose` a card for each piece of news. Returns what it posted."""
        if not self.proposes:
            return [self.posts.post(session, run, "\n\n".join([text, *asides]), expires_at=expires_at)]
        if not news:
            return [self.card(session, run, "\n\n".join([text, *asides]), None)]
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
        return self.posts.card(session, run, intro, params, self.posts.subject(news.key if news else ""), parent_id)


def aside(text: str) -> str:
    return f"_{literal(text.strip().rstrip('.'))}._" if text else ""
