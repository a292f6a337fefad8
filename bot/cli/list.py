import re
from datetime import datetime

from bot.cli import terminal
from bot.cli.opening import reading
from bot.cli.terminal import AsJson, one_line, styled
from bot.delivery.text import plain
from bot.money import dollars
from bot.operations import listing
from bot.operations.words import relative
from bot.units import counted

# Shape as well as colour, for pipes and for eyes that cannot tell the colours apart.
_MARKS = {"green": ("●", "green"), "amber": ("▲", "yellow"), "red": ("✖", "red"), "grey": ("○", "dim")}


def command(as_json: AsJson = False) -> None:
    """Each trigger's health, cadence, next run and last OK. What needs attention comes first."""
    with reading() as ambient:
        triggers, status, now = listing.triggers(ambient), listing.status(ambient), ambient.now
    notices = [f"! {_sentences(notice.text)}" for notice in status.notices]
    if as_json:
        terminal.print_json(triggers)
        for notice in notices:
            terminal.warn(notice)
        return
    if triggers:
        headers = ["health", "name", "next run", "last OK", "30 days", "cadence"]
        terminal.table(headers, [_row(trigger, now) for trigger in triggers], right=[4])
    else:
        terminal.say("There are no triggers.")
    told = {notice.key for notice in status.notices}
    unwell = [each for each in triggers if each.reason not in ("", status.off) and f"disabled:{each.id}" not in told]
    remarks = [
        *((f"{each.name}: {one_line(each.reason)}", "") for each in unwell),
        *((notice, "yellow") for notice in notices),
        *((remark, "yellow") for remark in _remarks(status)),
    ]
    if remarks and triggers:
        terminal.say()
    for remark, style in remarks:
        terminal.say(remark, style)


def _sentences(markdown: str) -> str:
    return one_line(re.sub(r"(?<=\w)\n\n", ". ", plain(markdown)), 600)


def _row(trigger: listing.TriggerView, now: datetime) -> tuple[terminal.Cell, ...]:
    mark, style = _MARKS[trigger.health]
    next_run = trigger.next_run and ("due" if trigger.next_run <= now else relative(trigger.next_run, now))
    return (
        styled(f"{mark} {trigger.health}", style),
        trigger.name,
        next_run or "–",
        relative(trigger.last_ok, now) if trigger.last_ok else "never",
        dollars(trigger.cost),
        f"{trigger.cadence} (watch of {trigger.watch.maker_name})" if trigger.watch else trigger.cadence,
    )


def _remarks(status: listing.Status) -> tuple[str, ...]:
    failed = counted(status.failed_actions, "approved action")
    remarks = {
        f"Nothing wakes, because {status.off}.": status.off,
        f"Waiting for a decision: {counted(status.approvals, 'card')}. See `ambient inbox`.": status.approvals,
        f"Not delivered: {counted(status.undelivered, 'message')}. See `ambient inbox`.": status.undelivered,
        f"Failed, or with an unknown outcome: {failed}. See the dashboard's overview.": status.failed_actions,
        "Ambient is not running. `ambient run` starts it.": not status.serving,
    }
    return tuple(remark for remark, applies in remarks.items() if applies)
