"""What a watch is for, in plain words."""

from urllib.parse import urlsplit

from bot.config import expression_parts as parts
from bot.config.expression_words import in_words
from bot.config.triggers import TriggerSpec
from bot.conversations.watches.subject import Subject
from bot.conversations.watches.wish import Wish
from bot.schedule import describe_duration
from bot.triggers.heartbeat import HeartbeatSpec
from bot.triggers.prefilter import PreFilter
from bot.triggers.status_change import StatusChangeSpec
from bot.triggers.threshold import ThresholdSpec

MAX_NAME_CHARS = 60


def what_is_watched(spec: TriggerSpec, *, is_page: bool = False) -> str:
    """When it speaks, such as "when depth is above 1,000, and when that is over". Plain text."""
    match spec:
        case ThresholdSpec():
            held = f" for {describe_duration(spec.for_)}" if spec.for_ else ""
            return f"when {in_words(spec.watch)}{held}{'' if spec.once else ', and when that is over'}"
        case StatusChangeSpec(field=str() as field):
            return f"when the {field} of an item changes, or an item is new"
        case StatusChangeSpec():
            which = f" whose {in_words(spec.when)}" if spec.when else ""
            return f"when there is an incident{which}{'' if spec.once else ', with its updates in a thread'}"
        case HeartbeatSpec(pre_filter=PreFilter() as pre_filter):
            return _of_a_page(pre_filter) if is_page else _of_a_list(pre_filter)
    return "at each of its times"


def _of_a_page(pre_filter: PreFilter) -> str:
    if pre_filter.when and "changed" not in pre_filter.news:
        return f"when it comes true that {in_words(pre_filter.when)}"
    return "when its lines change" + (f", while {in_words(pre_filter.when)}" if pre_filter.when else "")


def _of_a_list(pre_filter: PreFilter) -> str:
    when, track = pre_filter.when, pre_filter.track
    if when and pre_filter.news == ["new"]:
        return f"when an item arrives or changes so that its {in_words(when)}"
    changes = f"changes its {' or '.join(track)}" if track else "changes"
    events = {"new": "is new", "changed": changes, "left": "leaves the list"}
    which = f", if its {in_words(when)}" if when else ""
    return f"when an item {' or '.join(events[each] for each in pre_filter.news)}{which}"


def name_for(wish: Wish, subject: Subject) -> str:
    """The one that was given, or else one such as "mail queue depth"."""
    name = wish.name or " ".join(_described(wish, subject).split())
    return name if len(name) <= MAX_NAME_CHARS else f"{name[: MAX_NAME_CHARS - 1].rstrip()}…"


def _described(wish: Wish, subject: Subject) -> str:
    title = subject.name.replace("_", " ")
    if wish.url:
        address = urlsplit(getattr(subject.source, "url", ""))
        title = f"{(address.hostname or '').removeprefix('www.')} {address.path.rstrip('/').rpartition('/')[2]}"
    if wish.when is None:
        about = wish.field or {"new": "arrivals", "gone": "departures"}.get(wish.on or "", "news")
        return title if wish.url and about == "news" else f"{title} {about}"
    if not wish.when.per_item:
        return f"number of {title}"
    if parts.is_about_a_level(wish.when):
        return f"{title} {str(next(parts.fields(wish.when.tree, subject.name))[-1]).replace('_', ' ')}"
    return f"{title}: {in_words(wish.when)}".replace("“", "").replace("”", "")
