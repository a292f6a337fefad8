"""Conditions and measures over a source's items, such as `queue.depth >= 1000` or `age(mail.date) > 4h`."""

import ast
import keyword
import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from pydantic_core import core_schema
from simpleeval import InvalidExpression, SimpleEval

from bot.config.operators import OPERATORS, age, arithmetic, refuse_dressed
from bot.config.operators import ExpressionError as ExpressionError
from bot.units import did_you_mean, parse_duration

MAX_CHARS = 1_000
MAX_DEPTH = 40
ITEM = "item"

Count = Callable[[str], int]

_CONSTANTS = {"true": "True", "false": "False", "null": "None", "none": "None"}
_LISTS, _NO_READING = (ast.Tuple, ast.List), (ast.Compare, ast.BoolOp, ast.Constant)
_WORDS = ("and", "or", "not", "in")
_FUNCTIONS = ("age", "count", "has", "len", "lower", "abs", "round", "min", "max")
# Python cannot spell `anthropic-status` or `mail.from`, so they are parsed under stand-in spellings.
_DASH, _KEYWORD = "__dash__", "__keyword"
_TOKEN = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')
      | (?<![\w.])(?P<date>\d{4}-\d\d-\d\d)(?!\d)
      | (?<![\w.])(?P<grouped>\d{1,3}(?:,\d{3})*,0\d\d(?:,\d{3})*)(?!\d)
      | (?<![\w.])(?P<duration>(?:\d+(?:\.\d+)?[smhdw])+)\b
      | (?<![\w.])(?P<dashed>[A-Za-z_]\w*(?:-\w+)+(?=\.[A-Za-z_]|\[)|(?<=count\()[A-Za-z_]\w*(?:-\w+)+)
      | (?<=\.)(?P<field>[A-Za-z_]\w*)
      | (?<![\w.])(?P<word>[A-Za-z_]\w*)
      | (?P<comment>\#)""",
    re.X,
)
_CONTAINS = "to look for words, write 'checkout' in lower(item.title)"
_WITH_COMMA = re.compile(r"(?<![\w.])\d[\d.]*(?:,\d[\d.]*)+")
# What people write for a number and Python cannot parse: $5, 5%, 10k, 5 GB, 1 000, 1.000.000.
_NOT_PLAIN = re.compile(
    r"""[$€£¥₹]\s?\d[\w.,]*
      | (?<![\w.])\d[\d.,]*
        (?:\s?[$€£¥₹] | \s?%(?!\s*(?!and\b|or\b)[\w(]) | (?:[\s']\d{3})+\b | \.\d{3}\.\d{3}\b
         | \s?(?!(?:and|or|not|in|is|if|else)\b|e[-+]?\d)[A-Za-z]+\b)""",
    re.X,
)


class _Misspelt(ExpressionError):
    """A value would be read as something else. The message says how to write it."""


class NoValue(ExpressionError):
    """A field is missing or null."""


class Expression:
    """`source` is the source whose fields it reads, else the first that it counts; `sources` is all that it names.

    `per_item` is false when it reads no field, as in `count(prs) == 0`.
    """

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.tree = _parse(self.text)
        survey = _Survey()
        survey.visit(self.tree)
        if len(survey.read) > 1:
            raise ExpressionError(
                f"'{self.text}' reads fields of {' and '.join(survey.read)}, but is judged for one item at a time;"
                " use count() for other sources, and item.a.b for a nested field"
            )
        self.sources: tuple[str, ...] = tuple(dict.fromkeys([*survey.read, *survey.counted]))
        self.source: str | None = self.sources[0] if self.sources else None
        self.item_source: str | None = next(iter(survey.read), None)  # None for `item.x` and bare fields
        self.counted = tuple(survey.counted)
        self.per_item = survey.per_item
        self._inputs = survey.inputs

    def evaluate(self, item: Mapping[str, Any] | None, source_name: str | None, now: datetime, count: Count) -> bool:
        return bool(self.value(item, source_name, now, count))

    def value(self, item: Mapping[str, Any] | None, source_name: str | None, now: datetime, count: Count) -> Any:
        """Raises ExpressionError, also for a missing or null field: what cannot be seen is not false."""
        try:
            return self._work_out(_Evaluator(item or {}, source_name, now, count))
        except ExpressionError as error:
            raise type(error)(f"'{self.text}': {error}") from None
        except (InvalidExpression, ArithmeticError, TypeError, ValueError) as error:
            raise ExpressionError(f"'{self.text}' cannot be worked out: {error}") from None

    def inputs(self, item: Mapping[str, Any] | None, now: datetime, count: Count) -> dict[str, Any]:
        """The value of each field and count that it reads, by name; None for a missing field."""
        evaluator = _Evaluator(item or {}, self.source, now, count)
        return {name: evaluator.eval("", node) if evaluator.has(node) else None for name, node in self._inputs.items()}

    def renamed(self, source: str, to: str) -> "Expression":
        """For a source that has another name: its fields are read from `item`, and it is counted as `to`."""

        def respell(token: re.Match[str]) -> str:
            if token[0] == source and token.lastgroup in ("word", "dashed"):
                if self.text[token.end() :].startswith((".", "[")):
                    return ITEM
                if self.text[: token.start()].rstrip().endswith("count("):
                    return to
            return token[0]

        return Expression(_TOKEN.sub(respell, self.text))

    def _work_out(self, evaluator: "_Evaluator") -> Any:
        return evaluator.eval(self.text, self.tree)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            lambda value: cls(str(value)), serialization=core_schema.to_string_ser_schema(when_used="always")
        )


class Lenient(Expression):
    """A condition in which a missing or null field equals nothing, holds nothing, and is neither more nor less."""

    def _work_out(self, evaluator: "_Evaluator") -> bool:
        def holds(node: ast.expr) -> bool:
            match node:
                case ast.BoolOp(op, values):
                    return (all if isinstance(op, ast.And) else any)(map(holds, values))
                case ast.UnaryOp(ast.Not(), operand):
                    return not holds(operand)
            try:
                return bool(evaluator.eval(self.text, node))
            except NoValue:
                return isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.NotEq | ast.IsNot | ast.NotIn)

        return holds(self.tree)


