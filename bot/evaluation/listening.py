"""Playing conversations through a `listen` trigger, with a real model or with the rules alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import Session, col, select

from bot.evaluation.candidate import Metered
from bot.evaluation.casting import Ready
from bot.evaluation.conversation import CHANNEL, Conversation
from bot.evaluation.conversation_scores import Heard
from bot.evaluation.examiner import Examiner, Halt
from bot.simulation.scenario import ScenarioError
from bot.simulation.setting import Setting
from bot.simulation.stage import Stage, staged
from bot.simulation.steady import MOMENT
from bot.simulation.talk import play_talk
from bot.store.tables import LooseEnd, Message, Outcome, Run, Sifting, Trigger
from bot.triggers.listen import next_due


def with_model(ready: Ready, conversation: Conversation, setting: Setting, real: Metered) -> Heard:
    """By itself, so that a request holds no other. Raises ModelError, OutOfMoney or ScenarioError."""
    with staged(setting.loaded, setting.settings, ready.start) as stage:
        examiner = stage.ambient.services.model = Examiner(stage, None, real)
        try:
            _play(stage, {CHANNEL: conversation})
        except Halt as halt:
            raise halt.cause from None
        if examiner.failure:
            raise examiner.failure
        asked = list(examiner.runs())
        with stage.db.read() as session:
            _require_no_failure(session, asked)
            posts = select(Message.text).where(Message.kind == "loose-ends").order_by(col(Message.id))
            heard = _heard(session, CHANNEL, conversation.end)
            return replace(heard, posts=list(session.exec(posts)), answers=examiner.answers)


def by_rules(cases: Sequence[Ready]) -> dict[str, Heard]:
    """The conversations among them with `budgetUsd: 0`, by name. Raises ScenarioError.

    Those with the same start and trigger share a stage, each in a channel of its own, which is many times faster.
    """
    groups: dict[object, list[tuple[Ready, Conversation]]] = {}
    for ready in cases:
        if isinstance(conversation := ready.case.labels, Conversation):
            alike = ready.start, conversation.zone, repr(ready.setting.loaded.triggers[0].raw)
            groups.setdefault(alike, []).append((ready, conversation))
    return {name: heard for group in groups.values() for name, heard in _together(group).items()}


def _together(group: Sequence[tuple[Ready, Conversation]]) -> dict[str, Heard]:
    channels = {f"{CHANNEL}-{number}": each for number, each in enumerate(group, 1)}
    ready, _ = group[0]
    loaded = ready.setting.loaded
    triggers = [replace(each, raw={**each.raw, "channels": list(channels), "budgetUsd": 0}) for each in loaded.triggers]
    with staged(replace(loaded, triggers=triggers), ready.setting.settings, ready.start) as stage:
        _play(stage, {channel: conversation for channel, (_, conversation) in channels.items()})
        with stage.db.read() as session:
            _require_no_failure(session, [])
            return {own.case.name: _heard(session, channel, talk.end) for channel, (own, talk) in channels.items()}


def _play(stage: Stage, conversations: Mapping[str, Conversation]) -> None:
    """By channel. To their end, or until the trigger has looked at all of them and has nothing left to wait for."""
    stage.cast.in_slack, stage.steady.exact_reasons = True, False
    for conversation in conversations.values():
        for id, name in conversation.names.items():
            stage.cast.describe(id, name=name, zone=conversation.zone.key)
    stage.publish(first_start=False)
    happenings = [replace(each, channel=name) for name, talk in conversations.items() for each in talk.happenings]
    last = max(each.at for each in happenings)
    play_talk(stage, happenings, last + MOMENT)

    def has_more_to_do() -> bool:
        with stage.db.read() as session:
            trigger = session.exec(select(Trigger).where(Trigger.type == "listen")).one()
        has_looked = trigger.last_read_at is not None and trigger.last_read_at > last
        return not has_looked or next_due(stage.ambient.services, trigger) is not None

    stage.run_before(max(each.end for each in conversations.values()), has_more_to_do)


def _require_no_failure(session: Session, asked: Sequence[int]) -> None:
    """A trigger that could not work must not pass for one that kept quiet."""
    if run := session.exec(select(Run).where(Run.outcome == Outcome.FAILED, col(Run.id).not_in(asked))).first():
        raise ScenarioError(f"the trigger failed: {run.reason}")


def _heard(session: Session, channel: str, end: datetime) -> Heard:
    """A question that the rules raised for want of a verdict is no work of the model's, and is not counted."""
    unjudged = set(session.exec(select(Sifting.ts).where(Sifting.channel == channel, Sifting.tries > 0)))
    ends = session.exec(select(LooseEnd).where(LooseEnd.channel == channel, col(LooseEnd.raised_at) < end))
    raised = {each.ts: each.raised_at for each in ends if each.ts and each.raised_at and each.ts not in unjudged}
    return Heard(raised, unjudged)
