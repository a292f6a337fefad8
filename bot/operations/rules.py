"""Listing rules and standing instructions, with what each has hidden, and removing one."""

from collections.abc import Iterable, Sequence
from typing import Literal

from sqlmodel import Session, col, select

from bot.operations.access import MAX_ID, NotAllowed, NotFound, locked
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.views import Time, View
from bot.people.audience import Audience
from bot.people.directory import LOCAL
from bot.runs.record import Record
from bot.sources import readers
from bot.store.tables import Rule, Run, Trigger
from bot.triggers import access, hidden_items, rules, watches
from bot.units import counted

RESTS = "It does not apply while its trigger is urgent or a threshold, as it was not asked for at an alert."


class HiddenView(View):
    source: str
    id: str
    title: str
    url: str | None
    hidden_at: Time


class RuleView(View):
    id: int
    trigger: str
    kind: Literal["rule", "instruction"]
    when: str | None  # None for an instruction
    instruction: str | None
    hidden: int  # how many items, in all
    items: list[HiddenView]  # the latest of them, as far as the reader may see them
    made_by: str | None  # None for an `ignore` of the trigger's entry
    made_at: Time
    written_in: str | None  # the file and line of that entry, where it is edited
    removable: bool  # by the reader, here
    problem: str | None  # why it hides less than it might

    @property
    def words(self) -> str:
        return self.when or self.instruction or ""

    @property
    def origin(self) -> str:
        return f"in {self.written_in}" if self.written_in else f"by {self.made_by or 'its watch'}"


def listed(ambient: Ambient, person: str = LOCAL, *, items: int = 3) -> list[RuleView]:
    """Those that this person may see, oldest first, each with so many of its `items`."""
    return _Lister(ambient, person).views(_live(ambient), items)


def show(ambient: Ambient, rule_id: int, person: str = LOCAL, *, items: int) -> RuleView:
    """Raises NotFound, also for one that is not theirs to know of."""
    for view in _Lister(ambient, person).views(_one(ambient, rule_id), items):
        return view
    raise _not_found(rule_id)


def remove(ambient: Ambient, actor: Actor, rule_id: int) -> str:
    """For those who may pause its trigger. What it hid stays untold, and later changes are news."""
    [(rule, trigger)] = _one(ambient, rule_id)
    if not access.may_pause(ambient.services, trigger, actor.id):
        show(ambient, rule_id, actor.id, items=0)
        raise NotAllowed(f"Only {access.who_may_pause(trigger)} can remove a rule of {trigger.name}.")
    if where := _written_in(rule, trigger):
        raise Refused(f"Rule {rule_id} is the `ignore` of {trigger.name}. To remove it, edit {where}.")
    with ambient.db.write() as session:
        [trigger] = locked(session, [trigger])
        if (stored := session.get(Rule, rule_id)) is None:
            raise _not_found(rule_id)
        if stored.maker is None:
            rest = [each for each in rules.written_in(trigger) if each != stored.expression]
            others = {key: value for key, value in trigger.spec.items() if key != "ignore"}
            trigger.spec = others | ({"ignore": rest} if rest else {})
        rules.remove(session, stored)
    if rule.instruction:
        return f"Removed standing instruction {rule_id} of {trigger.name}."
    return f"Removed rule {rule_id} of {trigger.name}. What it hid is news again when it next changes."


def _live(ambient: Ambient, rule_id: int | None = None) -> Sequence[tuple[Rule, Trigger]]:
    query = select(Rule, Trigger).where(Rule.trigger_id == Trigger.id, col(Trigger.removed_at).is_(None))
    with ambient.db.read() as session:
        return session.exec((query.where(Rule.id == rule_id) if rule_id else query).order_by(col(Rule.id))).all()


def _one(ambient: Ambient, rule_id: int) -> Sequence[tuple[Rule, Trigger]]:
    if 0 < rule_id <= MAX_ID and (found := _live(ambient, rule_id)):
        return found
    raise _not_found(rule_id)


def _not_found(rule_id: int) -> NotFound:
    return NotFound(f"There is no rule {rule_id} that you can see. It may have been removed.")


def _written_in(rule: Rule, trigger: Trigger) -> str | None:
    if rule.maker or not trigger.file:
        return None
    return f"{trigger.file}, line {trigger.line}" if trigger.line else trigger.file


