import logging
from datetime import timedelta

import pytest
from sqlmodel import select

from bot.delivery import outbox
from bot.delivery.outbox import Button
from bot.delivery.text import literal
from bot.people.directory import LOCAL
from bot.store.tables import Tally
from tests.standins.slack import APPROVER, BOT_TOKEN, MEMBER, OPS, OWNER, PRIVATE


def test_a_message_with_no_channel_is_a_dm_to_the_owner(office, slack):
    message = office.send("**Good** morning", "digest", footer="digest · $0.01", buttons=[Button("why", "Why?", "1")])
    [post] = slack.messages(OWNER)
    assert post.visible == "*Good* morning\nWhy?\ndigest · $0.01"
    assert (message.status, message.channel, message.ts, message.due_at) == ("sent", post.channel, post.ts, None)
    assert office.outcome(message) == ("posted", "news")
    assert office.people.reader(post.channel) == OWNER
    [call] = slack.calls_to("chat.postMessage")
    assert (call.args["unfurl_links"], call.args["unfurl_media"]) == (False, False)
    with office.db.read() as session:
        assert session.exec(select(Tally.name, Tally.posts)).all() == [("digest", 1)]


@pytest.mark.parametrize(
    ("to", "lands"),
    [("#ops", OPS), ("#OPS", OPS), ("ops", OPS), (OPS, OPS), ("#private", PRIVATE), (MEMBER, "DMEMBER")],
)
def test_a_destination_is_a_name_an_id_or_a_person(office, slack, to, lands):
    slack.page_size = 1
    assert office.send("Hello", to=to).channel == lands


def test_a_public_name_works_without_the_scope_to_list_channels(office, slack):
    slack.scopes -= {"channels:read", "groups:read"}
    assert office.send("Hello", to="#ops").channel == OPS


def test_with_no_slack_all_goes_to_the_inbox_with_threads(no_slack):
    first = no_slack.send("Alert", "queue", to="#ops")
    reply = no_slack.send("Recovered", parent_id=first.id)
    no_slack.edit(first, text="Alert, over")
    no_slack.wait(seconds=1)
    assert (first.channel, reply.channel, reply.thread_ts) == ("inbox", "inbox", first.ts)
    assert [message.text for message in no_slack.printed] == ["Alert", "Recovered"]
    assert no_slack.outcome(first) == ("posted", "news")
    assert no_slack.is_idle()


def test_until_an_owner_is_set_only_answers_in_a_dm_reach_slack(open_office, slack):
    office = open_office(AMBIENT_OWNER="")
    assert [office.send("Hello", to=to).channel for to in ("owner", "#ops", MEMBER)] == ["inbox"] * 3
    dm = slack.channel(MEMBER).id
    assert office.send("Set AMBIENT_OWNER", to=dm, private_to=MEMBER).channel == dm


def test_an_owner_given_by_email_is_looked_up_when_needed(open_office):
    assert open_office(AMBIENT_OWNER="Owner@example.com").send("Hello").channel == "DOWNER"


def test_a_thread_keeps_its_order_and_waits_for_its_parent(office, slack):
    slack.fail("chat.postMessage", "service_unavailable", when=lambda call: call.args["text"] == "incident")
    slack.fail("chat.postMessage", "service_unavailable", when=lambda call: call.args["text"] == "update")
    parent = office.post("incident", to="#ops")
    update = office.post("update", parent_id=parent.id)
    office.post("resolved", parent_id=update.id)
    office.send("unrelated", to="#ops")
    office.wait(seconds=5)
    root = office.row(parent).ts
    assert [(post.text, post.thread_ts) for post in slack.messages("#ops")] == [
        *[("unrelated", None), ("incident", None)],
        *[("update", root), ("resolved", root)],
    ]


def test_a_long_answer_goes_on_in_its_thread_and_resumes_where_it_stopped(office, slack):
    lines = [f"Line {number} of a long answer." for number in range(1200)]
    slack.rate_limit("chat.postMessage", when=lambda call: call.args["text"].startswith("part 3"))
    message = office.send("\n".join(lines), "digest")
    assert office.outcome(message)[0] == "waiting"
    office.wait(seconds=1)
    first, *rest = posts = slack.messages(OWNER)
    assert [line for post in posts for line in post.visible.split("\n") if line.startswith("Line")] == lines
    assert {post.thread_ts for post in rest} == {first.ts}
    assert office.outcome(message)[0] == "posted"

    office.edit(message, text="Short now")
    office.wait(seconds=1)
    assert [post.visible for post in slack.messages(OWNER)] == ["Short now"]


