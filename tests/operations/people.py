"""The people of the stand-in workspace, as operations know them."""

from bot.operations.ambient import Actor
from tests.standins import slack

OWNER = Actor(slack.OWNER, "Olive")
APPROVER = Actor(slack.APPROVER, "Ada")
MEMBER = Actor(slack.MEMBER, "Max")
STRANGER = Actor(slack.STRANGER, "Sam")
TEAM = {"slack": True, "AMBIENT_OWNER": OWNER.id, "AMBIENT_APPROVERS": APPROVER.id, "AMBIENT_USERS": MEMBER.id}
