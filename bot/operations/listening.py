"""What a `listen` trigger costs, and what it made of what it heard, in plain words and with none of anybody's."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlmodel import Session

from bot.agent.ask import Finding
from bot.agent.preview import estimate
from bot.config.shared import Shared
from bot.delivery.slack_messages import permalink
from bot.listening import judging, siftings
from bot.money import dollars, micros
from bot.operations.estimates import bare_ask
from bot.runs.record import Heard
from bot.settings import Settings
from bot.store.tables import Fate, Trigger
from bot.triggers.listen import ListenSpec
from bot.units import counted

ACCOUNT_OF = timedelta(days=7)
MOST_LISTED = 10

_FATES: dict[str, str] = {
    Fate.PENDING: "still to be decided",
    Fate.RAISED: "raised",
    Fate.RULE: "settled by a rule",
    Fate.MODEL: "settled by the model",
}


def cost_of(settings: Settings, shared: Shared, spec: ListenSpec) -> str | None:
    """None where no request can be priced, which a warning tells."""
    if not spec.needs_model:
        return "it costs nothing: the rules work alone, on questions"
    filler = Finding(source=judging.SOURCE, item={"text": "x" * (judging.MAX_BATCH_BYTES // judging.BATCH)})
    full = estimate(settings, shared, bare_ask(spec).model_copy(update={"findings": [filler] * judging.BATCH}))
    if full.problem:
        return None
    own = spec.daily_budget_usd
    limits = settings.daily_cap_usd, *([] if own is None else [own])
    a_day = min(*map(micros, limits), full.worst_case * -(-timedelta(days=1) // spec.every))
    return (
        f"looks are free. What the rules leave open goes to {full.model}: about {dollars(full.expected)} for a full "
        f"request of {full.findings_sent}, and at most {dollars(a_day)} a day"
    )


def heard_lines(heard: Heard) -> Iterator[str]:
    """Of one run."""
    yield f"{counted(heard.messages, 'new message')} in {counted(heard.channels, 'channel')}"
    yield from (f"it leaves out {name}: {why}" for name, why in heard.left_out.items())
    yield from (f"it is still reading what it missed in {name}: {why}" for name, why in heard.behind.items())
    yield from (f"a rule settled {count:,}: {why}" for why, count in heard.by_rules.items())
    if heard.judged:
        yield f"the model judged {heard.judged:,}. Its prompt is not kept, since that holds people's messages"
    yield from (f"the model settled {count:,}: {why}" for why, count in heard.by_model.items())


def account(session: Session, trigger: Trigger, now: datetime) -> Iterator[tuple[str, str]]:
    """Labelled lines: the week's suspects by their fate, and links to the last that were kept back."""
    for each in siftings.account(session, trigger.id, now - ACCOUNT_OF):
        if each.kind:
            why = f": {each.why}" if each.why else ""
            yield f"Last {ACCOUNT_OF.days} days", f"{counted(each.messages, each.kind)} {_FATES[each.fate]}{why}"
    for row in siftings.last_settled(session, trigger.id, MOST_LISTED):
        yield "Kept back", f"{permalink('https://slack.com', row.channel, row.ts, row.thread_ts)} ({row.why})"
