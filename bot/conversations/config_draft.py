"""A change to a configuration file, written by the model for a person to review. Nothing is saved here."""

from pydantic import BaseModel, ConfigDict, ValidationError
from sqlmodel import Session

from bot.agent.ask import Answer, Ask
from bot.runs.plan import Plan
from bot.runs.stop import Failure, Stop
from bot.runs.work import Reply, Work
from bot.store.tables import Outcome, Run

BUDGET = 500_000  # micro-dollars

_RULES = """\
You change a configuration file of Ambient, a bot that wakes on a schedule. The file is in the data, as `text`.
Answer with the fewest edits that do what is asked. Each edit replaces `find`, which must occur exactly once in the
file, with `replace`; an empty `find` appends. Keep comments, layout and every ${NAME} as they are. Name only the
sources and agents that the data lists or that you add. In `summary`, say in one sentence what you changed, or why
you changed nothing.
"""
_CHECKLIST = """\
The file is Markdown: a checklist that a model works through at each heartbeat. Headings and HTML comments ask for
nothing. Checks with their own pace go in a block outside any comment or code fence, and the prose then becomes their
shared instructions:
tasks:
  - name: reviews
    interval: 2h        # or cron: "0 9 * * 1-5"; optional: agent, model, preFilter (a source)
    prompt: Which pull requests wait for me?
"""
_YAML = """\
The file is YAML: a list of triggers, or a mapping with `triggers` and `sources`. Every trigger has `name` and `type`,
and may have `prompt` (for a model) or `message` (a Jinja template, free), `channel` ("#name", quoted), `timezone`,
`activeHours` ("08:00-20:00"), `budgetUsd`, `agent` and `enabled`. By type:
- cron: `schedule` (five fields, quoted) or `at` (one time); `sources` (a list)
- heartbeat: `every` (30m), `schedule`, `daily` ("09:00") or `weekly` ("mon 09:00"); `preFilter` (a source; the model
  wakes only for its news, so prefer one)
- threshold: `watch` (queue.depth >= 1000, or count(prs) > 5), `every`, `for`, `cooldownHours`
- status_change: `source`, `every`, `components`, `minImpact`
- calendar: `source`, `routine` (pre_meeting with `before`; morning_brief or follow_up with `at`)
- listen: `channels` (a list), `after` (4h), `every`; finds unanswered questions and due promises; no `message`, `agent`
Sources go by name under `sources`: {type: http, url, items, id}, {type: rss, url}, {type: statuspage, url},
{type: ics, url}, {type: github, repo, list: issues|pulls|merged|failed_runs}.
"""


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    find: str
    replace: str


class Edits(BaseModel):
    model_config = ConfigDict(extra="forbid")

    summary: str
    edits: list[Edit]


class DraftWork(Work[Plan]):
    """Its input holds the file's `name` and `text`, and the `wish`."""

    plan_type = Plan

    def look(self) -> Plan:
        given, shared = self.job.run.input, self.job.shared
        names = {"sources": list(self.job.services.sources.names(shared)), "agents": list(shared.agents)}
        ask = Ask(
            prompt=given["wish"],
            instructions=_RULES + (_CHECKLIST if given["name"].endswith(".md") else _YAML),
            context={"file": given["name"], "text": given["text"], **names},
            answer_schema=Edits.model_json_schema(),
            verbatim=True,
            tools=False,
            cap="chat",
            budget=BUDGET,
            reader=self.job.run.private_to,
        )
        # Somebody is waiting at the editor, so a setback is told at once and not deferred.
        return Plan(ask=ask, impatient=True)

    def finish(self, session: Session, run: Run, plan: Plan, answer: Reply) -> Stop:
        if not isinstance(answer, Answer):
            raise Failure(answer.reason if answer else "no model was asked")
        try:
            edits = Edits.model_validate_json(answer.text)
        except ValidationError:
            raise Failure(answer.caveat or "the model's answer was not a list of edits") from None
        edited(run.input["text"], edits)
        self.job.record.draft = edits.model_dump()
        return Stop(Outcome.QUIET, f"drafted a change to {run.input['name']}, for review in the editor")


def edited(text: str, edits: Edits) -> str:
    for edit in edits.edits:
        if not edit.find:
            text += ("\n" if text and not text.endswith("\n") else "") + edit.replace
        elif text.count(edit.find) == 1:
            text = text.replace(edit.find, edit.replace)
        else:
            raise Failure("the model's edits do not fit the text; ask again in other words")
    return text
