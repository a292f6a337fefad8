"""Which work each kind of run does. A trigger's type says the rest."""

from bot.conversations.chat import ChatWork
from bot.conversations.config_draft import DraftWork
from bot.conversations.follow_up import FollowUpWork
from bot.conversations.reflection import ReflectionWork
from bot.conversations.unanswered.work import LooseEndWork
from bot.goals.work import GoalWork
from bot.runs.action import ActionWork
from bot.runs.work import RunType
from bot.store.tables import RunKind
from bot.triggers.base import TriggerWork

WORKS: dict[str, RunType] = {
    RunKind.TRIGGER: TriggerWork,
    RunKind.GOAL: GoalWork,
    RunKind.ACTION: ActionWork,
    RunKind.CHAT: ChatWork,
    RunKind.REFLECTION: ReflectionWork,
    RunKind.FOLLOW_UP: FollowUpWork,
    RunKind.DRAFT: DraftWork,
    RunKind.LOOSE_END: LooseEndWork,
}
