"""/ambient, /loop-stop and the Home tab."""

import re

import pytest

from bot.agent import memory
from bot.operations.skills import import_skill
from bot.slack import commands
from bot.store.tables import Approval, Fact
from tests.harness import ME
from tests.slack.conftest import CONFIG
from tests.standins.model import tool_call
from tests.standins.slack import APPROVER, MEMBER, OWNER, STRANGER


def test_every_subcommand_is_in_the_help_and_answers_on_an_empty_installation(idle, caplog):
    bot = idle.start("triggers: []")
    help = bot.command(OWNER, "/ambient").visible
    for name in commands.SUBCOMMANDS:
        assert f"/ambient {name}" in help
        assert bot.command(OWNER, f"/ambient {name}").visible
    assert "fault" not in caplog.text and bot.slack.messages() == []


def test_a_command_is_read_as_people_type_it(bot):
    for line, words in {
        "/ambient  Budget ": "of $1.00 spent today",
        "/ambient followups": "No follow-up is pending",
        "/ambient stauts": "did you mean 'status'",
        "/ambient wake": "Which one?",
        "/ambient wake digets": "did you mean 'digest'",
        "/ambient pause `Digest`": "Paused digest",
        "/ambient why digest teatime": "is not a time",
        "/ambient &lt;!channel&gt;": "There is no /ambient <!channel>",
        "/loop-stop minee": "Nothing was stopped",
        "/loop-stop-dev --Mine": "0 pending follow-ups of yours",
    }.items():
        assert words in bot.command(OWNER, line).visible, line
    assert not bot.slack.pings


def test_people_see_only_the_triggers_whose_posts_they_could_read(bot):
    def seen(person):
        status = bot.command(person, "/ambient status").visible
        return {name for name in ("digest", "standup", "payroll") if name in status}

    assert seen(OWNER) == {"digest", "standup", "payroll"}
    assert seen(APPROVER) == {"standup", "payroll"}
    assert seen(MEMBER) == {"standup"}
    assert seen(STRANGER) == set()
    assert "no trigger named" in bot.command(MEMBER, "/ambient why payroll").visible


def test_changing_anything_shared_is_for_approvers(bot):
    for line in ("wake standup", "pause standup", "resume standup", "pause", "resume"):
        assert "Only an approver" in bot.command(MEMBER, f"/ambient {line}").visible
    assert "Paused everything" in bot.command(APPROVER, "/ambient pause").visible
    assert "Nothing wakes" in bot.command(MEMBER, "/ambient status").visible
    assert "Resumed everything" in bot.command(APPROVER, "/ambient resume").visible


def test_a_paused_trigger_is_not_said_to_be_woken_and_the_budget_adds_up(bot):
    run = bot.bench.wake("digest")
    spent, cap, left = (
        float(each) for each in re.findall(r"\$([0-9.]+)", bot.command(OWNER, "/ambient budget").visible)[:3]
    )
    assert run.cost and round(spent + left, 6) == cap > left
    bot.command(OWNER, "/ambient pause digest")
    assert "digest will not run: it was paused" in bot.command(OWNER, "/ambient wake digest").visible


def test_wake_passes_its_text_on_and_why_explains_speech_and_silence(bot):
    assert "Woke digest" in bot.command(OWNER, "/ambient wake digest Mind the  freeze").visible
    bot.bench.drain()
    assert "Mind the  freeze" in bot.model.requests[0].prompt
    assert "Posted at 08:00" in bot.command(OWNER, "/ambient why digest").visible
    assert "Not run at 03:00" in bot.command(OWNER, "/ambient why digest 03:00").visible


def test_a_slow_command_is_acknowledged_first_and_answered_later_also_where_the_bot_is_not(bot):
    asking = bot.slack.hang("users.conversations")
    command = bot.slack.wait_for_ack(bot.slack.command(MEMBER, "/ambient status", "#random"))
    assert not command.response
    assert "standup" in bot.told(MEMBER, asking.release).visible


def test_a_fault_is_said_in_words(bot, monkeypatch):
    monkeypatch.setattr(commands, "stop_loops", lambda *_, **__: 1 / 0)
    assert "Something went wrong" in bot.command(OWNER, "/loop-stop").visible


@pytest.mark.parametrize(
    ("person", "line", "words"),
    [
        (APPROVER, "/loop-stop", "Cancelled 2 pending follow-ups."),
        (APPROVER, "/loop-stop here", "Cancelled 1 pending follow-up here."),
        (APPROVER, "/loop-stop mine", "Cancelled 0 pending follow-ups of yours: there were none."),
        (MEMBER, "/loop-stop", "Cancelled 1 pending follow-up of yours."),
        (STRANGER, "/loop-stop", "Cancelled 0 pending follow-ups of yours: there were none."),
    ],
)
def test_loop_stop_says_how_many(idle, person, line, words):
    bot = idle.start("triggers: []")
    bot.unfinished(OWNER)
    bot.unfinished(MEMBER, "#general")
    assert bot.command(person, line, "#general").visible == words


def test_follow_ups_and_facts_are_listed_for_their_person_alone_with_their_buttons(bot):
    bot.unfinished(MEMBER)
    assert "No follow-up" in bot.command(OWNER, "/ambient follow-ups").visible
    assert "nothing about you" in bot.command(OWNER, "/ambient memory").visible
    listed = bot.command(MEMBER, "/ambient follow-ups")
    assert "21:00: the migration" in listed.visible  # in Tokyo
    assert bot.click(MEMBER, listed, "Cancel").visible == "Follow-up cancelled."
    facts = bot.command(MEMBER, "/ambient memory")
    assert "likes <!here> plans" in facts.visible and not bot.slack.pings
    bot.slack.click(MEMBER, facts, "Forget")
    bot.wait_for(lambda: "nothing about you" in facts.visible)
    assert bot.bench.rows(Fact) == []


