"""Waiting for a run that a command asked for, and telling how it went."""

import sys
from collections.abc import Collection, Sequence

from bot.cli import terminal
from bot.cli.messages import show_message
from bot.cli.terminal import OUTCOME_STYLES
from bot.engine.command import see_through
from bot.money import dollars
from bot.operations.ambient import Ambient
from bot.operations.why import why_run
from bot.operations.words import when
from bot.store.tables import Json, Outcome


def follow(ambient: Ambient, run_id: int, *, as_json: bool = False, seen: Collection[int] = ()) -> None:
    """Prints its messages but those already `seen`, and then its outcome. Exits 1 if it failed or was not delivered."""
    follow_all(ambient, [run_id], as_json=as_json, seen=seen)


def follow_all(ambient: Ambient, run_ids: Sequence[int], *, as_json: bool = False, seen: Collection[int] = ()) -> None:
    """As `follow`. The JSON of several runs is a list."""
    ended = [_follow(ambient, run_id, as_json, seen) for run_id in run_ids]
    if as_json:
        terminal.print_json(ended if len(ended) > 1 else ended[0])
    if any(each["outcome"] in (Outcome.FAILED, Outcome.UNDELIVERED) for each in ended):
        sys.exit(1)


def _follow(ambient: Ambient, run_id: int, silent: bool, seen: Collection[int]) -> Json:
    see_through(ambient.services, ambient.courier, run_id)
    explanation, now, zone = why_run(ambient, run_id), ambient.now, ambient.people.zone()
    run, messages = explanation.run, [message for message in explanation.messages if message.id not in seen]
    assert run
    if not silent:
        for message in messages:
            show_message(message, now, zone)
        line = terminal.styled(f"{run.trigger}: " if run.trigger else "")
        line.append(run.outcome, f"bold {OUTCOME_STYLES.get(run.outcome, '')}")
        until = f" until {when(run.until, now, zone)}" if run.until and run.until > now else ""
        line.append(terminal.clean(until + (f" – {run.reason}" if run.reason else "")))
        terminal.say(line.append(f" (run {run.id}, {dollars(run.cost)})", "dim"))
    return {**run.model_dump(mode="json"), "messages": messages}
