"""Trying a model's rule on real items. A mistake is a ToolError that says how to mend it."""

import ast
from collections.abc import Sequence
from datetime import datetime

from bot.agent.data import as_json, block
from bot.agent.tool import ToolError
from bot.config.checks import rule_problem
from bot.config.expression_parts import dotted, fields, in_no_item, value_at
from bot.config.expressions import Expression, ExpressionError
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.conversations.feedback.evidence import Evidence, hidden_by
from bot.conversations.feedback.samples import MAX_NAME_CHARS, Sample, field_names
from bot.triggers import page_lines, rules

NEAR_MISS = "It hides none of the real items."
WHOLE_PAGE = "It hides the whole page, with every later change."
ASKED_AGAIN = (NEAR_MISS, WHOLE_PAGE)  # once, after which the rule is taken as meant
MAX_NEAR = 5
SHORTEST_PART = 3  # of a text that is looked for in others


def parsed(text: str, spec: TriggerSpec, shared: Shared) -> Expression:
    try:
        expression = Expression(text)
    except ExpressionError as error:
        raise ToolError(f"{error}. A rule looks like item.author == 'bob' or 'wip' in lower(item.title).") from None
    if problem := rule_problem(expression, spec, shared):
        raise ToolError(problem)
    return expression


def concerned(expression: Expression, samples: Sequence[Sample]) -> list[Sample]:
    return [each for each in samples if expression.item_source in (None, each.source)]


def check(expression: Expression, evidence: Evidence, now: datetime) -> None:
    name = evidence.subject.trigger.name
    samples = concerned(expression, evidence.known)
    found, paths = [each.item for each in samples], list(fields(expression.tree, expression.item_source))
    if missing := in_no_item(paths, found):
        known = block("fields", ", ".join(field_names(found)))
        raise ToolError(f"No item of {name} has the field {dotted(missing[0])}. They have these:\n{known}")
    filled = [each for each in samples if all(value_at(each.item, path) is not None for path in paths)]
    errors = [_error(expression, each, now) for each in filled]
    if errors and all(errors):
        raise ToolError(f"It cannot be judged for any item of {name}:\n{block('error', errors[0])}")


def check_near_miss(expression: Expression, evidence: Evidence, now: datetime) -> None:
    """For a rule such as `author == 'dependabot'`, where the items say dependabot[bot]."""
    samples = concerned(expression, evidence.known)
    if hidden_by(expression, samples, now):
        return
    constants = (node.value for node in ast.walk(expression.tree) if isinstance(node, ast.Constant))
    written = {each for each in constants if isinstance(each, str) and len(each) >= SHORTEST_PART}
    values = (value_at(each.shown, path) for each in samples for path in fields(expression.tree, each.source))
    texts = (text for value in values for text in (value if isinstance(value, list) else [value]))
    near = dict.fromkeys(
        text[:MAX_NAME_CHARS]
        for text in texts
        if isinstance(text, str) and text not in written and any(each.casefold() in text.casefold() for each in written)
    )
    if near:
        shown = block("values", as_json(list(near)[:MAX_NEAR]))
        raise ToolError(f"{NEAR_MISS} Mend it if one of these is meant, or else send it again:\n{shown}")


def check_whole_page(expression: Expression, evidence: Evidence, now: datetime) -> None:
    """For a rule such as `'Visitors' in text`, where one line is meant."""
    pages = {week.source for week in evidence.by_line.weeks} if evidence.by_line else ()
    reads_text = (page_lines.TEXT,) in fields(expression.tree, expression.item_source)
    if reads_text and hidden_by(expression, (each for each in evidence.known if each.source in pages), now):
        raise ToolError(f"{WHOLE_PAGE} To hide only some lines, write as in 'Updated' in line. Or else send it again.")


def unjudged(expression: Expression, samples: Sequence[Sample], now: datetime) -> int:
    return sum(bool(_error(expression, each, now)) for each in samples)


def _error(expression: Expression, sample: Sample, now: datetime) -> str:
    """The language's own words may quote a value."""
    try:
        rules.judge(expression, sample.item, sample.source, now)
    except ExpressionError as error:
        return str(error) if sample.is_open else "a field is missing, or is not of the kind that it needs"
    return ""
