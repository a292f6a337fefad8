"""Questions and promises that have been raised, and reminders, against the Slack stand-in."""

import pytest

from bot.delivery.slack_messages import time_of
from bot.loose_ends import telling
from bot.operations.press import press
from bot.store.tables import LooseEnd, Run
from tests.conversations.conftest import Talk, actor
from tests.standins.model import tool_call
from tests.standins.slack_workspace import MEMBER, STRANGER

FRIDAY = "2027-01-08T09:00"  # for MEMBER, in Tokyo, that is midnight UTC
QUESTION = "Who has the key to the staging database?"


class Ends(Talk):
    def ask(self, text=QUESTION, channel="#general", person=STRANGER):
        return self.write(person, text, channel)

    def raise_(self, *messages, kind="question", waits_on=None, **post):
        """As a `listen` trigger does. Gives the ids."""
        for message in messages:
            self.ambient.people.learn(message.user)
            self.ambient.people.channels.learn(message.channel)
        ends = [
            LooseEnd(
                kind=kind,
                subject=each.ts,
                title=each.text,
                channel=each.channel,
                ts=each.ts,
                author=each.user,
                waits_on=waits_on,
                opened_at=time_of(each.ts),
            )
            for each in messages
        ]
        with self.bench.db.write() as session:
            session.add_all(ends)
            session.flush()
            telling.tell(session, self.ambient.services, ends, "Still open:", **{"to": "#ops", **post})
        self.bench.drain()
        return [end.id for end in ends]

    def press(self, person, label, end_id):
        action = {"Done": "done", "Snooze": "snooze", "Not one": "dismiss"}[label]
        words = press(self.ambient, actor(person), f"loose_end_{action}", str(end_id))
        self.bench.drain()
        return words

    def remind(self, under=None, person=MEMBER, by=FRIDAY, **arguments):
        """Ask in that thread, or in a DM. Gives what the tool told the model."""
        self.answers.extend([tool_call("remind_if_unanswered", by=by, **arguments), "Will do."])
        self.asked = self.say(person, "<@UBOT> remind me if nobody has answered this", under=under, mentioned=True)
        content = self.bench.model.requests[-1].body["messages"][-1]["content"]
        return next(block["content"] for block in content if block["type"] == "tool_result")

    def posts(self, place="#ops"):
        return self.bench.slack.messages(place)

    def reminders(self, person=MEMBER):
        return self.bench.slack.messages(person, containing="⏰")

    def end(self, id=1):
        return self.bench.rows(LooseEnd, LooseEnd.id == id)[0]

    def checks(self):
        return self.bench.rows(Run, Run.kind == "loose-end")


def link_to(message):
    return f"https://slack.com/archives/{message.channel}/p{message.ts.replace('.', '')}"


@pytest.fixture
def idle_ends(bench):
    return Ends(bench)


@pytest.fixture
def ends(idle_ends):
    return idle_ends.start()
