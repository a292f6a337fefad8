import html as entities
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.delivery import blocks
from bot.delivery.text import code_block, html, link, literal, plain
from tests.standins.slack_blocks import check_blocks, pings

PIECES = [
    *"*_~`[]()<>!#-+=|\\&:.1a é\n",
    "    ",
    "```",
    "<!channel>",
    "<@U123>",
    "@here",
    "&amp;",
    "https://a.example/",
]
tricky = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def shown(markdown):
    return "\n".join(block["text"]["text"] for block in blocks.sections(markdown))


@pytest.mark.parametrize(
    ("markdown", "mrkdwn"),
    [
        ("**bold** *it* ~~gone~~ `a<b`", "*bold* _it_ ~gone~ `a&lt;b`"),
        ("**two\nlines**", "*two*\n*lines*"),
        ("## A **big** day", "*A big day*"),
        ("[a](https://example.com/?x=1&y=2)", "<https://example.com/?x=1&amp;y=2|a>"),
        ("[a > b](mailto:a@example.com)", "<mailto:a@example.com|a &gt; b>"),
        (
            "See https://example.com/a_(b), (https://x.example).",
            "See <https://example.com/a_(b)>, (<https://x.example>).",
        ),
        ("[x](!channel) [y](javascript:alert(1))", "[x](!channel) [y](javascript:alert(1))"),
        ("- a\n  - b\n- c", "• a\n    • b\n• c"),
        ("3. a\n4. b", "3. a\n4. b"),
        ("> said\n> twice", "> said\n> twice"),
        ("```py\nif a < b:\n    *c*\n```", "```\nif a &lt; b:\n    *c*\n```"),
        ("1. run\n   ```\n   ls\n   ```\n2. look", "1. run\n\n```\nls\n```\n\n2. look"),
        ("snake_case_name and 2 * 3 * 4", "snake_case_name and 2 * 3 * 4"),
        (literal("*.py and *.md"), "\xad*\xad.py and *.md"),
        ("[1]: https://example.com/a", "[1]: <https://example.com/a>"),
        (
            "| Queue | Jobs |\n|---|--:|\n| **mail** | 1200 |\n| 日本 | 7 |",
            "```\nQueue  Jobs\n-----  ----\nmail   1200\n日本   7\n```",
        ),
        ("| PR | Age |\n|---|---|\n| [#1](https://x.example) | 3d |", "• PR: <https://x.example|#1> · Age: 3d"),
    ],
)
def test_markdown_becomes_mrkdwn(markdown, mrkdwn):
    assert shown(markdown) == mrkdwn


@given(tricky)
def test_a_literal_reads_back_as_itself(text):
    assert plain(literal(text)).split() == text.split()
    assert set(re.findall(r"<(\w+)", html(literal(text)))) <= {"p", "br"}


@given(tricky.filter(str.strip))
def test_nothing_closes_a_code_block(text):
    assert plain(code_block(text)) == text.removesuffix("\n")
    assert shown(code_block(text)).count("```") == 2


@given(tricky, st.sampled_from([1, 300]))
def test_any_text_makes_valid_blocks_that_ping_nobody(text, times):
    for post in blocks.posts(text * times, footer=text * times):
        check_blocks(post.blocks)
        assert not pings(post.fallback, post.blocks) | pings(post.as_text(), [])
        assert 0 < len(post.fallback) <= 4000


@pytest.mark.parametrize(
    "markdown",
    [
        "x" * 30_000,
        "x& " * 9000,
        "x😀" * 9000,
        "x, a paragraph of its own\n\n" * 1000,
        code_block("x<\n" * 9000),
        "- x, an item of a long list\n" * 1000,
        "[x](https://a.b/c) " * 800,
    ],
    ids=["one word", "entities", "emoji", "paragraphs", "code", "list", "links"],
)
def test_a_long_text_is_split_and_never_cut(markdown):
    texts = []
    for post in blocks.posts(markdown):
        check_blocks(post.blocks)
        texts += [block["text"]["text"] for block in post.blocks if block["type"] == "section"]
    assert "".join(texts).count("x") == markdown.count("x")
    assert "".join(map(entities.unescape, texts)).count("&") == markdown.count("&")
    assert all(text.count("```") in (0, 2) and text.count("<") == text.count(">") for text in texts)


@pytest.mark.parametrize("markdown", [">" * 150 + " deep", "- " * 150 + "deep", "*" * 3000 + "deep" + "*" * 3000])
def test_absurd_nesting_loses_no_words(markdown):
    assert all("deep" in render(markdown) for render in (shown, plain, html))


def test_buttons_that_share_an_action_get_blocks_of_their_own():
    buttons = [{"action": "forget", "label": "Forget " * 20, "value": str(n), "style": None} for n in range(3)]
    check_blocks(blocks.actions(buttons))
    assert len(blocks.actions(buttons)) == 3


def test_only_web_and_mail_addresses_become_links():
    assert html(link("a]b", "https://x.example/(a b)")) == '<p><a href="https://x.example/%28a%20b%29">a]b</a></p>\n'
    assert link("x", "javascript:alert(1)") == link("x", None) == "x"
    page = html("<script>a()</script> [x](data:text/html,a) <slack://open> ![i](https://x.example/i.png)")
    assert re.findall(r"<(\w+)", page) == ["p", "a"]
