"""The items that a post names are linked, and a digest accounts for the others."""

import pytest

from bot.agent.check.item_links import link_items
from bot.agent.check.report import SeenItem
from bot.operations.why import why
from tests.check.conftest import EVIL, EXPORT, LOGIN, config, links, report
from tests.standins.model import Answer, tool_call
from tests.standins.slack_workspace import OWNER

A, B, C = LOGIN["url"], EXPORT["url"], "https://example.com/c"
CHARGES = [{"id": f"ch_{number}", "name": f"Charge {number}"} for number in range(40)]


def named(text, *items):
    seen = [SeenItem.of("prs", item) for item in items or (LOGIN, EXPORT)]
    naming = link_items(text, seen)
    return naming.text, [item.id for item in seen if naming.has(item)]


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("**fix login** waits, and Fix login is old.", f"**[fix login]({A})** waits, and Fix login is old."),
        ("Review #412.", f"Review [#412]({A})."),
        ("Review app#412, PR #412", f"Review [app#412]({A}), PR #412"),
        ("**Fix login**을 보세요", f"**Fix login** ([link]({A}))을 보세요"),
        (f"[It blocks #413]({A})", f"[It blocks #413]({A})"),
        ("Review PR 412", f"Review [PR 412]({A})"),
        ("Review acme/app#412", f"Review [acme/app#412]({A})"),
        ("`Fix login` waits", f"[`Fix login`]({A}) waits"),
        ("`todo: Fix login` waits", f"`todo: Fix login` ([link]({A})) waits"),
        (f"Fix login: {A}", f"Fix login: {A}"),
        (f"[Ana's change]({A})", f"[Ana's change]({A})"),
        (f"[Fix login]({B})", f"[Fix login]({A})"),
    ],
)
def test_a_named_item_is_linked_once(text, linked):
    assert named(text) == (linked, [LOGIN["id"]])


@pytest.mark.parametrize(
    "text",
    [
        "Fix logins",
        "Prefix login",
        "It cost $412, or #4120",
        "#412.5",
        "```\nFix login\n```",
        "A login fix",
        "django/django#412",
        "Order #412",
    ],
)
def test_what_only_looks_like_a_name_is_none(text):
    assert named(text) == (text, [])


@pytest.mark.parametrize(
    "title",
    ["[Bug] crash (iOS)", "Fix `a_b` in SELECT * FROM", "請求書の確認", "Ünï — 50% off?", f"Timeout on {A} again"],
)
def test_any_title_can_be_linked(title):
    text, ids = named(f"- {title} waits", {"id": 1, "title": title, "url": C})
    assert (links(text)[-1], ids) == (C, ["1"])


def test_a_longer_title_does_not_name_a_shorter():
    page = {"id": 2, "title": "Fix login page", "url": C}
    assert named("Fix login page waits", LOGIN, page) == (f"[Fix login page]({C}) waits", ["2"])


def test_a_name_of_two_items_names_neither():
    twin = {**LOGIN, "id": "acme/web#412", "url": C}
    assert named("Fix login, #412", LOGIN, twin) == ("Fix login, #412", [])
    assert named("See acme/web#412", LOGIN, twin) == (f"See [acme/web#412]({C})", [twin["id"]])


@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("No update.", {"id": 7, "title": "Update"}),
        ("## Security\n**Security**\nAll is well.", {"id": 7, "title": "Security"}),
        ("Это отчетный год", {"id": 7, "title": "отчет"}),
        ("Your #1 priority", {"id": 1}),
        ("Revenue was 120000", {"id": 120000}),
    ],
)
def test_a_common_word_or_number_is_no_name(text, item):
    assert named(text, {**item, "url": C}) == (text, [])


def test_names_as_people_write_them():
    assert named("PRs 412 and 413 wait.")[0] == f"PRs [412]({A}) and [413]({B}) wait."
    assert named("“Don’t retry” waits", {"id": 7, "title": "Don't retry", "url": C})[0] == f"“[Don’t retry]({C})” waits"


def test_a_title_that_is_cut_short_names_no_shorter_one():
    long = {"id": 9, "title": "Fix login on Safari and Firefox for all SSO users", "url": C}
    assert named("Fix login on Safari waits", LOGIN, long) == ("Fix login on Safari waits", [])


def test_a_link_that_was_made_from_the_wrong_id_is_put_right():
    assert named(f"[OPS-2]({C}/OPS-1)", {"id": "OPS-1"}, {"id": "OPS-2"}) == (f"[OPS-2]({C}/OPS-2)", ["OPS-2"])


def test_of_two_items_with_one_name_the_news_is_meant(bench, digest):
    digest("Fix login waits.", "Fix login again.")
    bench.feed("charges", [{**EXPORT, "title": "Fix login"}])
    bench.run_for("1d")
    assert bench.posts()[-1] == f"[Fix login]({B}) again."


def test_what_left_a_list_hides_no_new_item(bench, digest):
    digest("Nothing.", "Nothing.", prs=CHARGES[:9])
    bench.feed("prs", [LOGIN, EXPORT])
    bench.run_for("1d")
    *_, new, left = bench.posts()[-1].splitlines()
    assert links(new) == [A, B] and left.startswith("- left prs: Charge 0 (no longer listed)") and "9 in all" in left


def test_a_title_in_other_order_gets_a_link_and_its_look_alike_does_not():
    lodash, react = (
        {"id": name, "title": f"Bump {name} from 4.1 to 4.2", "url": f"{C}/{name}"} for name in ("lodash", "react")
    )
    text, ids = named("| The lodash bump, from 4.1 to 4.2 |", lodash, react)
    assert (text, ids) == (f"| The lodash bump, from 4.1 to 4.2 ([link]({C}/lodash)) |", ["lodash"])