def _parse(text: str) -> ast.expr:
    if len(text) > MAX_CHARS:
        raise ExpressionError(f"the expression is longer than the limit of {MAX_CHARS:,} characters")
    try:
        tree = ast.parse(_TOKEN.sub(_respell, text.replace("\n", " ")), mode="eval").body
    except _Misspelt as error:
        raise ExpressionError(f"'{text}' is not a valid expression; {error}") from None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = "it should look like queue.depth >= 1000"
        if re.search(r"&&|\|\||!(?!=)", text):
            hint = "write and, or and not in words"
        elif re.search(r"(?<![<>=!])=(?!=)", text):
            hint = "compare with ==, >= or <="
        elif re.search(r"\w\s+(?:contains|includes|like|matches)\b", _bare(text), re.I):
            hint = _CONTAINS
        elif number := _NOT_PLAIN.search(_bare(text)):
            hint = _as_plain_number(number[0])
        raise ExpressionError(f"'{text}' is not a valid expression; {hint}") from None
    if _has_stray_comma(tree):
        number = _WITH_COMMA.search(_bare(text))
        hint = _as_plain_number(number[0]) if number else "join conditions with and or or, and put a list after in"
        raise ExpressionError(f"'{text}' is not a valid expression; {hint}")
    return tree


def _bare(text: str) -> str:
    """Without its quoted texts and durations."""
    return _TOKEN.sub(lambda token: "_" if token.lastgroup in ("text", "duration") else token[0], text)


def _as_plain_number(written: str) -> str:
    return f"write {written} as a plain number such as 1000 or 2.5, with no separator, sign or unit"


def _has_stray_comma(tree: ast.expr) -> bool:
    """Whether a list stands for a truth or a number. Python reads `x >= 1,500` as the list of `x >= 1` and 500."""
    # A goal's measure may be several values, which are only followed.
    followed = isinstance(tree, _LISTS) and not any(isinstance(each, _NO_READING) for each in tree.elts)
    singles: list[ast.expr] = [] if followed else [tree]
    for node in ast.walk(tree):
        match node:
            case ast.BoolOp(values=values) if node is tree or any(isinstance(each, ast.Compare) for each in values):
                singles += values
            case ast.UnaryOp(operand=single) | ast.IfExp(test=single):
                singles.append(single)
            case ast.BinOp(left=left, right=right) | ast.Compare(
                left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]
            ):
                singles += [left, right]
    return any(isinstance(each, _LISTS) for each in singles)


def _respell(token: re.Match[str]) -> str:
    text = token[0]
    match token.lastgroup:
        case "duration":
            return str(parse_duration(text).total_seconds())
        case "date":
            raise _Misspelt(f"put the date in quotes, as '{text}'")
        case "grouped":
            raise _Misspelt(_as_plain_number(text))
        case "dashed":
            return text.replace("-", _DASH)
        case "field" | "word" if keyword.iskeyword(text) and (token["field"] or text in ("from", "class")):
            return text + _KEYWORD
        case "word":
            return text.lower() if text.lower() in _WORDS else _CONSTANTS.get(text.lower(), text)
        case "comment":
            raise ValueError("a # would hide the rest")
    return text


def _written(name: str) -> str:
    return name.replace(_DASH, "-").removesuffix(_KEYWORD)


def path_of(node: ast.AST) -> list[Any]:
    """The steps of `queue.depth` or `item["a b"][0]`."""
    match node:
        case ast.Name(id=name):
            return [_written(name)]
        case ast.Attribute(value=parent, attr=name):
            return [*path_of(parent), _written(name)]
        case ast.Subscript(value=parent, slice=ast.Constant(value=str() | int() as key)):
            return [*path_of(parent), key]
    raise ExpressionError(f"'{_written(ast.unparse(node))}' is not a field such as queue.depth or item['a b']")


def counted_by(call: ast.Call) -> str:
    match call.args:
        case [ast.Name(id=name)] | [ast.Constant(value=str() as name)]:
            return _written(name)
    raise ExpressionError("count() takes the name of one source, as in count(prs)")


