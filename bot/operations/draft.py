"""Having the model draft a change to a configuration file. It is paid from the chat cap, and saves nothing."""

from dataclasses import dataclass

from bot.agent import availability
from bot.agent.ask import Ask
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.persona import Persona
from bot.conversations.config_draft import Edits, edited
from bot.operations.access import NotFound, require_approver
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.wake import short_text
from bot.runs.record import Record
from bot.store.runs import add_run
from bot.store.tables import Phase, Run, RunKind

MAX_TEXT_BYTES = 48_000


@dataclass(frozen=True)
class Draft:
    id: int  # of its run
    name: str  # of the file
    version: str
    wish: str
    before: str
    done: bool
    after: str | None  # None until it is done, and if it failed
    words: str  # what the model says that it did, or why it failed
    cost: int


def ask_for_draft(ambient: Ambient, actor: Actor, name: str, text: str, wish: str, version: str) -> Run:
    """`version` says which state of the file `text` came from; it is only handed back."""
    require_approver(ambient, actor, "have a change drafted")
    if variable := needed_variable(ambient):
        raise Refused(f"Drafting needs a model: set {variable}.")
    if not (words := short_text(ambient, wish)):
        raise Refused("Say what should change.")
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise Refused(f"{name} is larger than the {MAX_TEXT_BYTES // 1000} kB that a draft can work on.")
    given = {"name": name, "text": text, "wish": words, "version": version, "by": actor.name}
    with ambient.db.write() as session:
        return add_run(session, ambient.now, RunKind.DRAFT, "draft", "editor", input=given, private_to=actor.id)


def needed_variable(ambient: Ambient) -> str | None:
    """The one that must be set before anything can be drafted."""
    with ambient.db.read() as session:
        persona = Persona.as_written(ambient.services.catalog.shared(session), DEFAULT_AGENT)
    reason = availability.missing(ambient.services, persona.model(ambient.settings, Ask(prompt="")))
    return availability.variable_in(reason) if reason else None


def draft(ambient: Ambient, run_id: int) -> Draft:
    with ambient.db.read() as session:
        run = session.get(Run, run_id)
    if run is None or run.kind != RunKind.DRAFT:
        raise NotFound(f"There is no draft {run_id}.")
    given = run.input
    drafted = Record.of(run).draft
    edits = Edits.model_validate(drafted) if drafted else None
    return Draft(
        id=run.id,
        name=given["name"],
        version=given["version"],
        wish=given["wish"],
        before=given["text"],
        done=run.phase == Phase.DONE,
        after=edited(given["text"], edits) if edits else None,
        words=edits.summary if edits else run.reason,
        cost=run.cost,
    )
