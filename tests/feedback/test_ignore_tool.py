"""A rule that is asked for in words."""

import pytest

from bot.store.tables import Rule
from tests.feedback.conftest import BACKLOG, IN_DM, IN_OPS, NO_BOT, WITH_MODEL, config, pr
from tests.standins.slack import APPROVER, MEMBER, OWNER

YES = "white_check_mark"


@pytest.mark.parametrize("under_the_post", [True, False])
def test_the_model_is_told_the_trigger_and_its_fields_and_a_yes_makes_the_rule(team, under_the_post):
    post = team.begin(WITH_MODEL).news(pr(3))
    [result] = team.ignore({"when": NO_BOT}, under=post if under_the_post else None)
    request = team.asked("chat")[0]
    assert '{"trigger":"reviews","item_fields":"id, title, author","bots":["dependabot[bot]"]}' in request.prompt
    assert "`ignore`" in request.system and "ignore" in request.tools
    assert result.startswith("Nothing is hidden yet") and team.rules() == []

    team.react(OWNER, team.card, YES)
    calls = len(team.asked("trigger"))
    assert team.news(pr(4)) is None and len(team.asked("trigger")) == calls
    assert team.ignore({"when": NO_BOT}) == ["reviews has that rule already."] and team.cards() == ["approved"]


MISTAKES = [
    (
        {"when": "item.autor == 'x'"},
        'has the field autor. They have these:\n<data from="fields">\nid, title, author',
    ),
    ({"when": "item.author = 'x'"}, "compare with =="),
    ({"when": "user.login == 'x'"}, "not among the trigger's sources (prs)"),
    ({"when": "count(prs) > 1"}, "one item at a time"),
    ({"when": "item.author > 5"}, "cannot be judged for any item"),
    ({"when": "item.author == 'Dependabot'"}, '["dependabot[bot]"]'),
    ({"when": NO_BOT, "trigger": "review"}, "did you mean"),
    ({"when": NO_BOT, "instruction": "Be brief."}, "either"),
    ({}, "either"),
    ({"when": 5}, "as text"),
    ({"instruction": "Skip dull ones."}, "uses no model"),
]


def test_a_mistake_goes_back_to_the_model(team):
    team.begin().news(pr(3))
    for call, words in MISTAKES:
        assert words in team.ignore(call)[0]
    assert team.cards() == []
    team.ignore(MISTAKES[0][0], {"when": "prs.author == 'dependabot[bot]'"})
    assert team.cards() == ["pending"]


def test_a_near_miss_that_is_sent_again_is_meant_and_a_repeated_call_makes_one_card(team):
    team.begin().news(pr(3, "bobby"))
    team.ignore(*[{"when": "item.author == 'bob'"}] * 3)
    assert team.cards() == ["pending"] and "0 of 3 in the source now" in team.card.visible


def test_the_card_warns_of_a_rule_that_hides_everything(team):
    team.begin().ignore({"when": "item.author != 'zed'"})
    assert "It hides everything" in team.card.visible
    assert "cannot say what it would have hidden last week" in team.card.visible


def test_an_instruction_reaches_that_triggers_model_after_a_yes(team):
    post = team.begin(WITH_MODEL).news(pr(3))
    [too_long, _] = team.ignore({"instruction": "x" * 501}, {"instruction": "Leave out\nroutine work."}, under=post)
    assert "limit of 500" in too_long and "saves no money" in team.card.visible
    team.react(OWNER, team.card, YES)
    team.news(pr(4))
    assert team.rules() == ["Leave out routine work."] and "Leave out routine work." in team.asked("trigger")[-1].text


@pytest.mark.parametrize("how", ["under its alert", "by name", "neither"])
def test_an_alert_is_silenced_only_where_that_is_asked_for(team, how):
    alert = team.begin(BACKLOG).alert()
    text = "Keep the test queue out of the mail backlog" if how == "by name" else "Stop telling me about tests"
    call = {"trigger": "mail_backlog", "when": "item.id == 'test'"}
    [result] = team.ignore(call, text=text, under=alert if how == "under its alert" else None)
    if how == "neither":
        assert "raises alerts" in result and team.cards() == []
    else:
        assert "This silences alerts" in team.card.visible
        team.react(OWNER, team.card, YES)
        assert team.bench.rows(Rule)[0].hides_alerts


def test_others_are_told_who_can(team):
    post = team.begin(IN_OPS).news(pr(3))
    assert team.ignore({"when": NO_BOT}, person=MEMBER, under=post) == ["Only an approver can give reviews a rule."]
    assert team.cards() == []


def test_asked_in_a_channel_about_a_trigger_of_ones_dm_the_card_goes_to_that_dm(team):
    team.begin().news(pr(3))
    [result] = team.ignore({"when": NO_BOT}, channel="#general")
    assert "their DM" in result and team.card.channel == team.bench.slack.channel(OWNER).id
    assert not team.bench.slack.messages("#general", containing="reviews")


def test_a_place_that_may_not_read_the_source_learns_only_what_was_posted_there(team):
    entry = IN_OPS.replace(
        "budgetUsd: 0", "message: '{% if item.id == \"3\" %}{{ item.title }}{% else %}One more{% endif %}'"
    )
    post = team.begin(entry, readers="owner").news(pr(3, note="SECRET-A"), pr(4, title="SECRET-B", note="SECRET-C"))
    team.react(APPROVER, post)
    assert team.cards() == [] and team.thread(post)[0].buttons == ["Only “Bump library 3”"]

    calls = {"when": "item.note > 1"}, {"when": "item.note == 'SECRET'"}, {"when": NO_BOT}
    team.ignore(*calls, person=APPROVER, under=post)
    assert "hidden 2 of 2 items" in team.card.visible and "Bump library 3" in team.card.visible
    everything = [*(each.text for each in team.bench.model.requests), *team.bench.posts()]
    assert not any("SECRET-" in text or "Feature" in text for text in everything)


def test_an_ignore_of_the_file_is_not_proposed_again(team):
    post = team.begin().news(pr(3))
    team.bench.reload(config(IN_DM.replace("}", f', ignore: "{NO_BOT}"}}')))
    assert team.ignore({"when": NO_BOT}) == ["reviews has that rule already."]
    team.react(OWNER, post)
    assert "hides such items already" in team.texts(post)[0] and team.cards() == []


@pytest.mark.parametrize(
    ("kind", "warns"), [("type: heartbeat, every: 1h", False), ("type: cron, schedule: 0 9 * * *", True)]
)
def test_an_instructions_card_says_if_what_the_model_leaves_out_is_still_named(team, kind, warns):
    team.begin(f"{{name: reviews, {kind}, sources: [prs]}}")
    [told] = team.ignore({"instruction": "Leave out chores."})
    assert ("still named" in team.card.visible) == ("still named" in told) == warns