def test_an_edit_changes_the_post_and_outlasts_trouble(office, slack):
    card = office.send("Restart?", buttons=[Button("approve", "Approve", "1", "primary")])
    slack.http_error("chat.update", times=2)
    office.edit(card, text="Approved", buttons=())
    office.wait(seconds=10)
    [post] = slack.messages()
    assert (post.visible, post.buttons, office.row(card).status) == ("Approved", [], "sent")
    assert office.is_idle()


def test_an_edit_made_while_the_post_is_in_flight_is_not_lost(office, slack):
    card = office.post("Restart?")
    slack.hang("chat.postMessage", when=lambda call: office.edit(card, text="Withdrawn"))
    office.courier.deliver_due()
    assert [post.visible for post in slack.messages()] == ["Withdrawn"]


def test_an_edit_of_a_post_that_somebody_deleted_is_let_go(office, slack):
    card = office.send("Restart?")
    slack.workspace.delete(slack.messages()[0])
    office.edit(card, text="Approved")
    office.courier.deliver_due()
    assert office.is_idle()
    assert not slack.messages()


def test_only_mention_pings(office, slack):
    office.send(f"<!channel> @everyone <@{MEMBER}> [x](!channel) [y](@{MEMBER})", to="#ops", footer="<!everyone>")
    assert slack.pings == set()
    office.send("Look", to="#ops", mention=["here", "owner", "approver@example.com", "S012AB", "x><!channel"])
    assert slack.pings == {"here", OWNER, APPROVER, "subteam^S012AB"}


def test_the_words_get_through_when_slack_refuses_the_blocks(office, slack):
    slack.fail("chat.postMessage", "invalid_blocks")
    assert office.send("**Disk** <!here>", footer="disk").status == "sent"
    assert [(post.visible, post.pings) for post in slack.messages()] == [("*Disk* <!here>\n\ndisk", set())]


@pytest.mark.parametrize("to", ["#ops", OPS, "owner", "inbox", APPROVER, "DAPPROVER", "phone"])
def test_a_private_message_goes_only_to_its_persons_dm(office, slack, to):
    office.configure(channels={"phone": f"json://127.0.0.1:{slack.port}/phone"})
    office.send("Your salary", to=to, private_to=MEMBER)
    assert [post.channel for post in slack.messages()] == ["DMEMBER"]
    assert not office.printed


def test_a_private_reply_leaves_a_public_thread_but_stays_in_a_private_one(office, slack):
    public = office.send("Digest", to="#ops")
    reply = office.send("Just for you", parent_id=public.id, private_to=LOCAL)
    assert (reply.channel, reply.thread_ts) == ("DOWNER", None)
    asked = slack.workspace.add(slack.channel(MEMBER), MEMBER, text="Well?")
    answer = office.send("Yes", to=asked.channel, thread_ts=asked.ts, private_to=MEMBER)
    assert (answer.channel, answer.thread_ts) == (asked.channel, asked.ts)


def test_with_no_slack_someone_elses_message_stays_out_of_the_inbox(no_slack):
    assert no_slack.send("Your salary", private_to=MEMBER).status == "undelivered"
    assert not any("salary" in message.text for message in no_slack.printed)
    assert no_slack.send("Mine", private_to=LOCAL).channel == "inbox"


def test_secrets_reach_neither_slack_nor_the_inbox(open_office, slack):
    secret = "_pass*word_1"
    office = open_office(OPS_TOKEN=secret)
    office.configure(vars={"key": "${OPS_TOKEN}"})
    for to in ("owner", "inbox"):
        message = office.send(f"{literal(secret)} `{secret}` {BOT_TOKEN}", to=to, footer=BOT_TOKEN)
        assert (message.text, message.footer) == ("[secret] `[secret]` [secret]", "[secret]")
    assert slack.messages()[0].visible == "[secret] `[secret]` [secret]\n[secret]"


