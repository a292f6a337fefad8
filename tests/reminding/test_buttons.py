"""Done, Snooze and "Not one", and the post that shows them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.loose_ends import telling
from bot.operations import closing
from bot.operations.access import NotAllowed
from bot.operations.ambient import Refused
from bot.operations.stop import stop_loops
from tests.conversations.conftest import actor
from tests.reminding.conftest import QUESTION, link_to
from tests.standins.slack_workspace import APPROVER, BOT, MEMBER, OWNER, STRANGER, User

THREE = ["Done", "Snooze", "Not one"]


def rows_of(post):
    """Each row of buttons: the line above it, and the ids that it is for."""
    return [
        (above["text"]["text"].split("\n")[-1], {each["value"] for each in block["elements"]})
        for above, block in zip(post.blocks, post.blocks[1:], strict=False)
        if block["type"] == "actions"
    ]


def test_a_full_roll_up_is_one_message_with_buttons_under_each_line(ends):
    asked = [ends.ask(f"Question {n}: {'why is it so ' * 40}?") for n in range(telling.PER_POST)]
    ids = ends.raise_(*asked, footer="unanswered", mention=["owner"])
    [post] = ends.posts()
    assert post.buttons == THREE * telling.PER_POST
    for (line, values), message, id in zip(rows_of(post), asked, ids, strict=True):
        assert link_to(message) in line
        assert values == {str(id)}


def test_a_longer_one_continues_in_its_thread_and_can_be_closed_there(ends):
    ids = ends.raise_(*(ends.ask(f"What about {n}?") for n in range(30)))
    first, second = ends.posts()
    assert second.thread_ts == first.ts
    assert len(rows_of(first) + rows_of(second)) == 30
    ends.press(OWNER, "Done", ids[-1])
    assert "Marked done by Olive" in second.visible


def test_the_post_shows_what_became_of_each(ends):
    done, dismissed, snoozed, _ = ends.raise_(*(ends.ask(f"What about {n}?") for n in range(4)))
    ends.press(OWNER, "Done", done)
    ends.press(STRANGER, "Not one", dismissed)
    ends.press(MEMBER, "Snooze", snoozed)
    [post] = ends.posts()
    lines = [line for line in post.visible.split("\n") if "What about" in line]
    assert "from Sam in #general" in lines[0]
    assert [line.partition(" · ")[2].strip("*") for line in lines] == [
        "Marked done by Olive",
        "Not one, says Sam",
        "Snoozed by Morgan until Tue 5 Jan 02:00 CST",
        "",
    ]
    assert post.buttons == ["Done", "Not one", *THREE]


def test_quoted_words_stay_text_and_cannot_pass_for_another_line(ends):
    text = "<!channel> *why*\n[Question 2](https://example.com/x) `me` <@UOWNER>?"
    _, second = ends.raise_(ends.ask(text), ends.ask())
    ends.press(OWNER, "Done", second)
    [post] = ends.posts()
    assert not post.pings
    assert "<https://example.com" not in str(post.blocks)
    assert post.visible.count(QUESTION) == 1
    assert "@Olive" in post.visible


def test_only_those_whom_it_concerns_and_who_can_read_it_may_press(ends):
    users = ends.bench.slack.workspace.users
    users["UOTHER"], users["UASKED"] = User("UOTHER", "Other"), User("UASKED", "Asked")
    [public] = ends.raise_(ends.ask(), waits_on="UASKED")
    [private] = ends.raise_(ends.ask(channel="#private", person=APPROVER), waits_on=STRANGER, to="#private")

    def allowed(id):
        people = (OWNER, APPROVER, MEMBER, STRANGER, "UASKED", "UOTHER", BOT)
        return [each for each in people if closing.may_close(ends.ambient, each, ends.end(id))]

    assert allowed(public) == [OWNER, APPROVER, MEMBER, STRANGER, "UASKED"]
    assert allowed(private) == [OWNER, APPROVER]
    with pytest.raises(NotAllowed):
        ends.press(MEMBER, "Done", private)
    assert ends.end(private).status == "open"


@pytest.mark.parametrize("label", ["dismiss", "snooze"])
def test_two_presses_at_once_count_once(ends, label):
    [id] = ends.raise_(ends.ask())
    with ThreadPoolExecutor() as pool:
        presses = [
            pool.submit(closing.press, ends.ambient, actor(person), f"loose_end_{label}", str(id))
            for person in (OWNER, MEMBER)
        ]
    assert sorted(type(each.exception()).__name__ for each in presses) == ["NoneType", Refused.__name__]
    ends.bench.run_for("3d")
    assert len(ends.posts()) == (2 if label == "snooze" else 1)


def test_a_snooze_brings_it_back_once_where_it_stood(ends):
    question = ends.ask()
    [id] = ends.raise_(question, to=question.channel, thread_ts=question.ts)
    ends.press(STRANGER, "Snooze", id)
    ends.write(STRANGER, "bump", under=question)
    ends.bench.restart(after="23h")
    assert len(ends.thread(question)) == 1
    ends.bench.run_for("5d")
    first, again = ends.thread(question)
    assert "This was snoozed" in again.visible
    ends.press(STRANGER, "Done", id)
    assert all("Marked done" in each.visible and not each.buttons for each in (first, again))
    assert not ends.bench.model.requests


def test_what_was_answered_or_deleted_during_a_snooze_does_not_come_back(ends):
    answered, deleted = ends.ask(), ends.ask("What is the door code?")
    for id in ends.raise_(answered, deleted):
        ends.press(OWNER, "Snooze", id)
    ends.bench.run_for("1h")
    ends.write(MEMBER, "It is in the vault.", under=answered)
    ends.bench.slack.delete(deleted, deliver=False)
    ends.bench.run_for("2d")
    [post] = ends.posts()
    assert "Answered by Morgan" in post.visible
    assert "Its message was deleted" in post.visible
    assert "door code" not in post.visible + post.text + ends.end(2).title
    assert not post.buttons


def test_buttons_survive_the_attention_budget(idle_ends):
    ends = idle_ends.start("attention: {quietHours: '00:00-06:00'}\ntriggers: []\n")  # it is 02:00 for the owner
    [first] = ends.raise_(ends.ask(), to="owner", unasked=True)
    ends.raise_(ends.ask("And the other?"), to="owner", unasked=True)
    ends.bench.run_for("5h")
    [post] = ends.posts(OWNER)
    assert post.buttons == THREE * 2
    ends.press(OWNER, "Done", first)
    assert "Marked done" in post.visible
    assert post.buttons == THREE


def test_loop_stop_keeps_a_snoozed_one_from_coming_back_and_leaves_it_open(ends):
    mine, theirs = ends.raise_(ends.ask(), ends.ask("And this?"))
    ends.press(MEMBER, "Snooze", mine)
    ends.press(OWNER, "Snooze", theirs)
    assert stop_loops(ends.ambient, actor(MEMBER)) == "Cancelled 1 nudge of yours."
    ends.bench.run_for("2d")
    _, again = ends.posts()
    assert "And this?" in again.visible
    assert (ends.end(mine).status, ends.end(mine).snoozed_until) == ("open", None)
