"""The page that describes the API."""

import html
import json
import re
import shlex
from itertools import groupby, islice

import pytest

from tests.web.conftest import TOKEN


def example(page, name):
    return html.unescape(re.search(rf'<pre id="example-{name}">(.*?)</pre>', page.html, re.S)[1])


def request_of(command):
    """What curl would send."""
    program, *words, url = shlex.split(command.replace("\\\n", "").replace("$AMBIENT_TOKEN", TOKEN))
    options = list(zip(*[iter(word for word in words if word != "-N")] * 2, strict=True))
    assert program == "curl" and {flag for flag, _ in options} <= {"-X", "-H", "-d"}
    headers = dict(value.split(": ") for flag, value in options if flag == "-H")
    return {
        "method": dict(options).get("-X", "GET"),
        "url": url,
        "headers": headers,
        "content": dict(options).get("-d"),
    }


def fields_of(lines):
    return dict(line.split(": ", 1) for line in lines)


@pytest.mark.parametrize(("token", "words"), [(TOKEN, "the value of AMBIENT_TOKEN"), ("", "the token was generated")])
def test_it_says_where_the_token_is_and_never_shows_it(dashboard, token, words):
    page = dashboard.start(AMBIENT_TOKEN=token).get("/api/docs")
    assert words in page.text and "the link that ambient run prints" in page.text
    assert (token or dashboard.server.link.partition("token=")[2]) not in page.html


def test_its_examples_work_and_its_event_is_like_the_real_one(dashboard, bench):
    page, curl = dashboard.start().get("/api/docs"), dashboard.stranger
    shown = fields_of(example(page, "event").splitlines())
    bench.model.queue(json.loads(shown["data"])["text"])
    assert curl.request(**request_of(example(page, "get"))).status_code == 200
    with curl.stream(**request_of(example(page, "stream"))) as stream:
        assert curl.request(**request_of(example(page, "post"))).status_code == 202
        bench.drain()
        blocks = (fields_of(block) for filled, block in groupby(stream.iter_lines(), bool) if filled)
        real = next(event for event in islice(blocks, 3) if "Nothing does." in event.get("data", ""))
    assert real.keys() == shown.keys()
    told, sent = json.loads(shown["data"]), json.loads(real["data"])
    assert {key: type(value) for key, value in told.items()} == {key: type(value) for key, value in sent.items()}
    assert all(told[key] == sent[key] for key in ("kind", "to", "channel", "text", "status"))


def test_every_link_leads_to_something_that_ends(dashboard):
    page = dashboard.start().get("/api/docs")
    links, ids = {each["href"] for tag, each in page.tags if tag == "a"}, {each.get("id") for _, each in page.tags}
    assert {link[1:] for link in links if link[0] == "#"} <= ids and "/api/events" not in links
    assert {dashboard.browser.get(link).status_code for link in links if link[0] != "#"} == {200}
