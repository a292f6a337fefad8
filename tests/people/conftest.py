"""A team in the Slack stand-in: the owner, Ana by her id, and Ben by his email. Neither is in AMBIENT_USERS."""

from textwrap import dedent

import pytest

from tests.conversations.conftest import Talk
from tests.standins.slack_workspace import MEMBER, OWNER, STRANGER

ANA, BEN = MEMBER, STRANGER
PEOPLE = f"""\
people:
  ana: {{slack: {ANA}, github: ana-dev}}
  ben: {{slack: stranger@example.com, github: bholt}}
"""


class Team(Talk):
    def start(self, config="triggers: []", people=PEOPLE, **environ):
        alone = {"AMBIENT_USERS": "", "AMBIENT_APPROVERS": "", "AMBIENT_TIMEZONE": "UTC", "AMBIENT_OWNER": OWNER}
        return super().start(people + dedent(config), **alone | environ)

    def reload(self, config="triggers: []", people=PEOPLE, **options):
        self.bench.reload(people + dedent(config), **options)

    def dm(self, person):
        """What the bot has said to them."""
        return [message.visible for message in self.bench.slack.messages(person)]


@pytest.fixture
def team(bench):
    return Team(bench)
