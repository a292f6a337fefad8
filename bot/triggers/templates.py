"""The texts of a trigger's entry, filled in: its prompt, its `message`, and what it proposes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from bot.agent.ask import Finding
from bot.config.shared import Shared
from bot.config.sources import BUILT_IN_SOURCES
from bot.config.templates import MissingAccount, TemplateError, fill_vars, names_in, render, render_value
from bot.config.triggers import TriggerSpec
from bot.delivery.text import literal
from bot.people import template_values
from bot.runs.job import Job
from bot.runs.stop import Failure, Stopped
from bot.store.tables import Json, Outcome, Trigger
from bot.triggers.health import LacksAccount
from bot.triggers.plain import MAX_LINES
from bot.triggers.spec import TriggerType
from bot.units import did_you_mean

GIVEN = "founder", "person", "people", "vars", "sources", "items", "item", "previous", "now", "last_run"


class Templates:
    def __init__(self, job: Job, trigger: Trigger, spec: TriggerType) -> None:
        self._job, self._trigger, self._spec = job, trigger, spec

    @cached_property
    def vars(self) -> dict[str, str]:
        return {"founder": self._job.services.people.name(), **self._job.shared.vars, **self._spec.vars}

    def fill(self, text: str | None) -> str:
        """A watch's texts stay as its card showed them."""
        return text or "" if self._trigger.maker else self._with_vars(text or "")

    def fill_default(self, prompt: str) -> str:
        """Our own prompts address {founder}, who in a teammate's DM is that teammate."""
        is_owners = self._job.audience.person in self._job.services.people.owner_ids
        return self._with_vars(prompt) if is_owners else fill_vars(prompt, {"founder": self._name})

    def _with_vars(self, text: str) -> str:
        return fill_vars(text, {"person": self._name, **self.vars})

    @cached_property
    def _name(self) -> str:
        return self._job.services.people.name(self._job.audience.person)

    def is_per_item(self, template: Any) -> bool:
        return bool(names_in(template) & {"item", self._spec.item_alias})

    def message(self, findings: Sequence[Finding], sources: Sequence[str] = ()) -> str:
        """A template that uses `item` gives a line for each finding; any other is filled in once."""
        # A variable goes in as a value, so that nothing in it is taken for a template.
        values = {"person": "{{ person }}"} | {name: f"{{{{ vars[{name!r}] }}}}" for name in self.vars}
        template = fill_vars(self._spec.message or "", values)
        context = self._context(findings, sources)
        try:
            if not self.is_per_item(template):
                return render(template, context, literal).strip()
            lines = [render(template, self._with(context, each), literal).strip() for each in findings[:MAX_LINES]]
        except TemplateError as error:
            raise _failure("message", error) from error
        if len(findings) > MAX_LINES:
            lines.append(f"And {len(findings) - MAX_LINES:,} more.")
        return ("\n\n" if any("\n" in line for line in lines) else "\n").join(filter(None, lines))

    def params(self, finding: Finding | None) -> Json:
        context = self._context([finding] if finding else [], ())
        written = self._spec.propose.with_ if self._spec.propose else {}
        try:
            params: Json = render_value(written, self._with(context, finding) if finding else context)
        except TemplateError as error:
            raise _failure("propose", error) from error
        return params

    def _context(self, findings: Sequence[Finding], sources: Sequence[str]) -> Json:
        by_source: dict[str, list[Json]] = {source: [] for source in sources}
        for finding in findings:
            by_source.setdefault(finding.source, []).append(_item(finding))
        people, shared = self._job.services.people, self._job.shared
        return {
            "person": template_values.for_message(people, shared, self._job.audience.person),
            "people": template_values.everybody(people, shared),
            **self.vars,
            **by_source,
            "vars": self.vars,
            "sources": by_source,
            "items": [item for items in by_source.values() for item in items],
            "now": self._job.now,
            "last_run": self._trigger.last_read_at or self._trigger.created_at,
        }

    def _with(self, context: Json, finding: Finding) -> Json:
        item = _item(finding)
        alias = {finding.source: item} if self._spec.item_alias else {}
        return {**context, **alias, "item": item, "previous": finding.previous or {}}


def unknown_names(spec: TriggerSpec, shared: Shared) -> Iterator[str]:
    """A warning for each name that its templates read and that no run will give them."""
    known = {*GIVEN, *shared.vars, *spec.vars, *spec.source_names, *BUILT_IN_SOURCES}
    for name in sorted(names_in([spec.message, spec.propose.with_ if spec.propose else None]) - known):
        yield f"its template reads '{name}', which has no value{did_you_mean(name, known)}"


def _failure(key: str, error: TemplateError) -> Stopped:
    reason = f"{key}: {error}"
    return Stopped(LacksAccount(Outcome.FAILED, reason)) if isinstance(error, MissingAccount) else Failure(reason)


def _item(finding: Finding) -> Json:
    return {"change": finding.change, "previous": finding.previous or {}, **finding.item}