class _Survey(ast.NodeVisitor):
    """Refuses what the language lacks, and notes which sources are named."""

    _PLAIN = (ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.IfExp, ast.List, ast.Tuple, ast.Constant, ast.boolop, ast.Load)

    def __init__(self) -> None:
        self.read: dict[str, None] = {}
        self.counted: list[str] = []
        self.inputs: dict[str, ast.AST] = {}
        self.per_item = False
        self._depth = 0

    def visit(self, node: ast.AST) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ExpressionError(f"the expression is nested deeper than the limit of {MAX_DEPTH}")
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            root, *fields = path_of(node)
            self.per_item = True
            self.inputs[".".join(map(str, [root, *fields]))] = node
            if fields and root != ITEM:
                self.read[root] = None
        elif isinstance(node, ast.Call):
            self._call(node)
        elif isinstance(node, ast.Compare):
            self._compare(node)
        elif isinstance(node, self._PLAIN) or type(node) in OPERATORS:
            self.generic_visit(node)
        else:
            what = "**" if isinstance(node, ast.Pow) else ast.unparse(node) or type(node).__name__
            raise ExpressionError(f"'{what}' is not available in expressions")
        self._depth -= 1

    def _call(self, call: ast.Call) -> None:
        name = _written(ast.unparse(call.func))
        if name not in _FUNCTIONS:
            hint = did_you_mean(name, _FUNCTIONS) or f"; there are {', '.join(_FUNCTIONS)}"
            if name.endswith((".lower", ".contains", ".includes")):
                hint = f"; {_CONTAINS}"
            raise ExpressionError(f"unknown function '{name}'{hint}")
        if call.keywords or not call.args or (len(call.args) > 1 and name not in ("round", "min", "max")):
            raise ExpressionError(f"{name}() is given the wrong arguments")
        if name == "count":
            self.counted.append(counted_by(call))
            self.inputs[f"count({counted_by(call)})"] = call
            return
        for argument in call.args:
            self.visit(argument)

    def _compare(self, compare: ast.Compare) -> None:
        sides = [compare.left, *compare.comparators]
        if any(isinstance(side, ast.Call) and ast.unparse(side.func) == "age" for side in sides):
            for side in sides:
                if isinstance(side, ast.Constant) and isinstance(side.value, str):
                    try:
                        side.value = parse_duration(side.value).total_seconds()
                    except ValueError as error:
                        raise ExpressionError(str(error)) from None
        if all(isinstance(each, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for each in compare.ops):
            for side in sides:
                refuse_dressed(side.value if isinstance(side, ast.Constant) else None)
        self.generic_visit(compare)


class _Evaluator:
    """simpleeval, with names read as fields of one item."""

    def __init__(self, item: Mapping[str, Any], source_name: str | None, now: datetime, count: Count) -> None:
        self._item, self._source_name, self._now, self._count = item, source_name, now, count
        self._simple = SimpleEval(operators=OPERATORS)
        self._plain_compare = self._simple.nodes[ast.Compare]
        self._simple.nodes.update(
            dict.fromkeys((ast.Name, ast.Attribute, ast.Subscript), self._field)
            | dict.fromkeys((ast.List, ast.Tuple), lambda node: [self._of(each) for each in node.elts])
            | {ast.Call: self._call, ast.Compare: self._compare}
        )

    def eval(self, text: str, tree: ast.AST) -> Any:
        return self._simple.eval(text, previously_parsed=tree)

    def _of(self, node: ast.AST) -> Any:
        return self.eval("", node)

    def _field(self, node: ast.AST) -> Any:
        path = path_of(node)
        value: Any = self._item
        for step in path[1:] if len(path) > 1 and path[0] in (ITEM, self._source_name) else path:
            try:
                value = value[step]
            except (LookupError, TypeError):
                hint = did_you_mean(str(step), map(str, value)) if isinstance(value, Mapping) else ""
                raise NoValue(f"the item has no field '{step}'{hint}") from None
            if value is None:
                raise NoValue(f"the item's field '{step}' is null")
        return value

    def has(self, node: ast.AST) -> bool:
        try:
            return self._of(node) is not None
        except NoValue:
            return False

    def _compare(self, node: ast.Compare) -> Any:
        match node.ops, node.comparators:
            case [ast.Eq() | ast.Is()], [ast.Constant(value=None)]:
                return not self.has(node.left)
            case [ast.NotEq() | ast.IsNot()], [ast.Constant(value=None)]:
                return self.has(node.left)
        return self._plain_compare(node)

    def _call(self, call: ast.Call) -> Any:
        name = ast.unparse(call.func)
        if name == "count":
            return self._count(counted_by(call))
        if name == "has":
            return self.has(call.args[0])
        functions: dict[str, Callable[..., Any]] = {
            "age": lambda value: age(value, self._now),
            "len": len,
            "lower": lambda value: str(value).lower(),
            "abs": arithmetic(abs),
            "round": arithmetic(lambda value, digits=0: round(value, max(-15, min(int(digits), 15)))),
            "min": arithmetic(min),
            "max": arithmetic(max),
        }
        return functions[name](*map(self._of, call.args))
