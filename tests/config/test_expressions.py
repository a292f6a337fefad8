from datetime import UTC, datetime

import pytest

from bot.config.expressions import Expression, ExpressionError

NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)
ITEM = {
    "depth": 1200,
    "used": "97.5",
    "name": "Mail",
    "from": "ann@example.com",
    "labels": ["bug", 7],
    "owner": {"login": "ann"},
    "a b": True,
    "closed_at": None,
    "date": "2027-01-04T08:00:00+01:00",
    "stamp": int(NOW.timestamp() - 90) * 1000,
}


def value(text):
    return Expression(text).value(ITEM, "q", NOW, {"prs": 3, "anthropic-status": 0}.__getitem__)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("q.depth >= 1000", True),
        ("depth > 1200", False),
        ("q.used > 100", False),
        ("q.used == 97.5", True),
        ("q.depth / 100 - 2", 10),
        ("q.name == 'Mail' AND NOT q.depth < 5", True),
        ("lower(q.name) in ['mail', 'chat']", True),
        ("'bug' in q.labels and '7' in q.labels", True),
        ("'@example.com' in q.from", True),
        ("item.owner.login", "ann"),
        ("q['a b'] == true", True),
        ("q.closed_at == null and q.absent == null and q.name != null", True),
        ("has(q.absent) and q.absent > 1", False),
        ("age(q.date)", 5 * 3600),
        ("age(q.date) > 4h30m and age(q.date) < '1 day'", True),
        ("age(q.stamp)", 90),
        ("count(prs) + count(anthropic-status)", 3),
        ("max(len(q.labels), round(q.used), abs(-1))", 98),
        ("q.name == 'a # 4h'", False),
    ],
)
def test_an_expression_is_worked_out_for_an_item(text, expected):
    assert value(text) == expected


def test_an_expression_knows_its_sources():
    both, counting = Expression("count(prs) > 0 and anthropic-status.open"), Expression("count(prs) == 0")
    assert (both.source, both.sources, both.per_item) == ("anthropic-status", ("anthropic-status", "prs"), True)
    assert (counting.source, counting.per_item) == ("prs", False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q.dept > 1", "did you mean 'depth'"),
        ("q.closed_at > 1", "is null"),
        ("q.name > 1", "not a number"),
        ("q.name * 1000000000", "not a number"),
        ("age(q.name) > 1h", "not a time"),
        ("q.depth / 0", "cannot be worked out"),
        ("q.name.__class__", "no field"),
    ],
)
def test_what_cannot_be_judged_is_an_error_and_not_false(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        value(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q.depth = 1", "compare with =="),
        ("q.a && q.b", "in words"),
        ("q.a > 1 # and more", "not a valid"),
        ("a.x > b.y", "one item at a time"),
        ("cont(prs)", "did you mean 'count'"),
        ("open('x')", "unknown function"),
        ("q.name.upper()", "unknown function"),
        ("9 ** 9 ** 9", "not available"),
        ("[x for x in q.labels]", "not available"),
        ("-" * 100 + "1", "nested deeper"),
        ("1 + " * 300 + "1", "longer than the limit"),
    ],
)
def test_what_the_language_lacks_is_refused_when_it_is_read(text, cause):
    with pytest.raises(ExpressionError, match=cause):
        Expression(text)
