"""A conversation is carried across a crash, over the real Bolt app and the real Anthropic SDK."""

from datetime import UTC, datetime, timedelta

from bot.conversations.follow_up import OPENING
from bot.store.tables import Run
from tests.standins.slack import OWNER


def test_question_answer_reflection_restart_follow_up_and_loop_stop(live):
    slack, model, delays = live.slack, live.model, [timedelta(seconds=5), timedelta(days=2)]

    def script(request):
        if request.schema:
            at = datetime.now(UTC) + delays.pop(0)
            return {"outcome": "partial", "next_check_at": at.isoformat(), "reason": "whether the migration ran"}
        return "Did the batches finish?" if "Nobody wrote this" in request.prompt else "Copy it in batches."

    model.script = script
    live.start(AMBIENT_REFLECT_AFTER="1s")
    question = slack.say(OWNER, "How do I migrate the orders table?")
    live.posted("Copy it in batches.", thread_ts=question.ts)
    live.wait_for(lambda: live.rows(Run, Run.kind == "follow-up"))
    live.stop(kill=True)
    assert not slack.messages(containing=OPENING)

    live.restart()
    follow_up = live.posted("Did the batches finish?", thread_ts=question.ts)
    assert follow_up.visible.startswith(OPENING) and follow_up.buttons == ["Done", "Snooze"]
    [asked] = [request for request in model.requests if "Nobody wrote this" in request.prompt]
    assert "migrate the orders table" in asked.prompt and "Copy it in batches." in asked.prompt

    live.wait_for(lambda: len(live.rows(Run, Run.kind == "follow-up")) == 2)
    assert [(each["channel"], each["thread_ts"]) for each in live.json("follow-ups")] == [
        (question.channel, question.ts)
    ]
    slack.command(OWNER, "/loop-stop")
    assert live.wait_for(slack.ephemerals)[0].visible == "Cancelled 1 pending follow-up."
    live.posted("cancelled by Olive", thread_ts=question.ts)
    assert live.json("follow-ups") == [] and len(slack.messages(containing=OPENING)) == 1


def test_no_message_is_lost_to_a_crash_whenever_it_was_written(live):
    slack, asking = live.slack, live.model.hang()
    live.model.script = lambda request: f"About {request.prompt.split()[-1]}"
    live.start()
    first = slack.say(OWNER, "one")
    live.wait_for(lambda: asking.hits)
    second = slack.say(OWNER, "two", None, first.ts)
    live.wait_for(lambda: second.acked)
    live.stop(kill=True)
    slack.say(OWNER, "three", None, first.ts)

    live.restart().posted("About three")
    answers = [each.visible.splitlines()[0] for each in slack.messages(thread_ts=first.ts)]
    assert answers == ["About one", "About two", "About three"]
    live.wait_for(lambda: not any(each.reactions.get("eyes") for each in slack.messages(user=OWNER)))
