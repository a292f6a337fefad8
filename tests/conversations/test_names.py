"""Names in place of ids."""

from bot.delivery.text import literal
from bot.people.audience import Audience
from bot.people.names import MAX_STRANGERS, Names
from tests.standins.slack_workspace import GENERAL, MEMBER, OPS, OWNER, PRIVATE, STRANGER


def test_every_form_of_a_mention_becomes_a_name(talk):
    text = f"<@{STRANGER}>, <@{MEMBER}|old>: <#{OPS}>, <#{OPS}|>, <#{GENERAL}|old> or #{OPS}."
    assert Names(talk.ambient.people).in_text(text) == "@Sam, @Morgan: #ops, #ops, #general or #ops."


def test_what_slack_will_not_name_stays(talk):
    text = f"<@UGONE> <@UGONE|gil> <#CGONE> <#CGONE|old> #CHANGELOG https://example.com/#{OPS}"
    assert Names(talk.ambient.people).in_text(text) == f"@UGONE @gil #CGONE #old #CHANGELOG https://example.com/#{OPS}"


def test_a_private_channel_is_named_only_to_those_who_are_in_it(talk):
    people = talk.ambient.people

    def named(audience):
        return Names(people, audience).in_text(f"<#{PRIVATE}>")

    assert named(Audience(people, OWNER, OWNER, OWNER)) == named(Audience(people, PRIVATE)) == "#private"
    assert named(Audience(people, MEMBER, MEMBER, MEMBER)) == named(Audience(people, OPS)) == f"#{PRIVATE}"
    assert named(None) == f"#{PRIVATE}"


def test_look_ups_are_bounded_and_can_be_done_without(talk, bench):
    before = len(bench.slack.calls_to("users.info"))
    crowd = " ".join(f"<@U{number:05}>" for number in range(100))
    assert Names(talk.ambient.people, ask_slack=False).in_text(f"<@{STRANGER}>") == f"@{STRANGER}"
    assert Names(talk.ambient.people).in_text(f"{crowd} <@{MEMBER}>").endswith("@U00099 @Morgan")
    assert len(bench.slack.calls_to("users.info")) - before == MAX_STRANGERS


def test_a_name_can_be_escaped(talk, bench):
    bench.slack.workspace.users[STRANGER].name = "*Sam*"
    assert Names(talk.ambient.people).in_text(f"**<@{STRANGER}>**", literal) == r"**@\*Sam\***"
