"""Saying whose items a look holds, so that nobody takes another's queue or mail for their own."""

from bot.config.secrets import scrub
from bot.sources.context import Context


def whose(context: Context, noun: str) -> str | None:
    """Plain text. None where they are nobody's in particular."""
    audience, account = context.audience, context.source.whose_items(context)
    if audience is None or not (account or context.person is not None):
        return None
    people, name = audience.people, audience.people.name(audience.person)
    if context.person is not None:
        words = f"These {noun} were read for {name}" + (f", as {account}." if account else ".")
    else:
        owner = f"the owner, {people.name()}," if people.has_owner else "the owner"
        words = f"These {noun} are those of {account}, which {owner} set up."
        if audience.person not in people.owner_ids:
            words += f" They are the same for every reader, and were not looked up for {name}."
    return scrub(words, context.shared.secrets)
