"""What a card says, and what is said of its result."""

from bot.actions.proposals import Result
from bot.delivery.text import code_block, literal
from bot.store.tables import Approval

AUTO_PILOT = "Auto Pilot"
SHARE = "share"  # the kind of card on which a person agrees that an approver sees their words; see `sharing`
_MARKS = {"approved": "✅", "rejected": "❌", "expired": "⌛", "withdrawn": "🚫"}


def choices(kind: str) -> tuple[str, str]:
    """The labels of its yes and its no."""
    return ("Send it", "Keep it private") if kind == SHARE else ("Approve", "Reject")


def verdict(kind: str, approve: bool) -> str:
    yes, no = ("Sent for approval", "Kept private") if kind == SHARE else ("Approved", "Rejected")
    return yes if approve else no


def waiting(approval: Approval) -> str:
    until = f", open until {approval.due_at:%d %b %H:%M} UTC" if approval.due_at else ""
    how = "✅ sends it for approval, ❌ keeps it private" if approval.kind == SHARE else "✅ approves, ❌ rejects"
    return card(approval, f"Approval {approval.id}{until}. {how}.")


def settled(approval: Approval) -> str:
    return card(approval, fate_of_card(approval))


def fate_of_card(approval: Approval) -> str:
    return f"{_MARKS[approval.status]} {literal(approval.verdict)}"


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
    shown = approval.proposal.get("command") or approval.shown  # an executor's prompt is too long to tell
    parts = (code_block(part) for part in (shown, result.text) if part)
    return "\n\n".join([f"**{AUTO_PILOT}:** {literal(f'{approval.title} ({fate(result)})')}", *parts])


def notice_of_auto_pilot(approval: Approval, result: Result) -> str:
    """For the owner, of a use in somebody else's DM: with neither its arguments nor its result."""
    return f"**{AUTO_PILOT}:** {literal(f'{approval.title} ({fate(result)})')} {approval.intro}"


def fate(result: Result) -> str:
    return "outcome unknown, please check" if result.unknown else "done" if result.ok else "failed"
