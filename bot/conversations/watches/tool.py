"""The tool with which an answer proposes a watch. No other kind of run is offered it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from sqlmodel import Session, select

from bot.agent.audience import admit
from bot.agent.check.answer import checked_words
from bot.agent.tool import Tool, ToolError
from bot.approvals import cards
from bot.config.fields import ConfigError
from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.config.triggers import parse_trigger
from bot.conversations import threads
from bot.conversations.links import PastedLinks
from bot.conversations.watches import choice, mistakes, proposal, trial, wish, words
from bot.conversations.watches.card import Card
from bot.conversations.watches.proposal import Proposal
from bot.conversations.watches.subject import Subject
from bot.conversations.watches.wish import Wish
from bot.delivery.outbox import INBOX
from bot.delivery.slack_messages import permalink
from bot.people.audience import Audience
from bot.people.directory import LOCAL
from bot.runs.job import Job
from bot.sources import readers
from bot.sources.tables import is_table
from bot.store.catalog import digest
from bot.store.tables import Approval, Json, Thread, Turn
from bot.triggers import watches
from bot.triggers.spec import typed
from bot.units import did_you_mean


class WatchTool:
    def __init__(self, job: Job, thread: Thread, person: str, pasted: PastedLinks) -> None:
        self.job, self.thread, self.person = job, thread, person
        self.people = job.services.people
        self.zone = self.people.zone(person)
        self._pasted = pasted

    def tool(self) -> Tool:
        schema = wish.schema(with_links=bool(self._pasted.tools()))
        return Tool("watch", wish.DESCRIPTION, schema, self.watch, changes=True)

    def watch(self, arguments: Json) -> str:
        if not (arguments.get("source") or arguments.get("url")):
            raise ToolError(f"Give `source`, or a pasted link as `url`.{self._sources_to_choose()}")
        job, wished = self.job, Wish.of(arguments)
        call = f"{proposal.KIND}:{job.run.id}:{digest(arguments)}"  # the same if it is repeated after a crash
        with job.services.db.read() as session:
            if earlier := session.exec(select(Approval).where(Approval.subject == call)).first():
                return f"It has its card already, approval {earlier.id}: {earlier.verdict or 'it waits for approval'}."
        choice.check_every(wished)
        until = {"until": choice.end_of(wished.until, self.zone, job.now)} if wished.until else {}
        if wished.dm:
            admit(job, job.audience, lambda audience: audience.alone is not None)
        links = self._links(wished)
        subject = self._read(wished, links)
        if links:
            wished = _about_its_link(wished, subject)
        self._admit(wished.when.counted if wished.when else (), subject.audience, subject.shared)
        mistakes.check(wished, subject)
        entry = {**choice.entry_for(wished, subject), **until}
        card = self._tried(words.name_for(wished, subject), entry, links, subject)
        self._propose(card, call)
        where = "their DM" if job.audience.moved else "this thread"
        told = f"Not watching yet: a card in {where} waits for approval. It would post {card.place()}."
        mind = f" Tell them that {caution}" if (caution := card.caution()) else ""
        return f"{told} Now: {card.now()}{mind}"

    def _audience(self) -> Audience:
        """Of the watch. Once the answer has moved to their DM, so has the watch: it may rest on what was read there."""
        asker = self.people.canonical(self.person)
        if channel := self.job.audience.channel:
            return replace(self.job.audience, place=channel.id, may_move=False)
        place = INBOX if self.thread.channel == INBOX or self.person == LOCAL else self.person
        return Audience(self.people, place, self.people.reader(place), asker)

    def _links(self, wished: Wish) -> Json:
        """The source of the pasted link, by a name that says where it points and hides no other."""
        if wished.url is None:
            return {}
        entry = self._pasted.source_for(
            wished.url, select=wished.select, ignore_lines=wished.ignore_lines, items=wished.items, id=wished.id
        )
        host = re.sub(r"[^a-z0-9]+", "_", (urlsplit(entry["url"]).hostname or "").removeprefix("www."))
        name = f"{'link_' if not host[:1].isalpha() else ''}{host}"[:50]
        while name in self.job.services.sources.names(self.job.shared):
            name += "_link"
        return {name: entry}

    def _read(self, wished: Wish, links: Json) -> Subject:
        job, audience = self.job, self._audience()
        name = wished.source or next(iter(links))
        shared = job.shared.with_links(links) if links else job.shared
        self._admit([name], audience, shared)
        return Subject.read(job, name, shared, audience)

    def _admit(self, names: Sequence[str], audience: Audience, shared: Shared) -> None:
        """Nothing of a source reaches the model, or the card, unless the watch's place may read it."""
        job = self.job
        known = job.services.sources.names(shared)
        for name in names:
            if name not in known and ("sources", name) not in shared.problems:
                hint = did_you_mean(name, known) or f".{self._sources_to_choose()}"
                raise ToolError(f"There is no source named {name}{hint}")
        if why := watches.refusal(audience, shared, names):
            in_dm = audience.channel is not None and not watches.refusal(audience.in_dm(), shared, names)
            offer = "\nTell them that, and offer to post it in their DM instead (`dm`: true)." if in_dm else ""
            raise ToolError(f"Not proposed: {why}{offer}")
        job.progress.sources = sorted({*job.progress.sources, *readers.restricted(shared, names)})
        job.progress.private |= bool(audience.reader and any(is_table(name, job.shared) for name in names))

    def _sources_to_choose(self) -> str:
        audience, shared = self._audience(), self.job.shared
        names = [name for name in shared.sources if readers.may_read(audience, shared, name)]
        return f" These can be watched here: {', '.join(names)}." if names else ""

    def _tried(self, name: str, keys: Json, links: Json, subject: Subject) -> Card:
        job, audience = self.job, subject.audience
        entry = {
            "name": checked_words(job, job.plan.ask if job.plan else None, name),
            **keys,
            "channel": audience.place,
        }
        if audience.channel:  # it is nobody's, so it would go by the owner's zone
            entry["timezone"] = str(self.zone)
        if "prompt" in entry and not self.people.is_approver(self.person):
            entry["priority"] = "low"  # or it would hold back a part of everybody's cap
        try:
            spec = typed(parse_trigger(entry))
            spec.check(subject.shared)
        except ConfigError as error:
            raise ToolError(f"Not proposed: {error}") from None
        person = None if audience.channel else self.person
        proposed = Proposal(trigger=entry, links=links, person=person, origin=self._origin())
        proposed.baseline = trial.first_look(job, self.person, proposed, spec, subject.at)
        return Card(proposed, spec, subject, job.services.replay.speaks(entry, subject.shared, audience), self.zone)

    def _origin(self) -> str | None:
        thread = self.thread
        with self.job.services.db.read() as session:
            ts = session.get_one(Turn, self.job.run.input["turn"]).ts
        if ts is None or thread.channel == INBOX:
            return None
        is_reply = ts != thread.thread_ts and not thread.opener_id
        return permalink("https://slack.com", thread.channel, ts, thread.thread_ts if is_reply else None)

    def _propose(self, card: Card, call: str) -> None:
        job, thread, secrets = self.job, self.thread, self.job.shared.secrets
        shown, title = card.shown(), f"Watch “{card.spec.name}” for {self.people.name(self.person)}"
        if scrub(shown + title, secrets) != shown + title:
            raise ToolError("Not proposed: it holds a secret, which no card may show.")
        with job.claim.transaction() as (session, run):
            self._check_room(session, card.proposal)
            cards.propose(
                session,
                job.now,
                kind=proposal.KIND,
                title=title,
                shown=shown,
                proposal=card.proposal.model_dump(mode="json"),
                run=run,
                subject=call,
                person=self.person,
                **threads.place_of(thread),
            )

    def _check_room(self, session: Session, proposed: Proposal) -> None:
        has_room = proposal.has_room(session, self.person)
        if same := proposal.same_as(session, self.person, proposed):
            raise ToolError(f"Not proposed: they have the very same already, as {same}.")
        if not has_room:
            raise ToolError(f"Not proposed. {proposal.NO_ROOM}")


def _about_its_link(wished: Wish, subject: Subject) -> Wish:
    """A model cannot know what a link's source is called, so any name will do that is not one of its fields."""
    when = wished.when
    if when is None or when.source is None or (when.per_item and when.item_source is None):
        return wished
    if when.item_source and any(when.item_source in item for item in subject.samples):
        return wished
    return wished.model_copy(update={"when": when.renamed(when.source, subject.name)})