def test_every_fact_can_be_reached(bot):
    with bot.bench.db.write() as session:
        for number in range(50):
            memory.remember(session, bot.bench.clock.now(), f"owns service {number}", person=MEMBER, private_to=None)
    first, second = (bot.command(MEMBER, f"/ambient memory {page}") for page in ("", 2))
    assert "/ambient memory 2" in first.visible and len(first.buttons) + len(second.buttons) == 50
    bot.slack.click(MEMBER, second, "Forget")
    bot.wait_for(lambda: "Forgotten" in second.visible)
    assert len(second.buttons) == 4 and "owns service 0 (4 Jan 2027 · about you)" in second.visible


def test_somebody_who_is_no_user_can_still_forget_what_is_known_of_them(bot):
    with bot.bench.db.write() as session:
        memory.remember(session, bot.bench.clock.now(), "the team ships on Fridays")
        memory.remember(session, bot.bench.clock.now(), "likes tea", person=STRANGER)
    listed = bot.command(STRANGER, "/ambient memory")
    assert "likes tea" in listed.visible and "Fridays" not in listed.visible
    bot.slack.click(STRANGER, listed, "Forget")
    bot.wait_for(lambda: "Forgotten" in listed.visible)
    assert "only answer the people on my list" in bot.command(STRANGER, "/ambient memory").visible


def test_a_skill_is_listed_and_runs_in_a_new_thread(bot):
    import_skill(bot.bench.ambient, ME, "---\nname: notes\ndescription: Write release notes.\n---\nGroup by area.")
    assert "Write release notes." in bot.command(MEMBER, "/ambient skill").visible
    assert "new thread" in bot.command(MEMBER, "/ambient skill notes for v2", "#general").visible
    bot.bench.drain()
    [opener] = bot.slack.messages("#general", thread_ts=None)
    assert len(bot.replies(opener)) == 1
    assert "Group by area." in bot.model.requests[0].system and "for v2" in bot.model.requests[0].prompt


def test_a_schedule_is_asked_for_approved_listed_and_deleted(bot):
    bot.model.queue(tool_call("schedule", prompt="Which PRs wait?", cron="0 8 * * 1-5"), "See the card.")
    card = bot.replies(bot.say(MEMBER, "Every weekday at 8 tell me which PRs wait"))[0]
    bot.take(bot.slack.react(MEMBER, card))
    name, _, rest = bot.command(MEMBER, "/ambient schedules").visible.partition(": ")
    assert "Which PRs wait?" in rest
    assert bot.command(MEMBER, f"/ambient schedules delete {name}").visible == f"Deleted {name}."


def test_the_home_tab_shows_each_viewer_their_own_and_its_buttons_work(bot):
    bot.unfinished(APPROVER)
    bot.card("Page <!channel>")
    theirs = bot.home(APPROVER)
    for words in ("░", "of $1.00 spent today", "Page <!channel>", "the migration", "*backlog*", "11:00 · standup"):
        assert words in theirs
    others = bot.home(MEMBER)
    assert "Nothing waits for your decision" in others and "the migration" not in others and "payroll" not in others
    assert "AMBIENT_USERS" in bot.home(STRANGER) and "$" not in bot.slack.home_text(STRANGER)

    assert "No follow-up is pending" in bot.home(APPROVER, "Cancel")
    assert "Nothing waits for your decision" in bot.home(APPROVER, "Approve")
    assert bot.paged() == ["Page <!channel>"]
    assert "Approved:" not in bot.home(APPROVER, "Refresh")


def test_the_home_tab_fits_however_much_there_is_and_approves_nothing_that_it_does_not_show(idle):
    many = "".join(f"      - {{name: t{n}, type: cron, schedule: '0 9 * * *', message: Hi}}\n" for n in range(150))
    bot = idle.start(CONFIG + many)
    bot.card("long " * 600, queues=[f"q{number}" for number in range(15)])
    bot.bench.run_for("2m")
    home = bot.home(OWNER)
    assert len(bot.bench.rows(Approval)) == 15 and "and 3 more" in home and "and 129 more" in home
    assert "Decide on its card" in home and "Approve" not in home


def test_a_name_may_have_spaces(idle):
    entry = "- {name: %s, type: cron, schedule: '0 9 * * *', message: Hi}\n"
    bot = idle.start(entry % "PR" + entry % "PR review")
    assert "Woke PR review." in bot.command(OWNER, "/ambient wake “pr review” be brief").visible
    assert "Woke PR." in bot.command(OWNER, "/ambient wake PR reviews are late").visible
    assert "Not run" in bot.command(OWNER, "/ambient why PR review 03:00").visible


def test_a_late_answer_whose_reply_trickles_is_sent_once_and_hung_up_on(idle, caplog):
    bot = idle.start(AMBIENT_SLACK_TIMEOUT="2")
    fault = bot.slack.trickle("response_url", times=None)
    bot.slack.hang("users.conversations")
    bot.slack.command(MEMBER, "/ambient status", "#random")
    bot.slack.wait_for(lambda: fault.hung_up and "An answer did not reach Slack" in caplog.text)
    assert len(bot.slack.calls_to("response_url")) == 1
