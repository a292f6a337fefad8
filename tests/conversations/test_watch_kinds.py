"""What people ask to be told of becomes the cheapest trigger that does it."""

import pytest

from bot.store.tables import Trigger
from bot.triggers import watches
from tests.conversations.watching import CHECKOUT, DEEP, approve, ask, card, error, posts, posts_after, start, watch
from tests.standins.github import GitHub
from tests.standins.slack_workspace import MEMBER

HTML = {"content-type": "text/html"}


@pytest.fixture
def talk(idle):
    return start(idle)


def live(talk):
    with talk.bench.db.read() as session:
        return watches.live(session)


def test_a_level_becomes_a_threshold_that_needs_no_model_and_outlives_a_restart(talk, bench):
    ask(talk, **DEEP)
    assert card(talk).shown.splitlines() == [
        "Watches: the source queue",
        "Speaks: when depth is above 1,000, and when that is over",
        "Exactly: queue.depth > 1000",
        "Now: 1 item: mail (depth 12). It holds for none.",
        "Last week: there is no history of this source yet, so I cannot say how often it would have spoken.",
        "Looks: every 1m",
        "Cost: free ($0.00). It needs no model.",
        "Posts: as a DM",
        "Ends: when it is deleted",
    ]
    assert bench.rows(Trigger) == []
    bench.restart()
    approve(talk)
    assert [(each.name, each.type) for each in live(talk)] == [("queue depth", "threshold")]
    [alert] = posts_after(talk, "queue", [{"id": "mail", "a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "depth": 1200}], "2m")
    assert alert.startswith("🔴 **queue depth**: depth is above 1,000\n- mail: depth 1200\n\n_This watch was [asked")
    assert posts_after(talk, "queue", [{"id": "mail", "depth": 1300}], "2m") == []
    assert posts_after(talk, "queue", [{"id": "mail", "depth": None}], "2m") == []
    assert posts_after(talk, "queue", [{"id": "mail", "depth": 3}], "2m") == ["🟢 **Recovered**: mail: depth 3"]
    assert talk.asked("trigger") == [] and live(talk)[0].failures == 0


def test_a_level_that_holds_already_is_said_on_the_card_and_then_posted(talk, bench):
    shown = watch(talk, source="queue", when="depth >= 10", once=True)
    assert "It holds already for mail (depth 12), so it will speak at once, and end." in shown
    assert len(posts(talk)) == 1 and live(talk) == []


def test_a_count_is_a_threshold_too(talk):
    assert "2 errors. It does not hold." in watch(talk, source="errors", when="count(errors) > 2", **{"for": "2m"})
    three = [error(n, "Boom") for n in range(3)]
    assert posts_after(talk, "errors", three, "1m") == []
    [alert] = posts_after(talk, "errors", three, "3m")
    assert "the number of errors is above 2" in alert and "count 3" in alert


def test_new_items_that_match_are_posted_once_each_and_never_recover(talk):
    assert "It holds already for Checkout is slow, which will not be posted." in watch(
        talk, name="Checkout", **CHECKOUT
    )
    items = [error(2, "Checkout is slow", count=9), error(3, "Search broke"), error(4, "CHECKOUT *failed*")]
    [post] = posts_after(talk, "errors", items)
    assert post.startswith("**Checkout**\n- [CHECKOUT \\*failed\\*](https://example.com/4) (new): count 1\n\n_This")
    assert posts_after(talk, "errors", [error(4, "Checkout failed again", count=50)]) == []
    assert posts_after(talk, "errors", [], "20m") == [] and talk.asked("trigger") == []


def test_an_item_that_lacks_a_field_or_has_it_null_stops_nothing(talk, bench):
    bench.feed("errors", [error(1, "Slow", culprit="db")])
    watch(talk, source="errors", when="'pay' in item.culprit or 'pay' in item.title")
    assert posts_after(talk, "errors", [error(2, "Other")]) == [] and live(talk)[0].failures == 0
    [post] = posts_after(talk, "errors", [error(2, "Other"), error(3, "pay fails", culprit=None)])
    assert "pay fails" in post and "Other" not in post


@pytest.mark.parametrize("wish", [{"when": "'pay' in item.title"}, {"field": "title"}])
def test_a_field_that_its_source_renames_is_a_failure_and_not_silence(talk, bench, wish):
    watch(talk, source="errors", **wish)
    posts_after(talk, "errors", [{"id": 3, "headline": "pay fails"}])
    assert "has the field 'title'" in live(talk)[0].last_error


def test_a_field_that_an_empty_source_could_not_prove_fails_aloud_at_its_first_items(talk, bench):
    bench.feed("errors", [])
    assert "it is empty, so its fields could not be checked" in watch(talk, source="errors", when="'x' in item.titel")
    posts_after(talk, "errors", [error(1, "x")])
    assert "no item of errors has the field 'titel'" in live(talk)[0].last_error


def test_a_state_speaks_when_it_comes_to_hold_and_says_what_changed(talk, bench):
    bench.feed("errors", [error(412, "Add SSO", state="open"), error(413, "Other", state="open")])
    watch(talk, source="errors", when="errors.id == 412 and errors.state == 'merged'")
    [post] = posts_after(talk, "errors", [error(412, "Add SSO", state="merged"), error(413, "Other", state="merged")])
    assert "[Add SSO](https://example.com/412): state open → merged" in post and "Other" not in post
    assert posts_after(talk, "errors", [error(412, "Add SSO", state="merged", count=2)]) == []


def test_a_merge_is_told_from_the_open_list_and_from_the_merged_list(talk, bench):
    github = GitHub(bench.web)
    ours, other = github.pull(), github.pull()
    assert "give `on`: gone" in ask(talk, source="prs", when=f"item.number == {ours} and item.state == 'merged'")
    assert "may have left already" in ask(talk, source="prs", when="item.number == 99", on="gone")
    assert "Ends: after its first post" in watch(talk, name="a", source="prs", when=f"number == {ours}", on="gone")
    assert "leaves the list" in watch(talk, name="b", source="prs", when=f"number == {ours}")
    watch(talk, name="c", source="merged", when=f"number == {ours}")
    github.close(other, merged=True)
    assert posts(talk, "20m") == []
    github.close(ours, merged=True)
    a, b, c = sorted(posts(talk, "25m"))
    assert "/pull/1) (merged)" in a and "/pull/1) (merged)" in b and "/pull/1) (new)" in c
    assert [each.name for each in live(talk)] == ["b", "c"]


def test_an_item_of_unknown_fate_has_left_only_after_three_looks(talk, bench):
    watch(talk, source="errors", on="gone")
    assert posts_after(talk, "errors", [error(2, "Checkout is slow"), error(3, "New")], "11m") == []
    [post] = posts_after(talk, "errors", [error(2, "Checkout is slow")], "5m")
    assert "[Login timed out](https://example.com/1) (no longer listed)" in post


def test_a_field_becomes_a_status_change(talk):
    watch(talk, source="errors", field="title")
    [post] = posts_after(
        talk, "errors", [error(1, "Login works", count=5), error(2, "Checkout is slow"), {"id": 3}], "2m"
    )
    assert "title Login timed out → Login works" in post and live(talk)[0].type == "status_change"


def test_a_status_page_gives_its_incidents_and_when_chooses_among_them(talk, bench):
    page = bench.web.statuspage()
    page.resolve(page.open("Old outage", impact="major"))
    assert "no such incident is open" in watch(talk, source="anthropic-status", when="item.impact == 'major'")
    page.open("A hiccup")
    incident = page.open("Elevated errors", impact="major")
    bench.run_for("2m")
    page.resolve(incident)
    opened, resolved = posts(talk, "2m")
    assert "Elevated errors" in opened and "resolved" in resolved


def test_a_change_while_the_card_waits_is_not_lost(talk, bench):
    ask(talk, source="errors")
    assert posts_after(talk, "errors", [error(2, "Checkout is slow"), error(3, "Came meanwhile")], "1h") == []
    approve(talk)
    [post] = posts(talk)
    assert "Came meanwhile" in post and "Checkout" not in post and card(talk).proposal["baseline"] == []


def test_a_prompt_wakes_a_model_only_for_news_and_stays_text(talk, bench):
    prompt = "Is it bad for {team} {{ 7*7 }} ${SLACK_BOT_TOKEN}?"
    ask(talk, MEMBER, prompt=prompt, **CHECKOUT)
    assert prompt in card(talk).shown and "only when there is news, for at most $0.25" in card(talk).shown
    approve(talk, MEMBER)
    assert posts_after(talk, "errors", [error(3, "Search broke")]) == [] and talk.asked("trigger") == []
    assert len(posts_after(talk, "errors", [error(4, "Checkout broke")], "11m")) == 1
    [request] = talk.asked("trigger")
    assert prompt in request.prompt and "watch" not in request.tools and live(talk)[0].spec["priority"] == "low"


def test_a_pasted_page_tells_its_changed_lines_and_its_number_can_be_a_level(talk, bench):
    def serve(price):
        bench.web.route("/pricing", text=f"<title>Plans</title><p>Hello<p class=price>${price}", headers=HTML)

    serve(120)
    pasted = {"url": f"{bench.web.url}/pricing", "said": f"watch {bench.web.url}/pricing"}
    assert "only a link that a person pasted" in ask(talk, url=pasted["url"])
    assert "15m or more" in ask(talk, every="5m", **pasted)
    assert "Now: 2 lines: “Hello / $120”." in watch(talk, name="a", **pasted)
    assert "Only: .price" in watch(talk, name="b", select=".price", when="page.number < 100", **pasted)
    serve(99)
    lines, level = sorted(posts(talk, "16m"))
    assert "“$120” → “$99”" in lines and "number 99" in level


def test_a_pasted_json_link_is_judged_under_any_name(talk, bench):
    bench.feed("jobs", {"jobs": [{"key": "a", "ok": True}]})
    url = f"{bench.web.url}/jobs"
    assert "as JSON" in watch(talk, said=url, url=url, items="jobs", id="key", when="jobs.ok == false")
    [post] = posts_after(talk, "jobs", {"jobs": [{"key": "a", "ok": False}]}, "16m")
    assert "ok true → false" in post


def test_a_probe_that_is_down_is_a_level_too(idle, bench):
    bench.web.route("/health", text="fine")
    talk = start(idle, 'sources: {site: {type: probe, url: "${WEB}/health"}}')
    watch(talk, source="site", when="site.ok == false")
    bench.web.fail("/health", 503, times=2)
    alert, recovery = posts(talk, "4m")
    assert alert.startswith("🔴") and recovery.startswith("🟢 **Recovered**")
