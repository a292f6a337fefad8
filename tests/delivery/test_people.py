import threading

from bot.delivery import notices
from bot.people.directory import LOCAL
from bot.store.tables import Notice
from tests.standins.slack import APPROVER, MEMBER, OWNER, STRANGER


def test_each_list_includes_the_one_before(open_office):
    people = open_office(AMBIENT_APPROVERS="Approver@Example.com", AMBIENT_USERS=f"<@{MEMBER}>").people
    people.refresh()
    everyone = (LOCAL, OWNER, APPROVER, MEMBER, STRANGER)
    assert [people.is_approver(id) for id in everyone] == [True, True, True, False, False]
    assert [people.is_user(id) for id in everyone] == [True, True, True, True, False]


def test_what_slack_said_is_kept_for_other_processes_and_outages(open_office, slack):
    open_office(AMBIENT_OWNER="owner@example.com").people.refresh()
    slack.http_error("*", times=None)
    people = open_office(AMBIENT_OWNER="owner@example.com").people
    people.refresh()
    assert (people.owner, people.name(), people.zone().key) == (OWNER, "Olive", "America/Chicago")


def test_the_configured_zone_is_the_owners_and_the_default_for_others(open_office, slack):
    people = open_office(AMBIENT_TIMEZONE="Europe/Paris").people
    people.refresh()
    people.learn(MEMBER)
    people.learn(MEMBER)
    assert [people.zone(id).key for id in (None, MEMBER, STRANGER)] == ["Europe/Paris", "Asia/Tokyo", "Europe/Paris"]
    assert len(slack.calls_to("users.info")) == 2


def test_an_owner_whom_slack_does_not_know_is_told_in_the_inbox(open_office):
    office = open_office(AMBIENT_OWNER="typo@example.com")
    assert office.send("Digest").status == "undelivered"
    assert any("typo@example.com in Slack" in message.text.replace("*", "") for message in office.printed)


def test_only_a_dm_or_the_inbox_has_a_reader(office, no_slack):
    assert [office.people.reader(to) for to in ("owner", "inbox", MEMBER, "#ops", "COPS1", "DUNKNOWN", "phone")] == [
        *(OWNER, OWNER, MEMBER),
        *[None] * 4,
    ]
    assert no_slack.people.reader("owner") == LOCAL


def test_a_notice_is_told_once_until_it_is_cleared(db, clock):
    with db.write() as session:
        told = [notices.tell(session, clock.now(), "disk", "Full") for _ in range(2)]
        notices.clear(session, "disk")
        assert [*told, notices.tell(session, clock.now(), "disk", "Full")] == [True, False, True]


def test_the_notice_of_an_unknown_person_stays_until_slack_finds_them(bench):
    bench.slack.fail("users.info", "user_not_found")
    bench.start("triggers: []", slack=True, AMBIENT_OWNER=OWNER)
    assert [notice.key for notice in bench.rows(Notice)] == [f"person:{OWNER}"]
    bench.ambient.people.refresh()
    assert bench.rows(Notice) == []


def test_a_lookup_that_trickles_is_given_up(open_office, slack):
    people, fault = open_office(AMBIENT_SLACK_TIMEOUT="1").people, slack.trickle("users.info")
    threading.Thread(target=people.refresh, daemon=True).start()
    assert slack.wait_for(lambda: fault.hung_up, timeout=5) == 1
