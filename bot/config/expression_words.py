"""A condition in plain words, for a card."""

import ast
from datetime import timedelta

from bot.config.expression_parts import FIELD, dotted, is_call, path_in_item
from bot.config.expressions import Expression, counted_by
from bot.schedule import describe_duration

_COMPARED: dict[type, str] = {
    ast.Eq: "is",
    ast.Is: "is",
    ast.NotEq: "is not",
    ast.IsNot: "is not",
    ast.Lt: "is below",
    ast.LtE: "is at most",
    ast.Gt: "is above",
    ast.GtE: "is at least",
}
_AGED: dict[type, str] = {ast.Lt: "less than", ast.LtE: "at most", ast.Gt: "more than", ast.GtE: "at least"}
_RECKONED: dict[type, str] = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Div: "divided by"}
_LONGEST_AGE = timedelta(days=100_000).total_seconds()


class _NoWords(Exception):
    """It is clearer as it was written."""


def in_words(expression: Expression) -> str:
    """Plain text, such as "depth is above 1,000". One that words would not make clearer is given as it is."""
    try:
        return _Words(expression.source).condition(expression.tree)
    except _NoWords:
        return expression.text


class _Words:
    def __init__(self, source: str | None) -> None:
        self._source = source

    def condition(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(op, values):
                parts = (
                    f"({self.condition(each)})" if isinstance(each, ast.BoolOp) else self.condition(each)
                    for each in values
                )
                return (" and " if isinstance(op, ast.And) else " or ").join(parts)
            case ast.UnaryOp(ast.Not(), operand) if isinstance(operand, FIELD):
                return f"{self._value(operand)} is false or empty"
            case ast.UnaryOp(ast.Not(), operand):
                return f"not ({self.condition(operand)})"
            case ast.Compare(left, [op], [right]):
                return self._comparison(left, op, right)
            case ast.Call(args=[field]) if is_call(node, "has"):
                return f"{self._value(field)} is set"
        if isinstance(node, FIELD):
            return f"{self._value(node)} is true"
        raise _NoWords

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> str:
        match left, op, right:
            case _, ast.Eq() | ast.Is(), ast.Constant(value=None):
                return f"{self._value(left)} is not set"
            case _, ast.NotEq() | ast.IsNot(), ast.Constant(value=None):
                return f"{self._value(left)} is set"
            case ast.Call(args=[field]), _, ast.Constant(value=int() | float() as seconds) if is_call(left, "age"):
                if type(op) not in _AGED or seconds > _LONGEST_AGE:
                    raise _NoWords
                return f"{self._value(field)} is {_AGED[type(op)]} {describe_duration(timedelta(seconds=seconds))} ago"
            case _, ast.In() | ast.NotIn(), ast.List(elts=choices) | ast.Tuple(elts=choices):
                among = "one" if isinstance(op, ast.In) else "none"
                return f"{self._value(left)} is {among} of {', '.join(map(self._value, choices))}"
            case _, ast.In() | ast.NotIn(), _:
                return f"{self._value(right)} {'contains' if isinstance(op, ast.In) else 'lacks'} {self._value(left)}"
            case _, ast.Eq() | ast.NotEq(), ast.Constant(value=int() as number):  # such as a pull request's
                return f"{self._value(left)} {_COMPARED[type(op)]} {str(number).lower()}"
        return f"{self._value(left)} {_COMPARED[type(op)]} {self._value(right)}"

    def _value(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(value=str() as text):
                return f"“{text}”"
            case ast.Constant(value=bool() as truth):
                return str(truth).lower()
            case ast.Constant(value=int() | float() as number):
                return f"{number:,}"
            case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
                return f"-{self._value(operand)}"
            case ast.BinOp(left, op, right) if type(op) in _RECKONED:
                if not any(isinstance(side, ast.BinOp) for side in (left, right)):
                    return f"{self._value(left)} {_RECKONED[type(op)]} {self._value(right)}"
            case ast.Call() if is_call(node, "count"):
                return f"the number of {counted_by(node)}"
            case ast.Call(args=[value]) if is_call(node, "lower"):
                return self._value(value)
            case ast.Call(args=[value]) if is_call(node, "len"):
                return f"the length of {self._value(value)}"
        if isinstance(node, FIELD):
            return dotted(path_in_item(node, self._source)).replace("_", " ")
        raise _NoWords
