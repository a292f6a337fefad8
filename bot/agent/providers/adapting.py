"""Doing without what a server lacks. A request that it refuses is free, so it is sent again in a plainer form."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.agent.providers.wire import Refused
from bot.store.tables import Json

log = logging.getLogger(__name__)

_ABOUT_THE_REQUEST = (400, 404, 422, 500, 501)  # llama.cpp says with a 500 what it does not support


@dataclass(frozen=True)
class Lack:
    name: str
    words: str  # a pattern in the error by which a server says so
    mend: Callable[[Json], Json]  # gives an equal body if there is nothing to mend


class Adapter:
    """Remembers for each model what made it answer, until the process ends."""

    def __init__(self, lacks: Sequence[Lack]) -> None:
        self._lacks = lacks
        self._known: dict[str, list[Lack]] = {}

    def send(self, body: Json, post: Callable[[Json], Json]) -> Json:
        """At most one request is answered. Raises Refused, with the last refusal."""
        model = body["model"]
        known, found = self._known.get(model, []), list[Lack]()
        for lack in known:
            body = lack.mend(body)
        while True:
            try:
                reply = post(body)
                break
            except Refused as refused:
                untried = (each for each in self._lacks if each not in found and each.mend(body) != body)
                named = next((each for each in untried if refused.says(each.words)), None)
                if named is None or refused.status not in _ABOUT_THE_REQUEST:
                    raise
                found.append(named)
                body = named.mend(body)
        if found:
            self._known[model] = [*known, *found]
            log.info("%s is asked without %s, which its server refuses", model, ", ".join(each.name for each in found))
        return reply


def without(body: Json, *keys: str) -> Json:
    return {key: value for key, value in body.items() if key not in keys}