class _Lister:
    """A rule can quote an item, so it is for those who can read both where its trigger posts and what it looks at.

    Whoever wrote a rule sees it all the same, though not the items. It may ask Slack.
    """

    def __init__(self, ambient: Ambient, person: str) -> None:
        self._ambient, self._services, self._person = ambient, ambient.services, person
        self._ids, self._is_owner = ambient.people.ids_of(person), ambient.people.is_owner(person)
        alone = ambient.people.canonical(person)
        self._audience = Audience(ambient.people, alone, reader=alone, asker=alone)
        with ambient.db.read() as session:
            self._shared = self._services.catalog.shared(session)

    def views(self, found: Sequence[tuple[Rule, Trigger]], items: int) -> list[RuleView]:
        triggers = list({trigger.id: trigger for _, trigger in found}.values())
        if self._person != LOCAL:
            triggers = access.shown_among(self._audience, self._services, triggers)
        is_open = {trigger.id: self._reads_place(trigger) and self._reads_sources(trigger) for trigger in triggers}
        return [
            self._view(rule, trigger, items if is_open[trigger.id] else 0)
            for rule, trigger in found
            if trigger.id in is_open and (is_open[trigger.id] or self._wrote(rule, trigger))
        ]

    def _wrote(self, rule: Rule, trigger: Trigger) -> bool:
        return self._is_owner if _written_in(rule, trigger) else (rule.maker or trigger.maker) in self._ids

    def _alone(self, trigger: Trigger) -> str | None:
        """The one person who gets its posts."""
        return trigger.person or self._ambient.people.reader(access.place_of(self._services, trigger))

    def _reads_place(self, trigger: Trigger) -> bool:
        if alone := self._alone(trigger):
            return alone in self._ids
        return self._person == LOCAL or self._audience.sees(access.place_of(self._services, trigger))

    def _reads_sources(self, trigger: Trigger, names: Iterable[str] | None = None) -> bool:
        """By default its own. They may read them in their DM, or by asking where it posts."""
        if self._is_owner or self._alone(trigger):
            return True
        spec = access.spec_of(self._services, trigger)
        if spec is None or not self._ambient.people.is_user(self._person):
            return False
        shared = watches.shared_for(self._shared, trigger)
        there = Audience(self._ambient.people, access.place_of(self._services, trigger), asker=self._person)
        return all(
            any(readers.may_know(audience, shared, [name]) for audience in (self._audience, there))
            for name in readers.restricted(shared, spec.source_names if names is None else names)
        )

    def _view(self, rule: Rule, trigger: Trigger, items: int) -> RuleView:
        spec, written_in = access.spec_of(self._services, trigger), _written_in(rule, trigger)
        with self._ambient.db.read() as session:
            latest = hidden_items.latest(session, rule.id, items) if items else []
            problem = RESTS if spec and not rules.applies(rule, spec) else _unjudged(session, rule, trigger)
        readable = {name for name in {each.source for each in latest} if self._reads_sources(trigger, [name])}
        return RuleView(
            id=rule.id,
            trigger=trigger.name,
            kind="rule" if rule.expression else "instruction",
            when=rule.expression,
            instruction=rule.instruction,
            hidden=rule.hidden,
            items=[HiddenView(**each.model_dump() | {"id": each.key}) for each in latest if each.source in readable],
            made_by=self._ambient.people.name(rule.maker) if rule.maker else None,
            made_at=rule.created_at,
            written_in=written_in,
            removable=not written_in and access.may_pause(self._services, trigger, self._person),
            problem=problem,
        )


def _unjudged(session: Session, rule: Rule, trigger: Trigger) -> str | None:
    query = select(Run).where(Run.trigger == trigger.name, Run.trigger_id == trigger.id)
    last = session.exec(query.order_by(col(Run.id).desc()).limit(1)).first()
    looks = Record.of(last).saw if last else []
    notes = [
        f"{counted(hid.unjudged, 'item')} of {saw.source} ({hid.cause})"
        for saw in looks
        for hid in saw.hid
        if hid.rule == rule.id and hid.unjudged
    ]
    return (
        f"At the last look it could not be judged for {' and '.join(notes)}. Those are not hidden." if notes else None
    )
