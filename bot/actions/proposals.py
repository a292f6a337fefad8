"""Turning an action and its params into a proposal, and an approved proposal into a result.

A proposal holds its own copy of the action, with ${NAME} unexpanded. The card and the work are built from that copy by
the same code. Variables are filled in before params and nothing is rendered twice, so a param stays text.
"""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.actions.params import check_params, one_line
from bot.actions.result import ActionError, OutcomeUnknown, Result
from bot.actions.showing import MAX_SHOWN_CHARS, laid_out, visible
from bot.background import within
from bot.config.actions import Action, ActionContext, action_as_written, action_kinds, parse_action
from bot.config.fields import ConfigError, camel, choose
from bot.config.secrets import scrub, scrub_data, secrets_in, settings_secrets
from bot.config.shared import Shared
from bot.config.templates import TemplateError, texts_in
from bot.deadline import DeadlinePassed
from bot.process import clean_environment
from bot.registry import is_plug_in
from bot.settings import Settings
from bot.store.tables import Json
from bot.units import did_you_mean

if TYPE_CHECKING:
    import httpx2

__all__ = ["MAX_SHOWN_CHARS", "ActionError", "ActionRunner", "Prepared", "Result", "prepare", "revise", "visible"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    title: str
    shown: str
    proposal: Json
    editable: bool


def prepare(
    shared: Shared, name: str, params: Mapping[str, Any], now: datetime, last_run: datetime | None = None
) -> Prepared:
    """What the card of action `name` shows and stores. Raises ActionError."""
    spec = shared.actions.get(name)
    if spec is None:
        if problem := shared.problems.get(("actions", name)):
            raise ActionError(f"the action '{name}' cannot be used: {problem}")
        raise ActionError(f"there is no action '{name}'{did_you_mean(name, shared.actions) or ''}")
    raw = _pinned(shared.raw["actions"][name], spec)
    with _explained(name, shared.secrets):
        proposal: Json = {
            "action": name,
            "spec": raw,
            "params": check_params(spec.params, params),
            "now": now.isoformat(),
            "last_run": last_run.isoformat() if last_run else None,
            "directory": str(shared.directory.absolute()),
            # Those that the copy spells out anyway. An edit must hide them too, with no configuration at hand.
            "hidden": sorted(secret for secret in shared.secrets if any(secret in text for text in texts_in(raw))),
        }
        for param, value in proposal["params"].items():
            if isinstance(value, str) and scrub(value, shared.secrets) != value:
                raise ActionError(f"the param '{param}' holds a secret, which no card may show")
        spec.filled_in(_values(proposal))  # what would be refused once the variables are filled in gets no card
        shown = _show(proposal, shared.secrets)
    title = one_line(raw.get("description") or "")
    title = scrub(f"{name}: {title}" if title else name, shared.secrets)
    return Prepared(title, shown, proposal, editable="text" in spec.params.values())


def revise(title: str, proposal: Json, changes: Mapping[str, str]) -> tuple[str, Json]:
    """What the card shows and stores once some params are changed. Raises ActionError.

    A proposal that is not one of ours, such as an MCP tool's, is shown as its params.
    """
    revised = {**proposal, "params": {**proposal["params"], **changes}}
    with _explained(proposal.get("action", title), frozenset(proposal.get("hidden", ()))):
        if "spec" not in proposal:
            return _fit(laid_out(revised["params"])), revised
        revised["params"] = check_params(_stored(proposal).params, revised["params"])
        return _show(revised), revised


class ActionRunner:
    """Does what was approved. It is for the caller to see that this happens only once: see `cards.begin`."""

    def __init__(self, settings: Settings) -> None:
        self._environ = settings.environ

    def perform(self, proposal: Json) -> Result:
        """Never raises, and never tries twice."""
        raw = proposal.get("spec")
        secrets = {*secrets_in(raw, self._environ), *settings_secrets(self._environ), *proposal.get("hidden", ())}
        try:
            result = self._attempt(proposal)
        except (Exception, SystemExit) as error:
            result = Result(False, f"It broke off: {type(error).__name__}: {error}", unknown=True)
            log.error("Action %s: %s", proposal.get("action"), scrub(result.text, secrets))
        return result.presentable(secrets)

    def _attempt(self, proposal: Json) -> Result:
        try:
            _require_kind(proposal)
            values = _values(proposal)
            action = parse_action(proposal["spec"], self._environ).filled_in(values)
        except (Exception, SystemExit) as error:
            return Result(False, f"It was not started: {_cause(error)}")
        seconds = action.timeout.total_seconds()
        context = ActionContext(
            now=values["now"],
            last_run=values["last_run"],
            params=dict(proposal["params"]),
            directory=Path(proposal["directory"]),
            environ=clean_environment(self._environ),
            open_http=partial(_open_http, seconds),
        )
        work = partial(action.perform, context)
        try:
            text = work() if action.keeps_time else within(seconds, "action", work)
        except ActionError as error:
            return Result(False, str(error))
        except OutcomeUnknown as error:
            return Result(False, str(error), unknown=True)
        except DeadlinePassed:
            return Result(False, f"It had not finished after {seconds:g} s.", unknown=True)
        return Result(True, "" if text is None else str(text))


def _open_http(timeout: float) -> "httpx2.Client":
    from bot.actions.client import LimitedClient

    return LimitedClient(timeout)


def _pinned(raw: Json, spec: Action) -> Json:
    """The entry as written, but with the keys that are not text settled, so that it parses with no environment."""
    entry = {camel(key): value for key, value in raw.items()} | spec.settled_keys()
    return dict(json.loads(json.dumps(entry, default=str)))


def _require_kind(proposal: Json) -> None:
    kind = proposal["spec"]["type"]
    if not choose(kind, action_kinds()):
        raise ActionError(f"the plug-in for actions of the type '{kind}' is not installed here")


def _stored(proposal: Json) -> Action:
    _require_kind(proposal)
    return action_as_written(proposal["spec"])


def _values(proposal: Json) -> Json:
    """What its templates can read."""
    times = {name: proposal[name] and datetime.fromisoformat(proposal[name]) for name in ("now", "last_run")}
    return {**proposal["params"], **times}


def _show(proposal: Json, secrets: Iterable[str] = ()) -> str:
    of_several_lines = [secret for secret in proposal["hidden"] if "\n" in secret]  # not to be found once laid out
    action = _stored({**proposal, "spec": scrub_data(proposal["spec"], of_several_lines)})
    shown = action.filled_in(_values(proposal)).describe()
    if not isinstance(shown, str) or not shown.strip():
        raise ActionError("its describe() gave no text for the card")
    if is_plug_in(type(action)):  # it can read from its context the params that `describe` never saw
        used = action.names_used()
        unused = {name: value for name, value in proposal["params"].items() if name not in used}
        for name, value in unused.items():
            text = laid_out(value) if "\n" in str(value) else value
            shown += f"\n{name}: {text}"
    as_quoted = [secret.replace("'", "'\"'\"'") for secret in proposal["hidden"]]  # how a command line spells them
    return _fit(scrub(shown, [*proposal["hidden"], *as_quoted, *secrets]))


def _fit(shown: str) -> str:
    shown = visible(shown)
    if len(shown) > MAX_SHOWN_CHARS:
        raise ActionError(f"it is longer than the {MAX_SHOWN_CHARS:,} characters that a card can show")
    return shown


@contextmanager
def _explained(name: str, secrets: frozenset[str]) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise ActionError(scrub(f"{name}: {_cause(error)}", secrets)) from None


def _cause(error: BaseException) -> str:
    """A plug-in's code can raise anything."""
    ours = isinstance(error, ActionError | ConfigError | TemplateError)
    return str(error) if ours else f"{type(error).__name__}: {error}"
