import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bot.config.shared import Shared
from bot.settings import Settings
from bot.sources import file, items, reader
from bot.sources.errors import SourceError
from bot.sources.kept import Kept

MINUTE = timedelta(minutes=1)


@pytest.fixture
def source(web):
    return {"type": "http", "url": web.route("/q", [{"id": 1}])}


def test_a_fresh_look_is_shared_and_an_older_one_is_not(desk, web, clock, source):
    slot = clock.now()
    desk.items(source, fresh_since=slot)[0]["id"] = "changed by its taker"
    clock.advance(MINUTE)
    assert (desk.ids(source, fresh_since=slot, last_run=slot), len(web.requests)) == (["1"], 1)
    desk.look(source, fresh_since=clock.now())
    desk.look(source)
    assert len(web.requests) == 3


def test_a_look_from_before_the_clock_was_set_back_is_not_fresh(desk, web, clock, source):
    desk.look(source)
    clock.advance(-timedelta(days=365))
    desk.look(source, fresh_since=clock.now())
    assert len(web.requests) == 2


def test_a_look_that_began_too_early_is_not_joined(desk, web, clock, source):
    shared, hang = desk.shared(source), web.hang()
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(desk.ids, shared)
        web.wait_for(lambda: web.requests)
        clock.advance(MINUTE)
        try:
            assert desk.ids(shared, fresh_since=clock.now()) == ["1"]
        finally:
            hang.release()
    assert slow.result() == ["1"] and len(web.requests) == 2


def test_threads_that_look_at_the_same_moment_send_one_request(desk, web, clock, source):
    shared, hang = desk.shared(source), web.hang()
    with ThreadPoolExecutor(8) as pool:
        looks = [pool.submit(desk.ids, shared, fresh_since=clock.now()) for _ in range(8)]
        web.wait_for(lambda: web.requests and all(look.running() or look.done() for look in looks))
        hang.release()
    assert ([look.result() for look in looks], len(web.requests)) == ([["1"]] * 8, 1)


def test_a_failure_is_not_served_again(desk, web, clock, source):
    web.fail()
    desk.failure(source, fresh_since=clock.now())
    assert desk.ids(source, fresh_since=clock.now()) == ["1"]


def test_looks_since_the_last_run_are_shared_only_when_they_cover_the_same_time(desk, web, clock, source):
    source["url"] += "?since={{ last_run }}"
    slot = clock.now()
    for last_run in (slot - MINUTE, slot - MINUTE, None):
        desk.look(source, fresh_since=slot, last_run=last_run)
    assert [request.query["since"] for request in web.requests] == ["2027-01-04T07:59:00Z", "2027-01-03T08:00:00Z"]
    clock.advance(timedelta(seconds=5))
    desk.look(source, fresh_since=slot, last_run=slot - MINUTE)
    assert len(web.requests) == 3


def test_the_fingerprint_follows_the_address_and_not_the_credentials(desk, source):
    plain = desk.look(source).fingerprint
    assert desk.look(source | {"headers": {"X-Key": "new"}, "timeout": "5s", "noun": "jobs"}).fingerprint == plain
    assert desk.look(source | {"url": source["url"] + "?other"}).fingerprint != plain


def test_an_unknown_or_broken_source_says_so(desk):
    assert "did you mean" in str(desk.failure("skill_draft")).lower()
    shared = Shared.parse({"sources": {"it": {"type": "rss", "url": "${FEED}"}}}, {})
    assert "FEED is not set" in str(desk.failure(shared))


def test_the_status_page_is_left_alone_when_it_is_switched_off(db, clock, web):
    off = reader.SourceReader(Settings.load({**web.env, "ANTHROPIC_STATUS_DISABLED": "true"}, None), db, clock)
    assert "anthropic-status" not in off.names(Shared())
    with pytest.raises(SourceError, match="ANTHROPIC_STATUS_DISABLED"):
        off.look("anthropic-status", Shared())
    assert not web.requests


def test_a_kind_that_hangs_is_given_up_on_and_does_not_pile_up(desk, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(file.FileSource, "read", lambda *_: released.wait())
    monkeypatch.setattr(reader, "GRACE_SECONDS", -0.99)
    causes = [str(desk.failure({"type": "file", "path": "x", "timeout": "1s"})) for _ in range(4)]
    released.set()
    assert causes == ["it did not answer within 1s"] * 3 + ["3 earlier looks at it still hang"]


def test_what_is_kept_stays_within_its_bound():
    kept = Kept(25_000)
    for key in "abac":
        kept.put(key, key, 10_000)
    assert [kept.get(key) for key in "abc"] == ["a", None, "c"]


def test_an_item_has_a_title_and_only_a_web_link():
    assert items.title({"id": "1", "title": " ", "name": "two\nlines"}) == "two lines"
    assert items.title({"id": "1", "name": 5}) == "1"
    assert items.url({"url": "javascript:alert(1)", "link": "https://example.com/a"}) == "https://example.com/a"


def test_long_ids_are_shortened_and_stay_apart():
    first, second = items.finished([{"id": "x" * 999 + end} for end in "ab"], frozenset())
    assert len(first["id"]) == len(second["id"]) == items.MAX_ID_CHARS