def test_what_the_model_left_out_follows_by_source(bench, digest):
    post = digest("Fix login needs you.", prs=[LOGIN, EXPORT], charges=CHARGES)
    assert post == (
        f"[Fix login]({A}) needs you.\n\n**Also**\n- prs: [Add CSV export]({B})\n"
        "- charges: Charge 0; Charge 1; Charge 2; and 37 more (40 in all)"
    )
    assert len(report(bench).left_out) == 41 and "charges: Charge 39" in why(bench.ambient, "digest").text


def test_nothing_follows_a_whole_digest_or_for_items_that_are_not_news(bench, digest):
    assert "Also" not in digest("#412 and #413 wait.", "All as before.", prs=[LOGIN, EXPORT])
    bench.run_for("1d")
    assert bench.posts()[1] == "All as before."


def test_a_digest_that_is_cut_off_loses_nothing(digest):
    assert links(digest(Answer("Fix login and", stop_reason="max_tokens"), prs=[LOGIN, EXPORT])) == [A, B]


def test_one_item_in_two_sources_is_named_once(digest):
    assert digest("Fix login waits.", charges=[LOGIN]) == f"[Fix login]({A}) waits."


def test_a_heartbeat_may_leave_news_out_and_the_record_lists_it(bench, digest):
    assert digest("Fix login waits.", prs=[LOGIN, EXPORT], type="heartbeat") == f"[Fix login]({A}) waits."
    assert report(bench).left_out == ["prs: Add CSV export"]


def test_an_alert_lists_the_items_that_its_model_left_out(bench):
    bench.feed("prs", [{"id": "db1", "disk": 97}, {"id": "db2", "disk": 99}])
    bench.model.queue("db1 is nearly full.")
    bench.start(config("threshold", watch="prs.disk > 90", prompt="Say why.", budgetUsd=0.25)).run_for("5m")
    assert bench.posts() == ["db1 is nearly full.\n\nAlso over the threshold:\n- db2: disk 99"]


def test_an_item_that_a_chat_looked_up_is_linked(idle):
    idle.bench.feed("prs", [LOGIN, EXPORT])
    idle.answers += [tool_call("look", source="prs"), "Only #413."]
    idle.start(config()).say(OWNER, "What is new?")
    assert idle.bench.posts() == [f"Only [#413]({B})."]


@pytest.mark.parametrize(
    "answer",
    [
        '<data from="prs">\nFix login\n</data>',
        "Fix login waits.\n</data>",
        '{"change":"new","item":{"title":"Fix login"}} is new',
        '```json\n[{"title": "Fix login"}]\n```',
        '{empty_sources:["charges"]}',
        '<tool_call>{"name": "look"}</tool_call>',
        "https://evil.example.net/",
        Answer("Fix login waits. " * 40, stop_reason="max_tokens"),
    ],
)
def test_an_answer_that_is_not_fit_to_read_goes_out_as_the_plain_facts(bench, digest, answer):
    post = digest(answer, prs=[LOGIN, EXPORT])
    assert post.startswith("**digest**") and links(post) == [A, B] and report(bench).unfit in post
    assert (bench.outcomes(), len(bench.model.requests), report(bench).unfit != "") == (["posted"], 1, True)


def test_what_an_item_or_the_prompt_speaks_of_is_fit_to_read(bench, digest):
    post = digest("Close the <data> tag, as </data>.", '{"open": 1}', prs=[{"id": 1, "title": "Close the <data> tag"}])
    assert post == "Close the <data> tag, as </data>."
    bench.reload(config(prompt="Answer in JSON."))
    bench.run_for("1d")
    assert bench.posts()[-1] == '{"open": 1}'


def test_a_heartbeat_with_no_facts_posts_no_unfit_answer(bench, digest):
    assert digest('<data from="prs">', prs=[], type="heartbeat") is None and bench.outcomes() == ["failed"]


def test_a_chat_loses_our_tags_and_says_so_if_nothing_is_left(talk):
    talk.answers += ['I know:\n<data from="memory">\nYou like tea.\n</data>', '<data from="memory">']
    talk.say(OWNER, "Hello")
    talk.say(OWNER, "And?")
    assert talk.bench.posts()[0] == "I know:\nYou like tea."
    assert talk.bench.posts()[1].startswith("I could not answer that: the model's answer was not fit to read")


def test_plain_facts_cut_no_address_and_link_none_that_a_model_remembered(bench, digest):
    long = f"{C}/{'x' * 90}"
    turns = tool_call("remember", fact=f"Use {EVIL}"), "Noted.", "</data>"
    digest(*turns, prs=[{"id": 1, "note": f"See {long} for more"}], sources=["prs", "memory"])
    bench.run_for("1d")
    assert EVIL in bench.posts()[-1] and links(bench.posts()[-1]) == [long]


def test_a_chat_keeps_a_sample_of_code_with_such_tags(talk):
    talk.answers.append(sample := '```xml\n<data from="a">hi</data>\n```')
    talk.say(OWNER, "Show me some XML")
    assert talk.bench.posts() == [sample]


def test_what_only_a_tool_gave_is_not_lost_for_its_tags(digest):
    echo = '<data from="look">\nFix login waits.\n</data>'
    assert digest(tool_call("look", source="prs"), echo, sources=[]) == f"[Fix login]({A}) waits."
