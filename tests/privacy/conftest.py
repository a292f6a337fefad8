import pytest

from tests.conversations.conftest import Talk
from tests.standins.model import tool_call

SECRET = "dentist at nine"


def results_in(request):
    """What tools have told the model in this request."""
    blocks = [each for message in request.body["messages"] for each in message["content"] if isinstance(each, dict)]
    return "\n".join(str(each["content"]) for each in blocks if each["type"] == "tool_result")


class Team(Talk):
    def use(self, person, tool, place=None, /, **arguments):
        """Have the model call a tool, and say what it gave. Returns the question."""
        self.answers.extend([tool_call(tool, **arguments), results_in])
        return self.say(person, "please", place)

    def told(self, person, tool, place=None, /, **arguments):
        self.use(person, tool, place, **arguments)
        return results_in(self.asked("chat")[-1])

    def shown_in(self, place):
        """All that the bot has posted in a channel, or in a person's DM."""
        channel = self.bench.slack.workspace.find(place).id
        history = self.bench.slack.workspace.history
        return "\n".join(each.visible for each in history if each.channel == channel and each.user == "UBOT")


@pytest.fixture
def team(bench):
    """Not started yet."""
    bench.feed("diary", [{"id": 1, "title": SECRET}])
    return Team(bench)
