"""What the fast model is asked about a batch of suspects, and reading its verdicts."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from bot.agent.ask import Answer, Ask, Finding
from bot.agent.data import as_json, clip, size
from bot.listening.promised_time import due_time
from bot.listening.surroundings import surroundings
from bot.listening.suspects import Suspect
from bot.listening.talk import Talk
from bot.listening.verdict import Outcome, Verdict
from bot.store.tables import Json, LooseEndKind

BATCH = 20
MAX_BATCH_BYTES = 16_000
SOURCE = "conversations"
PROMPT = "Give each conversation's verdict, by its id: open, answered, none, cancelled, or a promise's new date."


class Case(BaseModel):
    channel: str
    ts: str
    kind: LooseEndKind
    item: Json
    zone: str
    written_at: datetime


def case(suspect: Suspect, talk: Talk) -> Case:
    m = suspect.message
    item = {"messages": [clip(each.text, 300) for each in surroundings(suspect, talk)]}
    return Case(
        channel=m.channel, ts=m.ts, kind=suspect.kind, item=item, zone=suspect.zone.key, written_at=m.written_at
    )


def batches(cases: Iterable[Case]) -> list[list[Case]]:
    made: list[list[Case]] = []
    room = 0
    for each in cases:
        needs = size(as_json(each.item))
        if not made or len(made[-1]) == BATCH or needs > room:
            made.append([])
            room = MAX_BATCH_BYTES
        made[-1].append(each)
        room -= needs
    return made


def ask(batch: Sequence[Case]) -> Ask:
    findings = [Finding(source=SOURCE, item={"id": id, **each.item}) for id, each in enumerate(batch, 1)]
    keys = {str(id): {"type": "string"} for id in range(1, len(batch) + 1)}
    schema = {"type": "object", "properties": keys, "required": list(keys), "additionalProperties": False}
    return Ask(prompt=PROMPT, findings=findings, answer_schema=schema, verbatim=True, fast=True, tools=False)


def verdicts(answer: Answer, batch: Sequence[Case]) -> list[Verdict | None]:
    try:
        given = json.loads(answer.text)
    except ValueError:
        given = {}
    given = given if isinstance(given, dict) else {}
    return [
        _verdict(str(given.get(str(id))), each) if id <= answer.findings_sent else None
        for id, each in enumerate(batch, 1)
    ]


def _verdict(word: str, case: Case) -> Verdict | None:
    words = {
        "open": Outcome.OPEN,
        "answered": Outcome.ANSWERED,
        "none": Outcome.NOT_ONE,
        "cancelled": Outcome.CANCELLED,
    }
    if word in words:
        return Verdict(words[word], f"the model finds it {words[word]}")
    due_at = due_time(word.replace(" ", " at "), case.written_at, ZoneInfo(case.zone))
    return Verdict(Outcome.MOVED, "the model finds it moved", due_at=due_at) if due_at else None
