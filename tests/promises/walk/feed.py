"""One trigger's source. It keeps its own account of what it showed, which is all that the oracle knows of news.

Whatever could be news is served with a fresh token as its title. Titles are not tracked, so a token is never the cause
of news; it only shows where the news went.
"""

import itertools
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tests.promises.shop import MORE_PAGES
from tests.standins.web import Response, json_response

GONE_AFTER = 3  # the promise's number, on purpose not the product's
TOKEN = re.compile(r"\bn\d+x\b")


@dataclass
class Fact:
    """A state of an item, as a look showed it."""

    token: str
    item: "Item"
    version: int
    earlier: list  # the tokens under which this same state may have been told already
    ends: list  # the tokens of the alert that this may be the recovery of
    must_end: bool
    probed: bool = False  # only a disabled trigger has seen it so far

    @property
    def tokens(self):
        return [*self.earlier, self.token]

    @property
    def is_alert(self):
        return self.item.type == "threshold" and self.version % 2 == 1


@dataclass(eq=False)
class Item:
    """A look under trouble may or may not have counted for the bot, so absences have an upper and a lower bound."""

    id: str
    trigger: str
    type: str  # of its trigger
    changed_at: datetime
    version: int = 1  # for a threshold, an odd one is over the limit
    present: bool = True
    fact: Fact | None = None
    lacked_at_most: int = 0
    lacked_at_least: int = 0
    lacked_lately: bool = False
    may_be_over: set = field(default_factory=set)  # tokens whose cards may be withdrawn

    def lack(self, calm):
        self.lacked_at_most += 1
        self.lacked_at_least += calm
        self.lacked_lately = True
        if self.fact and self.lacked_at_most >= GONE_AFTER:
            self.may_be_over.update(self.fact.tokens)

    @property
    def gone(self):
        return self.lacked_at_least >= GONE_AFTER

    @property
    def is_shown(self):
        """Its latest fact is still true."""
        steps = self.version - self.fact.version if self.fact else 1
        return steps % 2 == 0 if self.type == "threshold" else steps == 0

    def show(self, calm, tokens):
        old, may_be_gone = self.fact, self.lacked_lately and self.lacked_at_most >= GONE_AFTER
        same = self.is_shown
        if may_be_gone or not same:
            known = old.tokens if old and not self.gone else []
            ends = known if old and old.is_alert and not same else []
            self.may_be_over.update(known)
            must_end = bool(ends) and not may_be_gone
            self.fact = Fact(next(tokens), self, self.version, known if same else [], ends, must_end)
        self.lacked_at_least, self.lacked_lately = 0, False
        if calm:
            self.lacked_at_most = 0
        return {"id": self.id, "title": self.fact.token, "version": self.version, "depth": self.version % 2 * 9}


class Feed:
    def __init__(self, world, name):
        self.world, self.name = world, name
        self.items = {}
        self.state = "well"  # or failing, empty or cut
        self.failed = self.ever_failed = False  # its latest look; any look
        self.probed = False  # its latest look was by a disabled trigger, which tells nothing
        self._ids = itertools.count(1)

    def change(self, key, type):
        now = self.world.now
        if item := self.items.get(key):
            item.version, item.changed_at, item.present = item.version + 1, now, True
        else:
            self.items[key] = Item(f"{key}{next(self._ids)}", self.name, type, now)

    def start_afresh(self):
        """For a trigger of another type, to which nothing that was seen so far means anything."""
        for item in self.items.values():
            item.may_be_over.update(item.fact.tokens if item.fact else ())
        self.items = {}

    def answer(self, request):
        self.failed = self.state == "failing"
        if self.failed:
            self.ever_failed = True
            return Response(b"Down", 500)
        self.probed = self.world.bench.trigger(self.name).disabled_at is not None
        calm = self.world.calm and not self.probed
        shown = [item for item in self.items.values() if item.present]
        if "since" in request.query:
            since = datetime.fromisoformat(request.query["since"])
            first_look = self.world.now - since == timedelta(days=1)
            return self._show([item for item in shown if first_look or item.changed_at >= since], calm)
        if self.state == "cut":
            return json_response(self._show(shown[:1], calm), headers=MORE_PAGES)
        shown = [] if self.state == "empty" else shown
        for item in self.items.values():
            if item not in shown:
                item.lack(calm)
        return self._show(shown, calm)

    def _show(self, items, calm):
        shown = [item.show(calm, self.world.tokens) for item in items]
        for fact in (item.fact for item in items):
            fact.probed = self.probed and (fact.probed or fact.token not in self.world.facts)
            self.world.facts[fact.token] = fact
        return shown
