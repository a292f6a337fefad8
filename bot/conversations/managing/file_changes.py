"""Proposing a change to a trigger of the file. `bot.operations.editing.by_card` carries it out."""

from bot.agent.tool import ToolError
from bot.config.document import FileError, read_text
from bot.config.editing import timing
from bot.config.load import load
from bot.config.secrets import scrub
from bot.conversations.managing import wanted
from bot.conversations.managing.asking import Asking
from bot.settings import Settings
from bot.store.tables import Json, Trigger
from bot.triggers import access
from bot.triggers.copies import entry_name, is_copy

KIND = "edit"


def propose(asking: Asking, trigger: Trigger, arguments: Json) -> str:
    services, name, file = asking.services, entry_name(trigger), str(trigger.file)
    if not services.people.is_approver(asking.person):
        raise ToolError(f"{name} is an entry of {file}, which only an approver can change.")
    if wanted.given(arguments, "ends") or wanted.given(arguments, "rename"):
        raise ToolError(f"Of an entry of {file}, only the schedule, the hours and `enabled` can be changed from here.")
    if (spec := access.spec_of(services, trigger)) is None:
        raise ToolError(f"The entry of {name} cannot be read here; ambient check says why.")
    change = wanted.timing_change(services, trigger, spec, arguments)
    if (enabled := arguments.get("enabled")) is not None and enabled != spec.enabled:
        if not isinstance(enabled, bool):
            raise ToolError("`enabled` must be true or false.")
        change["enabled"] = enabled
    if not (diff := timing.diff(trigger.spec, change)):
        raise ToolError(f"That would change nothing in the entry of {name}. A pause is ended with switch_trigger.")
    after = wanted.spec_after(services, trigger, change)
    try:
        timing.require_editable(services.settings, file)
        file = _try_out(services.settings, name, file, change)
    except (timing.CannotEdit, FileError) as error:
        raise ToolError(f"Not proposed: {error}.") from None
    lines = [diff, "", *wanted.effect(spec, after, services.people.zone(trigger.person))]
    lines += ["For: everybody who has a copy of it"] if is_copy(trigger) else []
    return asking.propose(
        kind=KIND,
        title=f"Change {name} in {file}",
        shown=scrub("\n".join(lines), asking.job.shared.secrets),
        proposal={"name": name, "file": trigger.file, "entry": trigger.spec, "change": change},
        person=None,
    )


def _try_out(settings: Settings, name: str, file: str, change: Json) -> str:
    """The name of the file that would be written. A worker that has no files leaves the trial to the ✅."""
    if not settings.triggers.with_name(file).exists():
        return file
    loaded = load(settings.triggers, settings)
    entry = timing.entry_named(loaded, name, file)
    path = timing.file_of(settings, entry)
    timing.rewritten(settings, loaded, entry, read_text(path) or "", change)
    return path.name
