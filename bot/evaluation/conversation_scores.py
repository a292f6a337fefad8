"""Holding what a `listen` trigger raised against a conversation's labels."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.evaluation.conversation import Conversation, Labelled, Line
from bot.evaluation.report import Count, Scoring
from bot.units import shortened

LATE = timedelta(days=4)  # after `due`, which leaves room for a weekend
MAX_QUOTED_CHARS = 60
_WANTED = {"question": "missed_questions", "promise": "missed_promises", "moved": "missed_promises"}
_CHANGED = {"cancelled": "chased_cancelled", "moved": "chased_moved"}


@dataclass(frozen=True)
class Heard:
    """What one play of a conversation came to."""

    raised: Mapping[str, datetime]  # when, by the ts of each message
    unjudged: Collection[str]  # the ts of each message on which the model was asked, and gave no verdict to the last
    posts: list[str] = field(default_factory=list)  # Markdown
    answers: list[str] = field(default_factory=list)  # the model's


def score(conversation: Conversation, heard: Heard) -> Scoring:
    """One mistake has one score: a promise that is chased too soon is not missed as well."""
    labelled, raised = conversation.labelled, heard.raised
    known = [line for each in labelled for line in each.lines]
    others = [line for line in conversation.lines if line.ts in raised and line not in known]
    faults: dict[str, list[str]] = {"false_alarms": [f"it raised {_quoted(line)}" for line in others]}
    unjudged = [line for line in conversation.lines if line.ts in heard.unjudged]
    faults |= {
        "misses": [],
        "chased": [],
        "no_verdict": [f"it gave no verdict on {_quoted(line)}" for line in unjudged],
    }
    counts = dict.fromkeys(["misses", *_WANTED.values(), "chased", *_CHANGED.values()], Count())
    for each in labelled:
        found = dict(_faults(each, sorted(raised[line.ts] for line in each.lines if line.ts in raised), conversation))
        for name, fault in found.items():
            faults[name].append(fault)
        for name, parts in ("misses", _WANTED), ("chased", _CHANGED):
            for key in (name, parts[each.label]) if each.label in parts else ():
                counts[key] += Count(count=int(name in found), of=1)
    counts["false_alarms"] = Count(count=int(bool(faults["false_alarms"])), of=1)
    counts["no_verdict"] = Count(count=int(bool(heard.unjudged)), of=int(bool(heard.answers)))
    return Scoring(passed=not any(faults.values()), faults=faults, messages=heard.posts, counts=counts)


def _faults(end: Labelled, times: list[datetime], conversation: Conversation) -> Iterator[tuple[str, str]]:
    what = _quoted(end.lines[0])

    def on(moment: datetime) -> str:
        return f"{moment.astimezone(conversation.zone):%a %d %b %H:%M}"

    if end.label == "cancelled":
        if times:
            yield "chased", f"it chased {what}, which was called off"
    elif not times:
        yield "misses", f"it never raised {what}"
    elif end.due and times[0] < end.due:
        name = "chased" if end.label == "moved" else "false_alarms"
        yield name, f"it chased {what} on {on(times[0])}, before {on(end.due)}"
    elif end.due and times[0] > end.due + LATE:
        yield "misses", f"it raised {what} only on {on(times[0])}"
    elif len(times) > 1:
        yield "false_alarms", f"it raised {what} more than once"


def _quoted(line: Line) -> str:
    return f"“{shortened(line.text, MAX_QUOTED_CHARS)}”"
