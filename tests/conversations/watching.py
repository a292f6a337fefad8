"""Asking for watches."""

from bot.operations.decide import decide
from bot.store.tables import Approval
from tests.conversations.conftest import actor
from tests.standins.model import tool_call
from tests.standins.slack_workspace import OWNER

CONFIG = """
vars: {team: the secret team}
web: {allow: ["127.0.0.1"]}
sources:
  queue: {type: http, url: "${WEB}/queue", readers: users}
  errors: {type: http, url: "${WEB}/errors", readers: users, noun: errors}
  payroll: {type: http, url: "${WEB}/payroll"}
  prs: {type: github, repo: acme/api, list: pulls, url: "${WEB}"}
  merged: {type: github, repo: acme/api, list: merged, url: "${WEB}"}
triggers: []
"""
DEEP = {"source": "queue", "when": "queue.depth > 1000"}
CHECKOUT = {"source": "errors", "when": "'checkout' in lower(item.title)"}


def error(id, title, **more):
    return {"id": id, "title": title, "url": f"https://example.com/{id}", "count": 1, **more}


def start(idle, config=CONFIG, **environ):
    idle.bench.feed("queue", [{"id": "mail", "depth": 12}])
    idle.bench.feed("errors", [error(1, "Login timed out"), error(2, "Checkout is slow")])
    idle.bench.feed("payroll", [{"id": "ana", "salary": 98765}])
    return idle.start(config, **environ)


def ask(talk, person=OWNER, channel=None, said="tell me when", **arguments):
    """What the tool told the model."""
    talk.answers.append(tool_call("watch", **arguments))
    talk.say(person, said, channel)
    return last_result(talk)


def last_result(talk):
    return str(talk.asked("chat")[-1].body["messages"][-1]["content"][0]["content"])


def card(talk):
    return talk.bench.rows(Approval)[-1]


def approve(talk, person=OWNER, approval=None):
    """What is said under the card."""
    approval = approval or card(talk)
    assert decide(talk.ambient, actor(person), approval.id, True).taken
    talk.bench.drain()
    return talk.bench.rows(Approval, Approval.id == approval.id)[0].result


def watch(talk, **arguments):
    """Ask for one and approve it. Returns what its card showed."""
    assert "waits for approval" in ask(talk, **arguments)
    assert "I am watching" in approve(talk)
    return card(talk).shown


def posts(talk, after="1s"):
    """Those of watches, with their replies, once `after` has passed."""
    talk.bench.run_for(after)
    return [each.text for each in talk.bench.messages("post", "reply") if each.trigger]


def posts_after(talk, source, items, duration="6m"):
    """What is newly posted, replies too, once the source holds these."""
    before = len(talk.bench.messages("post", "reply"))
    talk.bench.feed(source, items)
    talk.bench.run_for(duration)
    return [each.text for each in talk.bench.messages("post", "reply")[before:]]
