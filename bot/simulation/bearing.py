"""Which of a source's past changes could make a trigger speak. A replay only counts the polls between those.

A queue whose depth differs at every look gives a threshold two such changes for each spike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.config.expressions import Expression, ExpressionError
from bot.simulation.ageing import reads_age
from bot.sources.history_changes import Snapshot, touched_by
from bot.sources.history_past import Past
from bot.store.tables import Json
from bot.triggers.heartbeat import HeartbeatSpec
from bot.triggers.news import field_of
from bot.triggers.spec import TriggerType
from bot.triggers.status_change import StatusChangeSpec
from bot.triggers.threshold import ThresholdSpec


@dataclass(frozen=True)
class Bearing:
    """What of one source's items bears on one trigger."""

    source: str
    spec: TriggerType
    rules: Sequence[Expression]
    track: Sequence[str] | None  # that of the source's entry

    def times(self, past: Past, *, exact_words: bool) -> list[datetime]:
        """In order. For `exact_words` the change before each is among them, as a post tells what an item was."""
        judged = [each for each in (self.spec.condition, *self.rules) if each and each.per_item]
        if past.start.about.get("confined") or any(each.counted or reads_age(each) for each in judged):
            return [step.at for step in past.steps]
        known = {key: self._gist(item, past.start, past.since) for key, item in past.start.items.items()}
        times, before = list[datetime](), list[datetime]()
        for step, state in past.states():
            gists = {key: self._gist(state.items[key], state, step.at) for key in touched_by(step.change)}
            listed_otherwise = step.change.keys() - {"set", "unset"}
            if listed_otherwise or any(known.get(key) != gist for key, gist in gists.items()):
                times += [*before, step.at]
                before = []
            else:
                before = [step.at] if exact_words else []
            known |= gists
        return times

    def _gist(self, item: Json, state: Snapshot, now: datetime) -> object:
        """Equal for two versions of an item that the trigger would not tell apart."""
        spec, condition = self.spec, self.spec.condition
        holds = self._verdict(condition, item, now) if condition else True
        verdicts = [holds, *(self._verdict(rule, item, now) for rule in self.rules)]
        if isinstance(spec, ThresholdSpec):
            return verdicts
        if isinstance(spec, StatusChangeSpec) and spec.field:
            return verdicts, field_of(item, spec.field), item.get("revision")
        if not (isinstance(spec, HeartbeatSpec) and spec.pre_filter):
            return item
        if holds is False:
            return verdicts
        track = spec.pre_filter.track or self.track or state.about.get("track")
        return verdicts, [field_of(item, name) for name in (*track, "revision")] if track else item

    def _verdict(self, expression: Expression, item: Json, now: datetime) -> bool | None:
        """None where it cannot be judged, or is not about this item."""
        if not expression.per_item or expression.item_source not in (None, self.source):
            return None
        try:
            return expression.evaluate(item, self.source, now, lambda _: 0)
        except ExpressionError:
            return None
