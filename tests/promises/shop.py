"""A shop with tickets, a queue and an agent that can refund, for the tests of the promises."""

from bot.operations.decide import decide
from bot.store.tables import Approval
from bot.triggers.health import health_of
from tests.harness import ME
from tests.standins.model import Answer, tool_call

SHOP = """
    sources:
      tickets: {type: http, url: "${WEB}/tickets"}
      queue:   {type: http, url: "${WEB}/queue", maxPages: 1}
      recent:  {type: http, url: "${WEB}/queue?since={{ last_run }}"}
      team:    {type: ics, url: "${WEB}/team.ics"}
    actions:
      refund:  {type: http, url: "${WEB}/refund", params: {ticket: string}, json: "{{ ticket }}"}
      restart: {type: http, url: "${WEB}/restart"}
    agents:
      clerk: {toolsAllowed: [refund, restart]}
      pilot: {toolsAllowed: [refund, restart], autoPilot: [refund]}
"""
DESK = "name: desk, type: heartbeat, every: 10m, preFilter: tickets, baseline: false, channel: '#ops'"
BACKLOG = "name: backlog, type: threshold, watch: queue.depth > 5, every: 1m, channel: '#ops', mention: here"
TICKET = {"id": 1, "title": "Charged twice"}
DEEP, SHALLOW = {"id": "mail", "depth": 9}, {"id": "mail", "depth": 1}
MORE_PAGES = {"Link": '<?page=2>; rel="next"'}  # with `maxPages: 1`, the list is cut
REFUND, RESTART = tool_call("refund", ticket="1"), tool_call("restart")
REFUSAL = Answer(stop_reason="refusal")
LAST_WORDS = "I have dealt with it."


def config(*triggers):
    """Each trigger is given as the keys of its entry."""
    return SHOP + f"    triggers: [{', '.join(f'{{{keys}}}' for keys in triggers)}]"


def open_shop(bench, *triggers, tickets=(TICKET,), queue=(DEEP,), **options):
    bench.feed("tickets", list(tickets))
    bench.feed("queue", list(queue))
    bench.feed("refund", {"refunded": True})
    bench.feed("restart", {"restarted": True})
    return bench.start(config(*triggers), **options)


def turn_of(request):
    """How often the model has been given its tools' results."""
    contents = [each["content"] for each in request.body["messages"] if isinstance(each["content"], list)]
    return sum(any(block["type"] == "tool_result" for block in content) for content in contents)


def in_every_run(*calls):
    """A script for the model: these tool calls, one a turn, and then its last words."""
    return lambda request: (*calls, LAST_WORDS)[turn_of(request)]


def cards(bench):
    """Auto Pilot's approvals have no card."""
    return [approval for approval in bench.rows(Approval) if approval.message_id]


def settle(bench, approve=True):
    """Decide the latest card."""
    assert decide(bench.ambient, ME, cards(bench)[-1].id, approve).taken
    bench.drain()


def refunds(bench):
    return [request.json for request in bench.web.requests_to("/refund")]


def statuses(bench):
    return [card.status for card in cards(bench)]


def saying(bench, words):
    return [message for message in bench.messages() if words in message.text]


def colour(bench, name):
    return health_of(bench.trigger(name), bench.ambient.settings, bench.clock.now(), None).colour
