from datetime import UTC, datetime

import pytest

from bot.config.expression_parts import is_about_a_level
from bot.config.expression_words import in_words
from bot.config.expressions import Expression, Lenient


@pytest.mark.parametrize(
    ("text", "words", "is_level"),
    [
        ("queue.depth > 1000", "depth is above 1,000", True),
        ("count(open-prs) == 0", "the number of open-prs is 0", True),
        ("item.number == 1412 and merged_at != null", "number is 1412 and merged at is set", False),
        ("'pay' in lower(item.title)", "title contains “pay”", False),
        ("age(mail.date) > 4h", "date is more than 4h ago", False),
        ("item.due < '2027-01-04'", "due is below “2027-01-04”", False),
        ("a and (b or item.c not in [1, 2])", "a is true and (b is true or c is none of 1, 2)", False),
        ("abs(item.drift) > 5", "abs(item.drift) > 5", True),
    ],
)
def test_a_condition_is_put_in_words_and_known_for_a_level(text, words, is_level):
    assert (in_words(Expression(text)), is_about_a_level(Expression(text))) == (words, is_level)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("item.gone > 1", False),
        ("item.owner == 'ana'", False),
        ("item.owner != 'ana'", True),
        ("'x' not in item.gone", True),
        ("not item.gone", True),
        ("item.owner.name == 'ana' or item.size == 1", True),
    ],
)
def test_a_lenient_condition_takes_a_missing_field_for_no_match(text, holds):
    assert Lenient(text).evaluate({"owner": None, "size": 1}, "prs", datetime.now(UTC), len) is holds


def test_a_source_is_renamed_outside_quotes_only():
    renamed = Expression("page.a > count(page) and 'page.' in page['page']").renamed("page", "shop")
    assert renamed.text == "item.a > count(shop) and 'page.' in item['page']"
