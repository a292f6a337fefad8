"""A changed text reaches the model as its changed lines."""

import hashlib
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.delivery.text import literal
from bot.simulation.model import finds_nothing
from bot.store.tables import Cursor
from bot.triggers import diffs, kept_texts

WATCH = """
    sources: {doc: {type: file, path: doc.md}, feed: {type: http, url: "${WEB}/feed"}}
    triggers: [{name: watch, type: heartbeat, every: 1h, %s}]
"""


def prose(count, salt=""):
    return [f"Clause {n} says {hashlib.md5(f'{salt}{n}'.encode()).hexdigest()}." for n in range(count)]


def save(bench, lines, between="\n"):
    bench.write(between.join(lines), "doc.md")


def watching(bench, lines, more="preFilter: doc", between="\n", **options):
    save(bench, lines, between)
    bench.start(WATCH % more, **options).run_for("61m")


def told(bench):
    """The one item of the last request."""
    (line,) = (line for line in bench.model.requests[-1].prompt.splitlines() if line.startswith('{"change"'))
    return json.loads(line)


def diff_of(old, new):
    old, new = diffs.lines_of(old), diffs.lines_of(new)
    return diffs.written(diffs.changes(old, new), old, new)


@pytest.mark.parametrize("between", ["\n", " "])
def test_a_change_far_down_a_long_text_comes_with_a_little_context(bench, between):
    lines = prose(2_000)
    watching(bench, lines, between=between)
    save(bench, [*lines[:1_800], "The price is now $49.", *lines[1_801:]], between)
    bench.restart().run_for("2h")
    (request,) = bench.model.requests
    before, after = (["  " + line for line in part] for part in (lines[1_798:1_800], lines[1_801:1_803]))
    expected = ["…", *before, f"- {lines[1_800]}", "+ The price is now $49.", *after]
    assert told(bench)["item"]["changed_lines"]["text"].splitlines() == expected
    assert "previous" not in told(bench) and len(request.prompt) < 1_200 and not finds_nothing(request.body)


def test_of_a_text_too_long_to_keep_the_new_lines_are_shown_and_the_old_counted(bench):
    lines = prose(12_000)
    watching(bench, lines)
    assert len(json.dumps(bench.rows(Cursor)[0].state)) < kept_texts.MAX_PACKED
    save(bench, [*lines[:5], "First edit.", *lines[5:11_000], "Second edit.", *lines[11_002:]])
    bench.run_for("1h")
    changed = [line for line in told(bench)["item"]["changed_lines"]["text"].splitlines() if line[0] in "+-"]
    assert changed == ["+ First edit.", "- (2 lines, not shown)", "+ Second edit."]


def test_a_nested_text_is_compared_too_and_what_a_source_keeps_is_bounded(bench):
    items = [{"id": n, "title": f"Ticket {n}", "fields": {"body": "\n".join(prose(200, n))}} for n in range(100)]
    bench.feed("feed", items)
    watching(bench, [], "preFilter: feed")
    assert len(json.dumps(bench.rows(Cursor)[0].state)) < kept_texts.MAX_PACKED_IN_ALL + 100 * 400
    items[0]["fields"]["body"] += "\nStill broken."
    bench.feed("feed", items)
    bench.run_for("1h")
    item = told(bench)["item"]
    assert item["changed_lines"]["fields.body"].endswith("\n+ Still broken.") and len(item["fields"]["body"]) < 100


def test_a_quiet_poll_packs_nothing_and_writes_no_mark(bench, monkeypatch):
    watching(bench, prose(100))
    versions = bench.rows(Cursor)[0].versions
    monkeypatch.delattr(zlib, "compress")
    bench.run_for("3h")
    assert set(bench.outcomes()) == {"quiet"} and bench.rows(Cursor)[0].versions == versions


def test_a_released_mark_is_no_news_and_learns_its_text(bench):
    lines = prose(100)
    watching(bench, lines)
    with bench.db.write() as session:
        cursor = session.get(Cursor, (bench.trigger("watch").id, "doc"))
        cursor.state = {key: {"fields": mark["fields"], "all": mark["all"]} for key, mark in cursor.state.items()}
    bench.run_for("1h")
    assert not bench.model.requests
    save(bench, [*lines, "An addition."])
    bench.run_for("1h")
    assert told(bench)["item"]["changed_lines"]["text"].endswith("+ An addition.")


def test_a_template_gets_the_whole_item_and_the_start_of_its_previous_text(bench):
    lines = prose(100)
    watching(
        bench, lines, 'preFilter: doc, message: "{{ previous.text[:8] }} / {{ item.text[-7:] }} / {{ item | length }}"'
    )
    save(bench, [*lines, "The end"])
    bench.run_for("1h")
    assert bench.posts() == ["Clause 0 / The end / 4"]


def test_a_removed_line_shows_no_secret_though_it_became_one_after_it_was_kept(bench):
    secret = "sk-" + "a1b2c3" * 8
    lines = [*prose(20), "x" * (diffs.MAX_LINE_CHARS - 30) + f" {secret}"]
    watching(bench, lines)
    save(bench, lines[:-1])
    bench.write(WATCH.replace('/feed"', '/feed", headers: {Authorization: "${FEED_TOKEN}"}') % "preFilter: doc")
    bench.restart(FEED_TOKEN=secret).run_for("1h")
    assert "- xxx" in bench.model.requests[0].prompt and "a1b2c3" not in bench.model.requests[0].text


def test_a_long_line_is_shown_where_it_differs():
    start, end = "word " * 900, " more" * 900
    removed, added = diff_of(f"{start}ten{end}", f"{start}nine{end}").splitlines()
    assert "word ten more" in removed and "word nine more" in added and len(added) < 200


def test_a_rewritten_text_is_bounded_and_shows_what_it_now_says():
    diff = diff_of("\n".join(prose(500)), "\n".join(prose(500, "new")))
    assert f"+ {prose(1, 'new')[0]}" in diff and diff.endswith("more changed lines") and len(diff) < 4_100


def test_other_line_endings_and_blank_lines_are_only_spacing():
    assert diff_of("one\ntwo", "one \r\n\r\ntwo") == diffs.ONLY_SPACING


@pytest.mark.parametrize("max_pairs", [0, diffs.MAX_PAIRS])
@given(old=st.lists(st.sampled_from("abcde")), new=st.lists(st.sampled_from("abcde")))
def test_the_changes_turn_the_old_lines_into_the_new(max_pairs, old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diffs, "MAX_PAIRS", max_pairs)
        found = diffs.changes(old, new)
    for a, b, c, d in reversed(found):
        old[a:b] = new[c:d]
    assert old == new


def test_a_plain_post_shows_the_changed_lines(bench):
    lines = prose(500)
    watching(bench, lines, model=False)
    save(bench, [*lines[:400], "The price is *now* $49.", *lines[401:]])
    bench.run_for("1h")
    assert f"text removed “{lines[400]}”, added “{literal('The price is *now* $49.')}”" in bench.posts()[0]
