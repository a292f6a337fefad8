"""The free rules that settle a suspect by what was said and done after it."""

from bot.listening import answers
from bot.listening.plans import Plan
from bot.listening.suspects import Suspect
from bot.listening.talk import Talk
from bot.listening.verdict import Outcome, Verdict
from bot.store.tables import HeardMessage, LooseEndKind

TICKS = frozenset(
    {"white_check_mark", "heavy_check_mark", "ballot_box_with_check"}
    | {"check", "checkmark", "check_mark", "green_check", "done", "solved", "resolved", "answered"}  # workspaces' own
)


def tick_of(message: HeardMessage) -> str | None:
    """Who put a ✅ on it, or the like. It is "" if Slack does not say who."""
    ticks = (people for name, people in message.reactions.items() if name.replace("-", "_") in TICKS)
    return next((people[0] if people else "" for people in ticks), None)


def settled(suspect: Suspect, talk: Talk, alone: bool = False) -> Verdict | None:
    """None if the rules leave it open. They are `alone` when no model will judge what they leave."""
    message = talk.get(suspect.message.ts)
    if message is None:
        return Verdict(Outcome.CANCELLED, "it was deleted")
    if (person := tick_of(message)) is not None:
        return Verdict(Outcome.ANSWERED, "it has a ✅", person or None)
    if suspect.kind is LooseEndKind.PROMISE:
        return Plan(suspect, talk).verdict()
    if verdict := answers.in_thread(suspect, talk):
        return verdict
    if (first := answers.repeats(message, talk)) and tick_of(first) is None:
        return Verdict(Outcome.NOT_ONE, "it only follows up an earlier question")
    return answers.outside_thread(suspect, talk) if alone else None
