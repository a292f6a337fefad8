"""A question is heard, judged, raised and closed, over the real Bolt app and the real Anthropic SDK."""

from bot.store.tables import LooseEnd
from tests.standins.slack import MEMBER, OWNER, STRANGER

CONFIG = """
    triggers:
      - {name: unanswered, type: listen, channels: ["#general"], after: 2s, every: 1s}
"""


def test_only_the_unanswered_question_is_raised_and_done_closes_it(live):
    slack = live.slack
    live.model.script = lambda request: dict.fromkeys(request.schema["properties"], "open")
    live.start(CONFIG).posted("From now on I listen", "#general")
    answered = slack.say(STRANGER, "Where is the runbook?", "#general")
    slack.say(MEMBER, "In the wiki.", "#general", answered.ts)
    asked = slack.say(STRANGER, "How do I rotate the staging key?", "#general")

    roll_up = live.posted("Still open: 1 question", OWNER)
    assert "staging key" in roll_up.visible and "runbook" not in roll_up.visible
    [end] = live.json("loose-ends")
    assert (end["kind"], end["status"]) == ("question", "open") and asked.ts.replace(".", "") in end["url"]

    slack.click(OWNER, roll_up, "Done")
    live.wait_for(lambda: "Marked done by Olive" in roll_up.visible)
    assert [(end.status, end.closed_by) for end in live.rows(LooseEnd)] == [("done", OWNER)]
    assert len(live.model.requests) == 1
