from decimal import Decimal

import pytest

from bot.app import open_ambient
from bot.delivery import notices
from bot.people import roster
from bot.people.directory import LOCAL
from tests.config.files import loaded, only_error
from tests.people.conftest import ANA, BEN, PEOPLE
from tests.standins.slack_workspace import OWNER

ONLY_ANA = f"people:\n  ana: {{slack: {ANA}, github: ana-dev}}\n"


def test_an_entry_has_a_slack_user_a_limit_and_free_accounts():
    text = """
    people:
      ana: {slack: "<@U0ANA0001>", github: ana-dev, desk: 0042, daily_chat_usd: $0.50, token: "${ANA}"}
      zoë: Zoe@Example.com
    """
    result = loaded(text, ANA="hunter2-hunter2")
    ana, zoe = result.shared.people.values()
    assert (ana.slack, ana.daily_chat_usd) == ("U0ANA0001", Decimal("0.50"))
    assert (ana.accounts, ana.secrets) == ({"github": "ana-dev", "desk": "0042"}, {"token": "hunter2-hunter2"})
    assert (zoe.slack, zoe.accounts, result.errors) == ("zoe@example.com", {}, [])


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("ben: {github: b}", "person 'ben': 'slack' is missing"),
        ('ben: {slack: "@will"}', "neither a member id"),
        ("ben: {slack: U0ANA0001}", "the same Slack user as 'ana'"),
        ("owner: {slack: U0BEN}", "that name is built in"),
        ("Users: {slack: U0BEN}", "that name is built in"),
        ("ben: {slack: U0BEN, github: }", "'github' is empty"),
        ("ben: {slack: U0BEN, github: [a, b]}", "an account must be text"),
        ("ben: {slack: U0BEN, dailyChatUSd: lots}", "dailyChatUsd"),
        ("ben: {slack: U0BEN, dailyChat: 1}", "did you mean 'dailyChatUsd'"),
        ("ben:", "it must say who they are in Slack"),
    ],
)
def test_a_bad_entry_is_named_with_its_line_and_the_others_load(entry, words):
    result = loaded(f"people:\n  ana: {{slack: U0ANA0001}}\n  {entry}\n")
    assert words in only_error(result).message
    assert (only_error(result).line, list(result.shared.people)) == (3, ["ana"])


def test_people_may_talk_from_the_save_that_adds_them_to_the_one_that_removes_them(team):
    team.start(people=ONLY_ANA)
    team.say(BEN, "Hello?")
    assert not team.bench.model.requests
    team.reload()
    team.say(BEN, "Hello again")
    assert len(team.bench.model.requests) == 1
    team.reload(people=ONLY_ANA)
    team.say(BEN, "Still there?")
    assert len(team.bench.model.requests) == 1
    assert not team.ambient.people.is_approver(ANA)


def test_a_process_with_no_file_follows_what_another_publishes(team, monkeypatch):
    monkeypatch.setattr(roster, "REREAD_SECONDS", -1)
    other = open_ambient(team.start(people="").ambient.settings, team.bench.clock)
    assert not other.people.is_user(ANA)
    team.reload()
    assert (other.people.key_of(BEN), other.people.id_of("ben")) == ("ben", BEN)
    team.reload(people="")
    assert not other.people.is_user(ANA)
    other.db.close()


def test_a_broken_entry_keeps_its_last_good_version_but_hides_no_removal(team):
    people = team.start("triggers: [{name: a, type: cron, schedule: '@daily'}]").ambient.people
    team.reload("triggers: [{name: a, type: cron}]", "people:\n  ana: {github: other}\n", faulty=True)
    assert people.accounts(ANA) == {"github": "ana-dev"}
    assert not people.is_user(BEN)


def test_an_unknown_email_is_reported_once_until_it_leaves_the_file(team):
    team.start(people="people: {cy: cy@example.com}\n")
    team.ambient.people.refresh()
    (notice,) = team.bench.notices()
    assert "cy@example" in notice and "users_not_found" in notice
    team.reload()
    with team.bench.db.read() as session:
        assert notices.open_notices(session) == []


def test_an_email_that_turns_out_to_be_an_earlier_person_is_reported(team):
    team.start(people=f"{PEOPLE}  anna: member@example.com\n")
    (notice,) = team.bench.notices()
    assert "anna" in notice and "the same Slack user" in notice
    assert team.ambient.people.key_of(ANA) == "ana"


@pytest.mark.parametrize("slack", [OWNER, "owner@example.com", "owner"])
def test_the_owners_entry_is_found_from_slack_and_from_the_terminal(team, slack):
    people = team.start(people=f"people: {{me: {{slack: {slack}, github: boss}}}}\n").ambient.people
    assert people.accounts(OWNER) == people.accounts(LOCAL) == {"github": "boss"}


def test_with_no_slack_everybody_has_an_id_and_shows_by_their_name_in_the_file(bench):
    people = bench.start(f"{PEOPLE}  me: {{slack: owner, github: boss}}\ntriggers: []", model=False).ambient.people
    assert [people.name(each.id) for each in people.everybody()] == ["ana", "ben", "me"]
    assert people.is_user(people.id_of("ben")) and people.accounts(people.id_of("ben")) == {"github": "bholt"}
    assert people.accounts() == {"github": "boss"}
