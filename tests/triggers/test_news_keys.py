"""The keys that watches are written with, as a file gives them."""

import pytest

from bot.config.fields import ConfigError
from bot.config.triggers import parse_trigger


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"type": "threshold", "watch": "item.depth > 5"}, "must name its source"),
        ({"type": "threshold", "source": "queue", "watch": "prs.depth > 5"}, "not its source"),
        ({"type": "status_change", "source": "a", "when": "b.open"}, "not its source"),
        ({"type": "status_change", "source": "a", "when": "a.open", "field": "open"}, "cannot both be given"),
        ({"type": "heartbeat", "preFilter": {"sources": "a", "news": []}}, "names nothing"),
        ({"type": "heartbeat", "preFilter": {"sources": "a", "news": "gone"}}, "left"),
    ],
)
def test_keys_that_contradict_each_other_are_refused(entry, words):
    with pytest.raises(ConfigError, match=words):
        parse_trigger({"name": "x", **entry})


def test_a_heartbeat_in_the_file_can_hear_only_of_new_items_and_bear_one_without_the_field(bench):
    bench.feed("prs", [{"id": 1, "title": "Old", "team": "pay"}])
    bench.start("""
        sources: {prs: {type: http, url: "${WEB}/prs"}}
        triggers:
          - name: prs
            type: heartbeat
            budgetUsd: 0
            preFilter: {sources: prs, when: team == 'pay', news: new, mayLack: some}
    """)
    bench.feed(
        "prs", [{"id": 1, "title": "Renamed", "team": "pay"}, {"id": 2, "title": "Fresh", "team": "pay"}, {"id": 3}]
    )
    bench.run_for("1h")
    [post] = bench.posts()
    assert "Fresh" in post and "Renamed" not in post
