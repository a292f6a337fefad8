"""The tools with which an answer lists, stops and changes triggers. No other kind of run is offered them."""

from functools import partial

from bot.agent.tool import Tool, ToolError, described, texts
from bot.conversations.managing import file_changes, watch_changes
from bot.conversations.managing.asking import Asking
from bot.conversations.managing.listing import list_triggers
from bot.conversations.managing.switching import ACTIONS, switch_trigger
from bot.runs.job import Job
from bot.store.tables import Json, Thread
from bot.triggers import watches


def managing_tools(job: Job, thread: Thread, person: str) -> list[Tool]:
    asking, name = Asking(job, thread, person), described("Omit for the one that this thread is about")
    actions = {"type": "string", "enum": list(ACTIONS)}
    return [
        Tool(
            "list_triggers",
            "What you are watching: watches and other triggers. With `name`, that one, and a watch's YAML.",
            texts(name={"type": "string"}),
            partial(list_triggers, asking),
            reads_slack=True,
        ),
        Tool(
            "switch_trigger",
            "Pause, resume or delete a watch or trigger.",
            texts(name=name, action=actions, until=described("End of a pause, local: YYYY-MM-DDTHH:MM"))
            | {"required": ["action"]},
            partial(switch_trigger, asking),
            changes=True,
        ),
        Tool(
            "change_trigger",
            "Change when a watch or trigger runs. It may need a card.",
            texts(
                name=name,
                schedule=described("Such as 1h, or five cron fields"),
                hours=described("Such as 08:00-18:00, or none"),
                enabled={"type": "boolean", "description": "Not for a watch"},
                ends=described("Watch: YYYY-MM-DDTHH:MM, or none"),
                rename=described("Watch: its new name"),
            ),
            partial(_change, asking),
            changes=True,
        ),
    ]


def _change(asking: Asking, arguments: Json) -> str:
    trigger = asking.meant(arguments)[0]
    if watches.is_watch(trigger):
        return watch_changes.change(asking, trigger, arguments)
    if trigger.file:
        return file_changes.propose(asking, trigger, arguments)
    raise ToolError(f"{trigger.name} is not a watch or an entry of a file. Delete it, and set it afresh.")
