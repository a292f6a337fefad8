"""ambient rules"""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import local_actor, opened, reading
from bot.operations import rules
from bot.operations.words import when
from bot.triggers.hidden_items import MAX_KEPT
from bot.units import counted

app = typer.Typer(add_completion=False, rich_markup_mode=None)
RuleId = Annotated[int, typer.Argument(metavar="ID")]


@app.callback(invoke_without_command=True)
def listing(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """List the rules and standing instructions, or show or remove one."""
    if context.invoked_subcommand:
        return
    with reading() as ambient:
        found = rules.listed(ambient)
    if as_json:
        terminal.print_json(found)
    elif not found:
        terminal.say("There are no rules. Give a trigger an `ignore`, or press “Less like this” on one of its posts.")
    else:
        rows = (
            (str(each.id), each.trigger, f"{each.hidden:,}" if each.when else "-", each.origin, _words(each))
            for each in found
        )
        terminal.table(["ID", "Trigger", "Hidden", "Made", "Rule"], rows, right=[2])
        for each in found:
            if each.problem:
                terminal.say(f"Rule {each.id}: {each.problem}", "yellow")
        terminal.say("\n`ambient rules show ID` lists what one hid, and `ambient rules remove ID` removes it.", "dim")


def _words(rule: rules.RuleView) -> str:
    return terminal.one_line(rule.when or f"Instruction: {rule.instruction}", 1_000)


@app.command()
def show(
    rule_id: RuleId,
    limit: Annotated[int, typer.Option(min=1, max=MAX_KEPT, help="How many of the latest items.")] = 50,
    as_json: terminal.AsJson = False,
) -> None:
    """List what a rule has hidden, the latest first."""
    with reading() as ambient:
        rule, now, zone = rules.show(ambient, rule_id, items=limit), ambient.now, ambient.people.zone()
    if as_json:
        terminal.print_json(rule)
        return
    terminal.say(f"Rule {rule.id} of {rule.trigger}, made {rule.origin}: {_words(rule)}")
    if rule.problem:
        terminal.say(rule.problem, "yellow")
    if rule.when:
        terminal.say(f"It has hidden {counted(rule.hidden, 'item')}.")
    if rule.items:
        rows = ((when(each.hidden_at, now, zone), each.source, each.title, each.url or "") for each in rule.items)
        terminal.table(["Hidden", "Source", "Item", "Address"], rows)


@app.command()
def remove(rule_id: RuleId) -> None:
    """Remove a rule or a standing instruction."""
    with opened() as ambient:
        terminal.say(rules.remove(ambient, local_actor(), rule_id))
