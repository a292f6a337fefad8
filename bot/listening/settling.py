"""The free rules that settle a suspect by what was said and done after it."""

from bot.listening.questions import is_bump
from bot.listening.suspects import Suspect
from bot.listening.talk import Talk, is_human
from bot.listening.verdict import Outcome, Verdict
from bot.store.tables import LooseEndKind

TICKS = ("white_check_mark", "heavy_check_mark", "ballot_box_with_check")


def settled(suspect: Suspect, talk: Talk, alone: bool = False) -> Verdict | None:
    """None if the rules leave it open. They are `alone` when no model will judge what they leave."""
    message = talk.get(suspect.message.ts)
    if message is None:
        return Verdict(Outcome.CANCELLED, "it was deleted")
    for name in TICKS:
        if people := message.reactions.get(name):
            return Verdict(Outcome.ANSWERED, "it has a ✅", people[0])
    if suspect.kind is LooseEndKind.QUESTION:
        for each in talk.thread_after(message):
            if is_human(each) and each.person != message.person and not is_bump(each.text):
                return Verdict(Outcome.ANSWERED, "somebody replied in its thread", each.person, each.written_at)
    return None
