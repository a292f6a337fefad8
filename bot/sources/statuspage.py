"""The latest incidents of an Atlassian Statuspage, or of a page that answers like one."""

import re

from bot.config.sources import StatuspageSource
from bot.sources.errors import SourceError
from bot.sources.items import when
from bot.sources.traits import found_in
from bot.sources.visit import Found, Visit
from bot.sources.web import Web
from bot.store.tables import Json

CLOSED = ("resolved", "postmortem", "completed")


def read(spec: StatuspageSource, visit: Visit) -> Found:
    # People paste the address of any of the page's endpoints. Only this one also lists what was resolved.
    page = re.sub(r"/api(/v2(/[\w/.-]*)?)?$", "", spec.url)
    feed = Web(visit, page, spec.headers).get(f"{page}/api/v2/incidents.json").json()
    if not isinstance(feed, dict) or not (
        isinstance(feed.get("incidents"), list) or isinstance(feed.get("page"), dict)
    ):
        raise SourceError("the reply is not a status page's list of incidents")
    public = re.sub(r"//[^/]*@", "//", page)
    incidents = [_incident(each, public) for each in feed.get("incidents") or []]
    incidents.sort(key=lambda incident: incident["created_at"] or "", reverse=True)
    # The feed holds the latest 50, so one that has left it is not thereby resolved.
    return found_in(spec, incidents)


def _incident(incident: Json, page: str) -> Json:
    written = list(reversed(incident.get("incident_updates") or []))  # newest first; the order settles ties
    updates = sorted(map(_update, written), key=lambda update: update["at"] or "")
    affected = [part for update in written for part in update.get("affected_components") or []]
    names = [part["name"] for part in incident.get("components") or affected if part.get("name")]
    status = incident["status"].lower()
    return {
        "id": incident["id"],
        "name": incident.get("name") or "Unnamed incident",
        "status": status,
        "impact": (incident.get("impact") or "none").lower(),
        "open": status not in CLOSED,
        "url": incident.get("shortlink") or f"{page}/incidents/{incident['id']}",
        "components": list(dict.fromkeys(names)),
        "created_at": when(incident.get("created_at")),
        "resolved_at": when(incident.get("resolved_at")),
        "updates": updates,
    }


def _update(update: Json) -> Json:
    return {
        "id": str(update["id"]),
        "status": update["status"].lower(),
        "body": update.get("body") or "",
        "at": when(update.get("display_at") or update.get("created_at")),
    }
