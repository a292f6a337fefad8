"""A replay's stand-in for the model: it answers with the news that its request holds."""

import json
import re
from collections.abc import Iterator

from bot.agent.ask import Finding
from bot.simulation.model import ScriptedModel
from bot.store.tables import Json
from bot.triggers import plain
from bot.units import counted

REACHES = "Would reach the model:"

_BLOCK = re.compile(r'^<data from=(".*?")>\n(.*?)\n</data>$', re.M | re.S)
_FINDING = re.compile(r'\{"(change|left|item)":')


class TellingModel(ScriptedModel):
    def _words(self, request: Json) -> str:
        sent = list(_findings(str(request["messages"][-1]["content"])))
        if news := [each for each in sent if each.change]:
            return f"{REACHES}\n{plain.bullets(news)}"
        return f"{REACHES} its prompt" + (f" and {counted(len(sent), 'item')}" if sent else "")


def _findings(task: str) -> Iterator[Finding]:
    for label, lines in _BLOCK.findall(task):
        for line in filter(_FINDING.match, lines.split("\n")):
            try:
                shown = json.loads(line)
            except ValueError:  # it was cut to fit the request
                shown = {"item": {"title": line}, "change": None if line.startswith('{"item"') else "cut short"}
            change, previous = shown.get("change") or shown.get("left"), shown.get("previous")
            yield Finding(source=json.loads(label), item=shown["item"], change=change, previous=previous)
