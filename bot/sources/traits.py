"""What each kind of source says of its items. Simulation gives a scenario's items the same traits."""

from bot.config.sources import GithubSource, SourceSpec
from bot.sources.visit import Found
from bot.store.tables import Json

_ISSUE = ["title", "labels", "assignees", "draft"]
# By kind, or by GitHub's list: the noun, and the fields whose change is news.
_TRAITS: dict[str, tuple[str, list[str] | None]] = {
    "issues": ("issues", [*_ISSUE, "comments"]),
    "pulls": ("pull requests", [*_ISSUE, "reviewers"]),
    "assigned": ("assigned issues and pull requests", [*_ISSUE, "comments"]),
    "review_requests": ("review requests", _ISSUE),
    "failed_runs": ("failed workflow runs", ["attempt"]),
    "ics": ("events", ["summary", "start", "end", "cancelled", "declined", "location"]),
    "imap": ("emails", ["subject"]),
    "prometheus": ("series", ["value"]),
    "rss": ("entries", ["title"]),
    "sentry": ("Sentry issues", ["status"]),
    "slack": ("messages", ["text"]),
    "sql": ("rows", None),
    "statuspage": ("incidents", ["status", "impact", "updates"]),
    "webhook": ("events", None),
}
# These show only their latest items, so one that is no longer there may still exist.
_WINDOWS = ("rss", "slack", "statuspage", "webhook")


def found_in(spec: SourceSpec, items: list[Json], *, complete: bool = True, problems: list[str] | None = None) -> Found:
    noun, track = _TRAITS.get(spec.list_ if isinstance(spec, GithubSource) else spec.type, ("items", None))
    return Found(items, noun, track, complete and spec.type not in _WINDOWS, problems or [])
