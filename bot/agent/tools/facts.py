"""The tools that keep, search and forget facts."""

from collections.abc import Sequence

from bot.agent import memory, traces
from bot.agent.keeper import Keeper
from bot.agent.persona import FORGET, Persona
from bot.agent.prompt import within
from bot.agent.thought import Thought
from bot.agent.tool import MAX_LIST_BYTES, ToolError, text_in
from bot.people.names import Names
from bot.store.tables import Fact, Json


def remember(thought: Thought, persona: Persona, arguments: Json) -> str:
    text = text_in(arguments, "fact")
    if not text.strip():
        raise ToolError("The fact is empty.")
    here = thought.audience.channel
    with thought.job.claim.transaction() as (session, _):
        fact = memory.remember(
            session,
            thought.job.now,
            text,
            agent=persona.slug,
            private_to=thought.reader,
            channel=here.id if here and here.is_apart else None,
            sources=thought.progress.sources,
        )
    thought.progress.forgotten.clear()  # the same words may name a fact again
    return "Remembered." if fact else "That was known already."


def recall(thought: Thought, persona: Persona, arguments: Json) -> str:
    facts = _known(thought, persona, text_in(arguments, "query", ""))
    return _shown(thought, facts) or "Nothing is remembered about that."


def forget(thought: Thought, persona: Persona, arguments: Json) -> str | None:
    """None where the name is that of the user's own action."""
    if persona.lists(FORGET) and FORGET in thought.job.shared.actions:
        return None
    given = arguments.get("fact")
    named = str(given) if type(given) is int else text_in(arguments, "fact")
    if named in thought.progress.forgotten:  # after a crash, the same words must not take a second fact
        return thought.progress.forgotten[named]
    found = memory.named(_known(thought, persona), named)
    if not found:
        raise ToolError("No such fact is remembered. `recall` gives each fact's number.")
    if len(found) > 1:
        raise ToolError(f"Nothing was forgotten, as several facts match. Give one's number:\n{_shown(thought, found)}")
    [fact] = found
    _note_seen(thought, found)
    _check_may_forget(thought, persona, fact)
    job = thought.job
    with job.services.db.read() as session:
        remains = traces.remains(session, job.shared, thought.audience, fact, by=job.run)
    thought.progress.private |= bool(remains and thought.reader)
    with thought.step() as (session, _):
        job.forget(session, fact)
        thought.progress.forgotten[named] = f"Forgotten: {fact.text}\n{remains}".strip()
    return thought.progress.forgotten[named]


def _check_may_forget(thought: Thought, persona: Persona, fact: Fact) -> None:
    people, asker = thought.job.services.people, thought.audience.asker
    if asker is None:
        if fact.person or fact.agent != persona.slug:
            raise ToolError("Not forgotten: a fact about a person is forgotten only when somebody asks.")
    elif not Keeper(people, thought.job.shared, asker, fact.channel if thought.audience.may_move else None).reads(fact):
        who = f"{people.name(fact.person)} or an approver" if fact.person else "an approver"
        raise ToolError(f"Not forgotten: only {who} can have that forgotten.")


def _known(thought: Thought, persona: Persona, query: str = "") -> list[Fact]:
    with thought.job.services.db.read() as session:
        return memory.recall(session, thought.audience, thought.job.shared, agent=persona.slug, query=query)


def _shown(thought: Thought, facts: Sequence[Fact]) -> str:
    _note_seen(thought, facts)
    names = Names(thought.job.services.people, thought.audience)
    return "\n".join(within(map(names.in_text, memory.lines(facts, thought.audience)), MAX_LIST_BYTES))


def _note_seen(thought: Thought, facts: Sequence[Fact]) -> None:
    thought.has_read(source for fact in facts for source in fact.sources)
    thought.progress.private |= any(fact.private_to for fact in facts)
