"""What a card says, and what is said of its result."""

from bot.actions.proposals import Result
from bot.delivery.text import code_block, literal
from bot.store.tables import Approval

AUTO_PILOT = "Auto Pilot"
_MARKS = {"approved": "✅", "rejected": "❌", "expired": "⌛", "withdrawn": "🚫"}


def settled(approval: Approval) -> str:
    return card(approval, f"{_MARKS[approval.status]} {literal(approval.verdict)}")


def card(approval: Approval, last_line: str) -> str:
    shown = code_block(approval.shown) if approval.shown else ""
    parts = approval.intro, f"**{literal(approval.title.strip())}**", shown, last_line
    return "\n\n".join(part for part in parts if part)


def result_of_card(approval: Approval, result: Result) -> str:
    title = literal(approval.title)
    if result.unknown:
        head = f"⚠️ **Outcome unknown:** {title}\n\nIt may have happened, so it will not be tried again. Please check."
    else:
        head = f"**{'Done' if result.ok else 'Failed'}:** {title}"
    return f"{head}\n\n{code_block(result.text)}" if result.text else head


def result_of_auto_pilot(approval: Approval, result: Result) -> str:
    fate = "outcome unknown, please check" if result.unknown else "done" if result.ok else "failed"
    shown = approval.proposal.get("command") or approval.shown  # an executor's prompt is too long to tell
    parts = (code_block(part) for part in (shown, result.text) if part)
    return "\n\n".join([f"**{AUTO_PILOT}:** {literal(f'{approval.title} ({fate})')}", *parts])
