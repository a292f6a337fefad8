"""Where a fact's words stand apart from the fact. People wrote, read or rely on these, so forgetting leaves them."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, true
from sqlmodel import Session, col, select

from bot.agent import memory, notebook
from bot.agent.forgotten import Forgotten
from bot.agent.persona import Persona
from bot.budget.ledger import Status
from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.people.channels import is_channel
from bot.people.directory import OWNER
from bot.sources import readers
from bot.store.privacy import readable
from bot.store.runs import UNFINISHED
from bot.store.tables import Approval, Charge, Fact, Goal, Message, Run, RunKind, Skill, Thread, Trigger, Turn

MAX_NAMED = 8
MAX_TITLE_CHARS = 40


def remains(session: Session, shared: Shared, audience: Audience, fact: Fact, by: Run | None = None) -> str:
    """A sentence for `audience`, or nothing. It may ask Slack, so call it outside a write transaction.

    What they may not read is not searched: else teaching and forgetting a phrase would tell who has written it.
    """
    places = list(dict.fromkeys(_Search(session, shared, audience, fact, by).places()))
    if len(places) > MAX_NAMED:
        places[MAX_NAMED:] = [f"and {len(places) - MAX_NAMED:,} more"]
    return f"It remains, and may reach a model, in: {'; '.join(places)}." if places else ""


class _Search:
    def __init__(self, session: Session, shared: Shared, audience: Audience, fact: Fact, by: Run | None) -> None:
        self._session, self._shared, self._audience, self._fact, self._by = session, shared, audience, fact, by
        self._gone = Forgotten.of(fact)

    def places(self) -> Iterator[str]:
        for search in (self._facts, self._notes, self._threads, self._posts, self._cards, self._plans, self._requests):
            yield from search()

    def _facts(self) -> Iterator[str]:
        for other in self._rows(Fact, Fact.private_to, Fact.id != self._fact.id, self._may_hold(Fact.text)):
            if self._gone.is_in(other.text) and readers.shows_fact(self._audience, self._shared, other):
                yield f"fact {other.id} of the agent {other.agent}"
        for skill in self._rows(Skill, Skill.private_to, Skill.status == "active"):
            if self._gone.is_in([skill.description, skill.body]):
                yield f"the skill {skill.name}"

    def _notes(self) -> Iterator[str]:
        for slug in dict.fromkeys([memory.DEFAULT_AGENT, *self._shared.agents]):
            persona = Persona.as_written(self._shared, slug)
            for note in notebook.notes(self._session, self._shared, persona, self._audience):
                if self._gone.is_in(note.text):
                    yield f"the note {note.name} of the agent {slug}"

    def _threads(self) -> Iterator[str]:
        turns = self._rows(Turn, Turn.private_to, ~col(Turn.refused), self._may_hold(Turn.text))
        lanes = {turn.conversation for turn in turns if self._gone.is_in(turn.text)} | self._learnt_in()
        ids = [int(lane.partition(":")[2]) for lane in lanes if lane.startswith("thread:")]
        for thread in self._rows(Thread, Thread.private_to, col(Thread.id).in_(ids)):
            if self._shows(thread.private_to, thread.channel):
                yield f"the conversation {_quoted(thread.title)}" if thread.title else "a conversation"

    def _learnt_in(self) -> set[str]:
        """The lane of the run that kept it, where people will have said it in words of their own."""
        at = self._fact.created_at
        then = select(Run).where(col(Run.lane).startswith("thread:"), Run.scheduled_for <= at, Run.updated_at >= at)

        def kept(run: Run) -> Any:
            uses = [use["arguments"] for use in run.record.get("tools", ()) if use["tool"] == "remember"]
            return run.record.get("answer") if run.kind == RunKind.REFLECTION else uses

        return {run.lane for run in self._session.exec(then) if self._gone.is_in(kept(run))}

    def _posts(self) -> Iterator[str]:
        """Answers are among the turns of their thread."""
        posts = col(Message.kind).not_in(("answer", "follow-up", "card")), ~col(Message.refused)
        for post in self._rows(Message, Message.private_to, *posts, self._may_hold(Message.text)):
            if self._gone.is_in(post.text) and self._shows(post.private_to, post.channel or post.to):
                day = post.created_at.astimezone(self._audience.people.zone(self._audience.person))
                yield f"a post of {day.day} {day:%b}" + (f" by {post.trigger}" if post.trigger else "")

    def _cards(self) -> Iterator[str]:
        may_hold = self._may_hold(Approval.intro) | self._may_hold(Approval.shown)
        for approval in self._rows(Approval, Approval.private_to, col(Approval.message_id).is_not(None), may_hold):
            if self._gone.is_in([approval.intro, approval.shown]):
                card = self._session.get(Message, approval.message_id)
                if card and self._shows(approval.private_to, card.channel or card.to):
                    yield f"the card of approval {approval.id}"

    def _plans(self) -> Iterator[str]:
        """Goals, schedules and follow-ups."""
        triggers = {each.id: each for each in self._rows(Trigger, Trigger.person, col(Trigger.removed_at).is_(None))}
        for goal in self._rows(Goal, Goal.private_to):
            cadence = triggers.pop(goal.trigger_id, None)
            place = _destination(cadence) if cadence else OWNER
            if self._gone.is_in([goal.title, goal.progress, goal.pursuit]) and self._shows(goal.private_to, place):
                yield f"the goal {_quoted(goal.title)}"
        for trigger in triggers.values():
            words = [trigger.spec.get("prompt"), trigger.spec.get("instructions"), trigger.notes]
            if self._gone.is_in(words) and self._shows(trigger.person, _destination(trigger)):
                yield f"the prompt of {trigger.name}"
        for run in self._rows(Run, Run.private_to, Run.kind == RunKind.FOLLOW_UP, UNFINISHED):
            thread = self._session.get(Thread, int(run.lane.partition(":")[2]))
            if thread and self._gone.is_in(run.input.get("reason")) and self._shows(run.private_to, thread.channel):
                yield f"the reason of follow-up {run.id}"

    def _requests(self) -> Iterator[str]:
        """It is not known what these hold."""
        sent = select(Charge.run_id).where(Charge.status == Status.OPEN)
        sent = sent if self._fact.person else sent.where(Charge.agent == self._fact.agent)
        for run in self._rows(Run, Run.private_to, col(Run.id).in_(sent)):
            if self._by is None or run.id != self._by.id:
                yield f"the request that run {run.id} has sent already"

    def _rows(self, table: Any, private_to: Any, *where: Any) -> list[Any]:
        reader = self._audience.reader
        whose = readable(private_to, None) | col(private_to).in_(self._audience.people.ids_of(reader) if reader else ())
        return list(self._session.exec(select(table).where(whose, *where).order_by(table.id)))

    def _may_hold(self, text: Any) -> ColumnElement[bool]:
        """Spares reading every row. SQLite ignores case only in ASCII."""
        word = max((word for word in self._gone.words if word.isascii()), key=len, default="")
        return col(text).icontains(word) if word else true()

    def _shows(self, private_to: str | None, place: str) -> bool:
        """For a row that `_rows` gave."""
        audience = self._audience
        is_the_owners = not is_channel(place) and audience.people.is_owner(audience.alone or "")
        return bool(private_to) or is_the_owners or audience.sees(place)


def _destination(trigger: Trigger) -> str:
    return str(trigger.spec.get("channel") or trigger.person or OWNER)


def _quoted(title: str) -> str:
    return f"“{title if len(title) <= MAX_TITLE_CHARS else f'{title[: MAX_TITLE_CHARS - 1]}…'}”"