def test_a_rate_limit_holds_back_its_channel_and_no_other(office, slack):
    slack.rate_limit("chat.postMessage", retry_after=20)
    messages = [office.post(f"n{number}", f"t{number}", to="#ops") for number in range(3)]
    office.post("elsewhere")
    office.wait(seconds=19)
    assert len(slack.calls_to("chat.postMessage")) == 2
    assert office.outcome(messages[0]) == ("waiting", "Slack asked me to slow down")
    office.wait(seconds=1)
    assert [post.visible for post in slack.messages()] == ["elsewhere", "n0", "n1", "n2"]
    assert office.outcome(messages[0]) == ("posted", "news")


def test_a_refused_post_is_undelivered_until_access_returns_and_then_marked_late(office, slack):
    alert = office.send("Queue is full", "queue", to="#random")
    recovery = office.send("Recovered", "queue", parent_id=alert.id)
    again = office.send("Full again", "queue", to="#random")
    office.wait(hours=1)
    refusal = ("undelivered", "Slack refused a message to #random (not_in_channel)")
    assert [office.outcome(each) for each in (alert, recovery, again)] == [refusal] * 3
    [notice] = slack.messages(OWNER)
    assert "/invite in #random" in notice.visible
    assert len(slack.calls_to("chat.postMessage")) < 20

    slack.invite("#random")
    office.wait(minutes=5)
    posts = slack.messages("#random")
    assert [post.text for post in posts] == ["Queue is full", "Recovered", "Full again"]
    assert "sent late, written 4 Jan 08:00 UTC" in posts[0].visible
    assert [office.outcome(each) for each in (alert, recovery, again)] == [("posted", "news")] * 3
    assert not office.open_notices()


def test_a_revoked_token_shows_in_the_inbox_the_log_and_one_open_notice(office, slack, caplog):
    slack.revoke()
    with caplog.at_level(logging.WARNING):
        messages = [office.send("Digest", "digest"), office.send("Alert", "queue", to="#ops")]
        office.wait(minutes=10)
    [notice] = office.printed
    assert "token_revoked" in notice.text and "SLACK_BOT_TOKEN" in notice.text
    assert office.open_notices() == [notice.text]
    assert "token_revoked" in caplog.text
    assert {office.outcome(each)[0] for each in messages} == {"undelivered"}
    slack.heal()
    office.wait(minutes=5)
    assert {post.text for post in slack.messages()} == {"Digest", "Alert"}
    assert not office.open_notices()


def test_a_long_outage_is_told_in_the_inbox(office, slack):
    slack.http_error("*", times=None)
    message = office.send("Digest", "digest")
    office.wait(minutes=20)
    assert office.outcome(message) == ("undelivered", "Slack failed (HTTP 503)")
    assert ["HTTP 503" in notice.text for notice in office.printed] == [True]
    slack.heal()
    office.wait(minutes=5)
    assert office.outcome(message)[0] == "posted"


def test_after_three_days_it_rests_until_it_is_sent_again(office, slack):
    message = office.send("Digest", "digest", to="#random")
    office.wait(hours=1)
    office.clock.advance(timedelta(days=3))
    office.courier.deliver_due()
    assert office.is_idle()
    slack.invite("#random")
    with office.db.write() as session:
        assert outbox.resend(session, office.clock.now(), message.id)
        assert not outbox.resend(session, office.clock.now(), message.id)
    office.courier.deliver_due()
    assert office.outcome(message) == ("posted", "news")


def test_a_message_past_its_time_is_undelivered_rather_than_sent(office, slack):
    slack.rate_limit("chat.postMessage", retry_after=120)
    message = office.send("Meeting in a minute", "prep", expires_at=office.clock.now() + timedelta(minutes=1))
    office.wait(minutes=5)
    assert office.outcome(message) == ("undelivered", "its time had passed before it could be sent")
    assert office.is_idle()
    assert not slack.messages()


def test_the_event_cursor_misses_no_message_that_is_sent_late(office, slack):
    slack.rate_limit("chat.postMessage")
    office.post("first written", to="#ops")
    office.send("first sent")
    with office.db.read() as session:
        [seen] = outbox.sent_after(session, 0, 10)
        assert outbox.last_position(session) == seen.position
    office.wait(seconds=1)
    with office.db.read() as session:
        assert [message.text for message in outbox.sent_after(session, seen.position, 10)] == ["first written"]
