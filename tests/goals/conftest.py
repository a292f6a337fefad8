import textwrap

import pytest

from bot.goals.prompts import PROMPTS
from bot.operations import goals
from bot.operations.decide import decide
from bot.store.tables import Approval
from tests.harness import ME, Bench

CONFIG = """
sources:
  signups: {type: http, url: "${WEB}/signups"}
actions:
  publish: {type: http, method: POST, url: "${WEB}/publish", params: {text: text}, json: {text: "{{ text }}"}}
agents:
  lead:
    systemPrompt: You lead.
    team: [writer, analyst]
    vision: {title: Reach 500 signups, measure: signups.total >= 500}
  writer: {systemPrompt: You write., toolsAllowed: [publish]}
  analyst: {systemPrompt: You count., toolsAllowed: [look]}
triggers: []
"""
ROUND = ["assess", "debate", "debate", "plan", "review"]


def phase_of(request):
    return next((str(phase) for phase, prompt in PROMPTS.items() if prompt[:30] in request.prompt), None)


def step(task, agent="writer", in_days=0):
    return {"task": task, "agent": agent, "in_days": in_days}


class Office(Bench):
    """A lead with a vision and a team. The stand-in model gives the `plans` in turn, and then empty ones."""

    def open(self, *edits, plans=(), execute=None, total=100, **options):
        """Each edit is a text of CONFIG and its replacement."""
        plans = list(plans)

        def answer(request):
            phase = phase_of(request)
            if phase == "plan":
                return {"steps": plans.pop(0) if plans else []}
            return execute(request) if phase == "execute" and execute else f"Words of {phase}."

        self.model.script = answer
        self.signups(total)
        self.web.route("/publish", {"ok": True})
        return self.start(self.config(*edits), **options)

    def config(self, *edits):
        text = textwrap.dedent(CONFIG)
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        return text

    def signups(self, total):
        self.feed("signups", {"total": total})

    def goal(self, goal_id=1):
        return goals.goal(self.ambient, goal_id)

    def phases(self):
        return [phase_of(request) for request in self.model.billed]

    def set(self, status, actor=ME, **options):
        words = goals.set_status(self.ambient, actor, 1, status, **options)
        self.drain()
        return words

    def cards(self):
        return self.rows(Approval)

    def decide(self, approve=True, card=-1):
        decision = decide(self.ambient, ME, self.cards()[card].id, approve)
        self.drain()
        return decision

    def published(self):
        return [request.json for request in self.web.requests_to("/publish")]


def vision(more):
    """An edit that adds keys to the vision."""
    return ">= 500}", f">= 500, {more}}}"


@pytest.fixture
def office(tmp_path, database_url, clock):
    office = Office(tmp_path, database_url, clock)
    yield office
    office.close()
