"""An instant query: one item for each series."""

import json
from typing import Any

from bot.config.sources import PrometheusSource
from bot.sources.errors import SourceError
from bot.sources.traits import found_in
from bot.sources.visit import Found, Visit
from bot.sources.web import Web
from bot.store.tables import Json


def read(spec: PrometheusSource, visit: Visit) -> Found:
    base = spec.url.removesuffix("/query").removesuffix("/api/v1")
    reply = Web(visit, base, spec.headers, spec.token).get(f"{base}/api/v1/query", {"query": spec.query}).json()
    if reply["status"] != "success":
        raise SourceError(f"the query failed: {reply.get('error')}")
    kind, result = reply["data"]["resultType"], reply["data"]["result"]
    if kind == "scalar":
        result = [{"metric": {}, "value": result}]
    elif kind != "vector" or any("value" not in series for series in result or []):
        raise SourceError("the query must give one number for each series, not a range, a string or a histogram")
    # A warning means that part of the data may be missing, such as one shard's.
    warnings = [visit.excerpt(warning, 200) for warning in reply.get("warnings") or []]
    if not result and (warnings or not spec.allow_empty):
        cause = warnings[0] if warnings else "if that is normal for it, set allowEmpty: true"
        raise SourceError(f"the query matched no series; {cause}")
    items = [_series(series["metric"], series["value"][1], visit.name) for series in result or []]
    return found_in(spec, items, complete=not warnings, problems=warnings)


def _series(metric: dict[str, str], value: Any, otherwise: str) -> Json:
    labels = {name: text for name, text in sorted(metric.items()) if name != "__name__"}
    pairs = ",".join(f"{name}={json.dumps(text, ensure_ascii=False)}" for name, text in labels.items())
    series = metric.get("__name__", "") + (f"{{{pairs}}}" if pairs else "") or otherwise
    number = float(value)
    return {
        "name": series,
        **labels,
        "id": series,
        "metric": metric.get("__name__"),
        "labels": labels,
        "value": int(number) if number.is_integer() else number,
    }
