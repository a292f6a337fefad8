"""The tool `ignore`, with which an answer proposes a rule."""

import re
from collections.abc import Sequence

from sqlmodel import select

from bot.agent.audience import admit
from bot.agent.check.answer import checked_words
from bot.agent.tool import Tool, ToolError, text_in, texts
from bot.config.triggers import TriggerSpec
from bot.conversations.feedback import card, proposal, subjects, trial
from bot.conversations.feedback.evidence import gather
from bot.conversations.feedback.proposal import Card
from bot.conversations.feedback.subjects import Subject
from bot.people.audience import Audience
from bot.runs.job import Job
from bot.sources import items
from bot.store.tables import Json, RunKind, Thread, Trigger, Turn
from bot.triggers import access, rules
from bot.triggers.copies import entry_name
from bot.triggers.posts import rules_can_change
from bot.triggers.spec import typed

NAME = "ignore"
MAX_INSTRUCTION_CHARS = 500
UNCHANGEABLE = "{} has no items and no model, so no rule could change what it says. It can be paused."
_DESCRIPTION = (
    "Stop a trigger from telling of certain items. Use it, never `remember`, when they want less of something. "
    "They confirm on a card."
)
_SCHEMA = texts(
    "trigger",
    when={"type": "string", "description": "Hides an item, as in item.author == 'bob' or 'wip' in lower(item.title)"},
    instruction={"type": "string", "description": "Instead, only if no field can say it: a sentence for its model"},
)


class IgnoreTool:
    def __init__(self, job: Job, thread: Thread, person: str, spoken_of: Sequence[Subject] | None = None) -> None:
        """What is `spoken_of` is by default what triggers have posted in the thread."""
        self._job, self._thread, self._person, self._spoken_of = job, thread, person, spoken_of

    def tool(self) -> Tool:
        return Tool(NAME, _DESCRIPTION, _SCHEMA, self._call, changes=True)

    def _call(self, arguments: Json) -> str:
        job = self._job
        when, instruction = (text_in(arguments, key, "").strip() for key in ("when", "instruction"))
        if bool(when) == bool(instruction):
            raise ToolError("Give either `when` or `instruction`.")
        subject = self._subject(text_in(arguments, "trigger"))
        trigger = subject.trigger
        if not access.may_pause(job.services, trigger, self._person):
            raise ToolError(refusal(trigger))
        spec = self._spec_of(subject)
        made = self._instruction(instruction, subject, spec) if instruction else self._rule(when, subject, spec)
        with job.claim.transaction() as (session, run):
            if made.proposal.is_in_force(session, trigger, spec):
                return f"{trigger.name} has that rule already."
            proposal.post(session, job.now, run, self._thread, self._person, made)
        where = "their DM" if job.audience.moved else "this thread"
        return f"Nothing is hidden yet: a card in {where} shows the rule, and waits for approval. {made.gist}"

    def _subject(self, name: str) -> Subject:
        """One that only the asker may know of moves the answer to their DM."""
        job = self._job
        with job.services.db.read() as session:
            here = subjects.of_thread(session, self._thread) if self._spoken_of is None else self._spoken_of
        if meant := access.named([each.trigger for each in here], name):
            return next(each for each in here if each.trigger is meant[0])

        def knows_of_it(audience: Audience) -> bool:
            return bool(access.named(access.shown(job.services, audience), name))

        admit(job, job.audience, knows_of_it)
        try:
            return Subject(access.find(job.services, job.audience, name))
        except access.NoSuchTrigger as error:
            raise ToolError(str(error)) from None

    def _spec_of(self, subject: Subject) -> TriggerSpec:
        """Raises ToolError unless it can be given a rule here."""
        trigger = subject.trigger
        spec = access.spec_of(self._job.services, trigger)
        if spec is None:
            raise ToolError(f"The entry of {trigger.name} cannot be read just now.")
        if typed(spec).run_kind != RunKind.TRIGGER:
            raise ToolError(f"{trigger.name} is a goal, which takes no rules.")
        if not rules_can_change(spec):
            raise ToolError(UNCHANGEABLE.format(trigger.name))
        if rules.is_alerting(spec) and not (subject.is_asked_at or self._was_named(trigger)):
            raise ToolError(
                f"No card: {trigger.name} raises alerts, which are silenced only if the person names it, or asks under "
                "its post. Ask them to, if they mean it."
            )
        return spec

    def _was_named(self, trigger: Trigger) -> bool:
        thread, ids = self._thread, self._job.services.people.ids_of(self._person)
        with self._job.services.db.read() as session:
            turns = session.exec(select(Turn).where(Turn.conversation == thread.lane, Turn.role == "user")).all()
        return any(_words(entry_name(trigger)) in _words(turn.text) for turn in turns if turn.person in ids)

    def _rule(self, when: str, subject: Subject, spec: TriggerSpec) -> Card:
        job, expression = self._job, trial.parsed(when, spec, self._job.shared)
        evidence = gather(job, subject, expression.item_source).about(expression)
        trial.check(expression, evidence, job.now)
        if not any(use.result.startswith(trial.ASKED_AGAIN) for use in job.progress.uses):
            trial.check_whole_page(expression, evidence, job.now)
            trial.check_near_miss(expression, evidence, job.now)
        return card.for_rule(expression, evidence, job.now, job.services.people.zone(self._person))

    def _instruction(self, text: str, subject: Subject, spec: TriggerSpec) -> Card:
        job = self._job
        if not spec.needs_model:
            raise ToolError(f"{subject.trigger.name} uses no model, so nothing would follow it. Give `when`.")
        if len(text) > MAX_INSTRUCTION_CHARS:
            raise ToolError(f"`instruction` is longer than the limit of {MAX_INSTRUCTION_CHARS} characters.")
        words = checked_words(job, job.plan.ask if job.plan else None, items.plain(text, job.shared.secrets))
        return card.for_instruction(" ".join(words.split()), subject.trigger, spec)


def refusal(trigger: Trigger) -> str:
    """For somebody who may not pause it."""
    return f"Only {access.who_may_pause(trigger)} can give {trigger.name} a rule."


def _words(text: str) -> str:
    """With a space on each side of every word, whatever stood between them."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])
