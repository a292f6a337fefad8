"""The clock starts on a Monday at 08:00 UTC, which is the owner's zone until Slack is asked."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from bot.delivery import attention
from bot.delivery.outbox import Button
from bot.delivery.text import plain
from bot.delivery.weekly import post_weekly_note
from bot.store import tallies
from bot.store.tables import Trigger
from tests.standins.slack import MEMBER, OWNER


def texts(slack, channel=OWNER):
    return [post.visible for post in slack.messages(channel)]


def test_nothing_is_held_unless_a_limit_is_set(office, slack):
    assert {office.send("news", unasked=True).status for _ in range(12)} == {"sent"}


def test_the_overflow_comes_as_one_roll_up(office, slack):
    office.configure(attention={"maxPerDay": 2})
    office.wait(hours=4)
    messages = [office.send(f"news {number}", f"t{number}", unasked=True) for number in range(5)]
    assert office.outcome(messages[2])[0] == "waiting"
    assert "limit of 2" in office.outcome(messages[2])[1]
    office.wait(hours=21)
    assert texts(slack) == ["news 0", "news 1"]
    office.wait(hours=1)
    assert texts(slack)[2:] == [
        "*3 messages that I held back*" + "".join(f"\n\n_t{n}, 22 h ago_\n\nnews {n}" for n in (2, 3, 4))
    ]
    assert {office.outcome(message) for message in messages} == {("posted", "news")}
    assert [office.send("more", unasked=True).status for _ in range(2)] == ["sent", "held"]


def test_urgent_asked_for_cards_and_channels_pass_and_each_person_has_their_own_limit(office):
    office.configure(attention={"maxPerDay": 1})
    assert [office.send("news", unasked=True).status for _ in range(2)] == ["sent", "held"]
    for options in ({"urgent": True}, {"unasked": False}, {"approval_id": 1}, {"to": "#ops"}, {"to": MEMBER}):
        assert office.send("news", **{"unasked": True, **options}).status == "sent"
    assert office.send("news", to=OWNER, unasked=True).status == "held"


def test_a_retry_is_not_counted_twice(office, slack):
    office.configure(attention={"maxPerDay": 1})
    slack.rate_limit("chat.postMessage")
    office.send("news", unasked=True)
    office.wait(seconds=2)
    assert texts(slack) == ["news"]


def test_quiet_hours_are_the_persons_own_and_a_lone_message_comes_as_it_was(office, slack):
    office.configure(attention={"quietHours": "22:00-07:00"})
    office.people.refresh()
    office.people.learn(MEMBER)
    office.send("in Tokyo it is 17:00", to=MEMBER, unasked=True)
    office.send("in Chicago it is 02:00", unasked=True, buttons=[Button("mute", "Mute", "1")])
    office.wait(hours=4, minutes=59)
    assert (len(texts(slack, MEMBER)), texts(slack)) == (1, [])
    office.wait(minutes=1)
    assert texts(slack) == ["in Chicago it is 02:00\nMute\nsent late, written 4 Jan 02:00 CST"]


def test_a_digest_takes_what_is_held_and_its_replies_follow(office, slack):
    office.configure(attention={"maxPerDay": 0})
    alert = office.send("```\nqueue is full", "queue", unasked=True)
    office.send("Still full", "queue", parent_id=alert.id)
    digest = office.post("Good morning", "digest")
    with office.db.write() as session:
        assert attention.held_for(session, "#ops", office.people) == []
        held = attention.held_for(session, "owner", office.people)
        attention.fold(session, office.clock.now(), [each.id for each in held], session.merge(digest))
    assert office.outcome(alert)[0] == "waiting"
    office.send("Recovered", "queue", parent_id=alert.id)
    office.wait(days=2)
    carrier, reply = slack.messages()
    assert carrier.visible.startswith("Good morning")
    assert carrier.visible.endswith("```\nqueue is full\n```\n\n_queue, 1 min ago_\n\nStill full")
    assert (reply.text, reply.thread_ts, office.outcome(alert)[0]) == ("Recovered", carrier.ts, "posted")


def test_a_folded_run_is_not_posted_until_its_roll_up_is(office, slack):
    office.configure(attention={"quietHours": "00:00-09:00"})
    messages = [office.send("news", name, unasked=True) for name in "ab"]
    slack.revoke()
    office.wait(hours=1)
    assert {office.outcome(message)[0] for message in messages} == {"undelivered"}
    slack.heal()
    office.wait(minutes=5)
    assert {office.outcome(message)[0] for message in messages} == {"posted"}


def test_processes_that_work_at_once_keep_the_limit_and_send_one_roll_up(open_office, slack):
    offices = [open_office() for _ in range(3)]
    offices[0].configure(attention={"maxPerDay": 3})
    messages = [offices[0].post(f"<{number}>", f"t{number}", unasked=True) for number in range(12)]
    for office in offices:
        office.courier.start()

    def held():
        with offices[0].db.read() as session:
            return attention.held_for(session, "owner", offices[0].people)

    slack.wait_for(lambda: len(held()) == 9 and len(slack.messages()) == 3)
    slack.wait_for(lambda: not any(offices[0].row(each).claimed for each in messages))  # or the jump ends a claim
    offices[0].clock.advance(timedelta(hours=2))
    for office in offices:
        office.courier.wake()
    slack.wait_for(offices[0].is_idle)
    assert len(slack.messages()) == 4
    assert ["".join(texts(slack)).count(f"<{number}>") for number in range(12)] == [1] * 12


def test_the_weekly_note_comes_once_and_names_what_nobody_answers(db, clock):
    def note():
        with db.write() as session:
            return post_weekly_note(session, clock.now(), ZoneInfo("UTC"))

    with db.write() as session:
        yesterday = clock.now().date() - timedelta(days=1)
        for name, person in (("digest", None), ("chatty", None), ("see the doctor", MEMBER)):
            session.add(Trigger(name=name, type="cron", spec={}, person=person, created_at=clock.now()))
        tallies.add(session, yesterday, "digest", cost=300_000, posts=5, replies=2, reactions=1)
        tallies.add(session, yesterday, "chatty", cost=900_000, posts=40)
        tallies.add(session, yesterday, "see the doctor", posts=3)
        tallies.add(session, yesterday - timedelta(days=7), "digest", cost=5_000_000, posts=5)
    assert note() is None
    clock.advance(timedelta(hours=1))
    assert plain(note().text).split("\n\n")[:4] == [
        "The week of 28 Dec to 3 Jan: $1.20 for 48 posts.",
        "Trigger     Cost   Posts  Replies  Reactions\n"
        "----------  -----  -----  -------  ---------\n"
        "chatty      $0.90  40     0        0\n"
        "digest      $0.30  5      2        1\n"
        "(personal)  $0.00  3      0        0",
        "Nobody replied or reacted to these:",
        "• chatty: 40 posts, $0.90",
    ]
    for _ in range(8):
        clock.advance(timedelta(days=1))
        assert note() is None
