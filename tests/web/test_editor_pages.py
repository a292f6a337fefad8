"""What safe editing may do to pages, and to the hosts that links from chat reach."""

import pytest

from tests.web.test_editing_rules import open_document

PAGES = """\
web: {allow: ["wiki.internal:8080", grafana.internal]}
sources:
  shop: {type: page, url: "http://127.0.0.1:9/shop"}
triggers: []
"""


@pytest.mark.parametrize(
    "old, new, ok",
    [
        (":8080", "", False),
        ("grafana.internal", "grafana.internal, db.internal", False),
        ('shop"', 'shop", render: true', False),
        (", grafana.internal", "", True),
        ('shop"', 'shop", select: main', True),
    ],
)
def test_it_may_neither_start_a_browser_nor_allow_a_host(bench, old, new, ok):
    verdict = open_document(bench.start(PAGES)).judge(PAGES.replace(old, new))
    assert not verdict.errors and (not verdict.objections) == ok, verdict.objections
