"""The issues that Sentry calls new or regressed."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from bot.config.sources import SentrySource
from bot.sources.errors import SourceError
from bot.sources.items import when
from bot.sources.traits import found_in
from bot.sources.visit import Found, Visit
from bot.sources.web import Web
from bot.store.tables import Json

MAX_PAGES = 100


def read(spec: SentrySource, visit: Visit) -> Found:
    web = Web(visit, spec.url, token=spec.token)
    found = found_in(spec, [])
    for status in ("regressed", "new"):  # its search has no OR
        issues = list(islice(_issues(web, spec, status), spec.limit + 1))
        found.items += [_item(issue, status, visit) for issue in issues[: spec.limit]]
        if len(issues) > spec.limit:
            found.complete = False
            found.problems.append(f"there are more {status} issues than its limit of {spec.limit:,}")
    return found


def _issues(web: Web, spec: SentrySource, status: str) -> Iterator[Json]:
    url = f"{spec.url.removesuffix('/api/0')}/api/0/organizations/{quote(spec.org, safe='')}/issues/"
    project = spec.project or ""
    # Older servers take only a project's number as a parameter, but all take its slug in the query.
    terms = [
        f"is:unresolved is:{status}",
        f"project:{project}" if project and not project.isdigit() else "",
        spec.query,
    ]
    params = {
        "query": " ".join(filter(None, terms)),
        "project": project if project.isdigit() else "-1",
        "environment": spec.environment,
        "statsPeriod": "14d",
        "sort": "new",  # by first sight, which does not shift between pages
        "limit": 100,
    }
    for _ in range(MAX_PAGES):
        reply = web.get(url, params)
        if not isinstance(page := reply.json(), list):
            raise SourceError("the reply is not a list from Sentry's API; check 'url'")
        yield from page
        # There is always a next link. Its address may name a region's host, so only its cursor is used.
        if reply.next_link.get("results") != "true":
            return
        params["cursor"] = reply.next_link["cursor"]
    raise SourceError(f"it has more than the limit of {MAX_PAGES} pages")


def _item(issue: Json, status: str, visit: Visit) -> Json:
    return {
        "id": issue["id"],
        "title": visit.excerpt(issue["title"], 300),
        "short_id": issue.get("shortId"),
        "status": status,
        "level": issue.get("level"),
        "project": (issue.get("project") or {}).get("slug"),
        "culprit": issue.get("culprit"),
        "count": int(issue.get("count") or 0),
        "users": issue.get("userCount") or 0,
        "assignee": (issue.get("assignedTo") or {}).get("name"),
        "first_seen": when(issue.get("firstSeen")),
        "last_seen": when(issue.get("lastSeen")),
        "url": issue.get("permalink"),
    }
