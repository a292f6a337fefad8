"""What the page source reads."""

import pytest

from bot.config.load import load
from bot.settings import Settings
from bot.sources import page_text
from bot.sources.charsets import decode_page
from bot.sources.page_number import number_in
from tests.standins.web import Response

HTML = {"Content-Type": "text/html"}


def page(web, body, headers=HTML, **keys):
    body = body.encode() if isinstance(body, str) else body
    return {"type": "page", "url": web.route("/p", handler=lambda _: Response(body, 200, headers)), **keys}


@pytest.mark.parametrize(
    "html, lines",
    [
        ("<title>T</title><style>p{}</style><p>a<script>b</script><!-- c --><noscript>d</noscript>", ["a"]),
        ("<p hidden>a<p style='color:red; DISPLAY: none'>b</p><template>c</template><dialog>d</dialog>e", ["e"]),
        ("<body style='visibility:hidden'>a", ["a"]),
        ("<h1>A</h1><p>b<b>c</b>\n  d&nbsp;e\u00adf<br>g<ul><li>h<li>i</ul>", ["A", "bc d ef", "g", "h", "i"]),
        ("<table><tr><th>Plan<th>Price<tr><td><p>Pro</p><td><td>$4<br>net</table>", ["Plan | Price", "Pro | $4 net"]),
        ("<table><tr><td><h1>A</h1>b<td><table><tr><td>c<td>d</table></table>", ["A", "b", "c | d"]),
        ("<pre>a\n  b</pre><button>c</button><input type=submit value=d><input value=e>", ["a", "b", "c d"]),
        ("<span>" * 5_000 + "deep", ["deep"]),
        ("<frameset></frameset>", []),
    ],
    ids=range(9),
)
def test_only_what_is_visible_becomes_lines(html, lines):
    assert page_text.read(html)["lines"] == lines


def test_each_selected_part_is_read_once_and_only_if_it_is_shown():
    html = "<div class=a>x<div class='a b'>y</div></div><div hidden><p class=a>no</div><span class=b>z</span>out"
    assert page_text.read(html, ".b, .a")["lines"] == ["x", "y", "z"]


@pytest.mark.parametrize(
    "body, label",
    [
        ("café €".encode(), None),
        ("café €".encode("cp1252"), None),
        ("café €".encode("cp1252"), "iso-8859-1"),
        ("café €".encode("utf-16"), "iso-8859-1"),
        ("<meta charset=koi8-r>café €".encode(), "utf-8"),
        ("<meta charset=utf-16>café €".encode(), "no such"),
        ("<!-- <meta charset=koi8-r> --><meta content='text/html; charset=iso-8859-15'>café €".encode("l9"), None),
    ],
)
def test_charsets_are_read_as_browsers_do(body, label):
    assert decode_page(body, label).endswith("café €")


@pytest.mark.parametrize(
    "text, number",
    [
        ("$1,299.50", 1299.5),
        ("1.299,50 €", 1299.5),
        ("1 299 kr", 1299),
        ("1.299 €", 1299),
        ("€ 1.299", 1299),
        ("49,9€", 49.9),
        ("₹1,29,999", 129999),
        ("Pro 2 | $49.00 a month for 5 users", 49),
        ("Queue: 1,200", 1200),
        ("rate 1.085", 1.085),
        ("$0.125", 0.125),
        ("-3 °C", -3),
        ("$10 or $20", None),
        ("3 of 5", None),
        ("version 1.2.3", None),
        ("Sold out", None),
    ],
)
def test_the_number_is_the_only_price_or_else_the_only_number(text, number):
    assert number_in(text) == number


def test_a_page_is_one_item(desk, web):
    html = "<title>Shop</title><nav>Home</nav><main><s>$59</s> $49<p>UPDATED 9:41<p>7 people are viewing</main>"
    source = page(web, html, select="main", ignoreLines=["Updated", "people*viewing"])
    assert desk.items(source) == [
        {"id": "page", "title": "Shop", "url": source["url"], "number": 49, "text": "$59 $49"}
    ]


def test_plain_text_keeps_its_lines_and_a_file_is_refused(desk, web):
    assert desk.items(page(web, "a <b>\n\n c", {"Content-Type": "text/plain"}))[0]["text"] == "a <b>\nc"
    assert "not a web page or text" in str(desk.failure(page(web, "%PDF-1.7", {"Content-Type": "application/pdf"})))


def test_the_link_holds_no_secret(desk, web):
    url = page(web, "<p>a")["url"]
    assert desk.items({"type": "page", "url": url.replace("//", "//me:hunter22@") + "?k=${TOKEN}"})[0]["url"] == url


def test_an_empty_page_has_no_item_but_a_selector_that_matches_nothing_fails(desk, web):
    look = desk.look(page(web, "", select="#plans"))
    assert (look.items, look.complete) == ([], False) and "no text" in look.problems[0]
    assert "'#plans' matches nothing" in str(desk.failure(page(web, "<p>Other", select="#plans")))
    assert "render: true" in str(desk.failure(page(web, "<script src=app.js></script>", select="#plans")))


def test_a_page_that_takes_long_to_parse_is_ended(desk, web):
    assert "within 1s" in str(desk.failure(page(web, "<div>" * 2_000_000, timeout="1s")))


@pytest.mark.parametrize(
    "line, words",
    [
        ("select: 'div >> ['", "not a CSS selector"),
        ("select: #plans", "is empty"),
        ("ignoreLines: ['*']", "would match every line"),
    ],
)
def test_a_bad_key_is_an_error_at_its_line(tmp_path, line, words):
    path = tmp_path / "triggers.yaml"
    path.write_text(f"triggers: []\nsources:\n  it:\n    type: page\n    url: http://127.0.0.1:9/\n    {line}\n")
    (error,) = load(path, Settings.load({}, None)).errors
    assert error.line == 6 and words in error.message
