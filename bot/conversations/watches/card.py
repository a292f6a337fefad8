"""What a watch's card shows: all that a ✅ stores, and what the trial found."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from bot.actions.showing import visible
from bot.config import expression_parts as parts
from bot.config.expression_parts import ABSENT
from bot.config.expressions import Expression
from bot.conversations.scheduling import local_time
from bot.conversations.watches.proposal import Proposal
from bot.conversations.watches.subject import Subject
from bot.conversations.watches.words import what_is_watched
from bot.delivery.outbox import INBOX
from bot.money import dollars, micros
from bot.runs.replay import Spoke
from bot.schedule import describe_duration
from bot.sources import items
from bot.sources.page_text import CURRENCY
from bot.store.tables import Json
from bot.triggers.heartbeat import HeartbeatSpec
from bot.triggers.plain import show
from bot.triggers.spec import TriggerType
from bot.triggers.status_change import StatusChangeSpec
from bot.triggers.threshold import ThresholdSpec
from bot.units import counted

MAX_NAMED = 3  # items, or lines of a page
MAX_VALUES = 3  # of each item
WHOLE_WEEK = timedelta(days=6, hours=12)
TOO_SHORT = timedelta(hours=1)  # a history that may be no more than the trial's own look

_LINK_KEYS = {"select": "Only", "ignoreLines": "Ignores lines", "items": "Its list", "id": "Its ids"}
_LINK_KINDS = {"page": "a page", "rss": "a feed", "http": "JSON"}


@dataclass(frozen=True)
class Card:
    proposal: Proposal
    spec: TriggerType
    subject: Subject
    spoke: Spoke | None
    zone: ZoneInfo  # the asker's

    def shown(self) -> str:
        """Plain text, with one line for each thing, so that nothing in it can pass for another."""
        spec, condition, look = self.spec, self.spec.condition, self.subject.look
        lines = {
            **self._source(),
            "Speaks": what_is_watched(spec, is_page=look.kind == "page"),
            "Exactly": condition.text if condition else "",
            "Then asks a model": spec.prompt or "",
            "Now": self.now(),
            "Mind": self.caution(),
            "Whose": look.whose or "",
            "Not read": "; ".join(look.problems[:MAX_NAMED]),
            "Last week": self._last_week(),
            "Looks": f"every {spec.written_schedule}",
            "Cost": self._cost(),
            "Posts": self.place(),
            "Ends": self._end(),
        }
        return visible("\n".join(f"{label}: {' '.join(text.splitlines())}" for label, text in lines.items() if text))

    def now(self) -> str:
        """What it sees, and what will come of that."""
        look, condition = self.subject.look, self.spec.condition
        if condition and not condition.per_item:
            holds = condition.evaluate(None, self.subject.name, self.subject.at, self.subject.count)
            return f"{look.amount}. {f'It holds already, {self._then()}' if holds else 'It does not hold.'}"
        if not look.items:
            untried = "" if self.subject.samples or not self._judges else ", so its fields could not be checked"
            return f"it is empty{untried}."
        if isinstance(self.spec, StatusChangeSpec) and not self.spec.field:
            return self._incidents()
        seen = self._page() if look.kind == "page" else look.amount
        if condition is None:
            return f"{seen}." if look.kind == "page" else f"{seen}: {self._named(look.items)}. Those are not posted."
        if matching := self.subject.matching(condition):
            return f"{seen}. It holds already for {self._named(matching)}, {self._then()}"
        named = "" if look.kind == "page" else f": {self._named(look.items)}"
        return f"{seen}{named}. It holds for none.{self._unseen_field(condition)}"

    def caution(self) -> str:
        """Of words that an item has only in another letter case."""
        condition = self.spec.condition
        for clause in parts.clauses(condition.tree) if condition else ():
            match clause:
                case ast.Compare(ast.Constant(value=str() as words), [ast.In() | ast.NotIn()], [field]):
                    for item in self.subject.samples if isinstance(field, parts.FIELD) else ():
                        text = parts.value_at(item, parts.path_in_item(field, self.subject.name))
                        is_missed = isinstance(text, str) and words not in text
                        if is_missed and (found := re.search(re.escape(words), str(text), re.I)):
                            return f"letter case counts, so “{show(words)}” does not find “{show(found[0])}”."
        return ""

    def place(self) -> str:
        if channel := self.subject.audience.channel:
            return f"in {channel.label}, whose members can see and stop it"
        return "to the inbox" if self.spec.channel == INBOX else "as a DM"

    def _source(self) -> dict[str, str]:
        name = self.subject.name
        if (link := self.proposal.links.get(name)) is None:
            return {"Watches": f"the source {name}"}
        options = {label: link[key] for key, label in _LINK_KEYS.items() if link.get(key)}
        written = {label: value if isinstance(value, str) else " | ".join(value) for label, value in options.items()}
        return {"Watches": f"{link['url']}, as {_LINK_KINDS[link['type']]}", **written}

    def _then(self) -> str:
        """What comes of a condition that holds already."""
        spec = self.spec
        if isinstance(spec, ThresholdSpec):
            when = f"if that lasts for {describe_duration(spec.for_)}" if spec.for_ else "at once"
            return f"so it will speak {when}{', and end' if spec.once else ''}."
        if isinstance(spec, HeartbeatSpec) and spec.pre_filter and spec.pre_filter.news == ["new"]:
            return "which will not be posted."
        return "which it will follow."

    def _incidents(self) -> str:
        condition, look = self.spec.condition, self.subject.look
        ongoing = [each for each in (self.subject.matching(condition) if condition else look.items) if each["open"]]
        if not ongoing:
            return f"no {'such ' if condition else ''}incident is open."
        return f"{counted(len(ongoing), 'incident')} open already, which it will post at once: {self._named(ongoing)}."

    def _page(self) -> str:
        lines = [line for item in self.subject.look.items for line in str(item.get("text", "")).splitlines()]
        prices = [line for line in lines if re.search(CURRENCY, line)]
        if len(lines) > MAX_NAMED and prices:  # as the first lines are mostly a menu
            return f"{counted(len(lines), 'line')}, among them “{' / '.join(map(show, prices[:MAX_NAMED]))}”"
        more = " …" if len(lines) > MAX_NAMED else ""
        return f"{counted(len(lines), 'line')}: “{' / '.join(map(show, lines[:MAX_NAMED]))}{more}”"

    def _named(self, found: Sequence[Json]) -> str:
        more = f"; and {len(found) - MAX_NAMED:,} more" if len(found) > MAX_NAMED else ""
        return "; ".join(map(self._with_values, found[:MAX_NAMED])) + more

    def _with_values(self, item: Json) -> str:
        title = items.title(item)
        values = ((path, parts.value_at(item, path)) for path in self._judges)
        told = [f"{parts.dotted(path)} {show(value)}" for path, value in values if value not in (ABSENT, title)]
        return f"{show(title)} ({', '.join(told[:MAX_VALUES])})" if told else show(title)

    @property
    def _judges(self) -> list[parts.Path]:
        """The fields by which it does."""
        spec = self.spec
        read = parts.fields(spec.condition.tree, self.subject.name) if spec.condition else ()
        field = [tuple(spec.field.split("."))] if isinstance(spec, StatusChangeSpec) and spec.field else []
        return list(dict.fromkeys([*read, *field]))

    def _unseen_field(self, condition: Expression) -> str:
        absent = parts.in_no_item(list(parts.fields(condition.tree, self.subject.name)), self.subject.samples)
        return (
            f" No item has the field {parts.dotted(absent[0])} yet, so its name could not be checked." if absent else ""
        )

    def _last_week(self) -> str:
        spoke = self.spoke
        if spoke is None or (span := self.subject.at - spoke.since) < TOO_SHORT:
            return "there is no history of this source yet, so I cannot say how often it would have spoken."
        times = f"{'at most ' if spoke.model_calls else ''}{counted(spoke.posts, 'time')}"
        words = f"it would have spoken {times}" if spoke.posts else "it would not have spoken"
        if spoke.model_calls:
            words += f", with {counted(spoke.model_calls, 'model call')} for about {dollars(spoke.cost)}"
        return (
            f"{words}."
            if span >= WHOLE_WEEK
            else f"{words} since {local_time(spoke.since, self.zone)}, when its history begins."
        )

    def _cost(self) -> str:
        if not self.spec.needs_model:
            return "free ($0.00). It needs no model."
        most = dollars(micros(self.spec.budget_usd))
        return f"looking is free. A model is asked only when there is news, for at most {most}, within the daily cap."

    def _end(self) -> str:
        end = self.spec.end(self.zone)
        ends = [
            *(["after its first post"] if self.spec.once else []),
            *([f"on {local_time(end, self.zone)}"] if end else []),
        ]
        return ", or ".join(ends) or "when it is deleted"
