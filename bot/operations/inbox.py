"""Messages, and the cards that wait for a decision."""

from sqlmodel import col, select

from bot.approvals import cards
from bot.delivery import outbox
from bot.delivery.outbox import INBOX
from bot.operations.access import MAX_ID, OPERATOR, NotFound, Reader, Sight, may_decide, visible_trigger
from bot.operations.ambient import Ambient
from bot.operations.views import Time, View
from bot.store.tables import Approval, Json, Message


class MessageView(View):
    id: int
    kind: str
    trigger: str | None
    run_id: int | None
    approval_id: int | None
    parent_id: int | None
    to: str
    channel: str | None  # where it landed
    ts: str | None
    thread_ts: str | None
    text: str  # Markdown
    note: str = ""  # its last paragraph, where that says how its alert stands
    footer: str
    buttons: list[Json]  # each has action, label, value and style, for `press`
    status: str
    error: str | None  # why it is held or unsent
    late: bool
    created_at: Time
    sent_at: Time | None


class ApprovalView(View):
    id: int
    kind: str
    title: str
    intro: str  # Markdown
    shown: str  # exactly what would run
    trigger: str | None
    run_id: int | None
    message_id: int | None
    revision: int
    status: str
    verdict: str
    result: str | None
    outcome: str | None = None  # of its action: running, done, failed or unknown
    editable: dict[str, str]  # the texts that may be changed
    expires_at: Time | None
    decided_at: Time | None
    created_at: Time


def inbox(
    ambient: Ambient,
    *,
    limit: int = 50,
    before: int | None = None,
    everywhere: bool = False,
    status: str | None = None,
    trigger: str | None = None,
) -> list[MessageView]:
    """The operator's messages, newest first: those for the inbox, and those that could not be delivered.

    `everywhere` adds what went to Slack and other channels. For the next page, pass the last id as `before`.
    """
    with ambient.db.read() as session:
        query = select(Message).where(Sight(ambient, session, OPERATOR).own_or_shared(Message.private_to))
        if not everywhere:
            query = query.where((Message.channel == INBOX) | (Message.status == "undelivered"))
        if status:
            query = query.where(Message.status == status)
        if trigger is not None:
            name = visible_trigger(ambient, session, trigger, OPERATOR, removed=True).name
            query = query.where(Message.trigger == name)
        if before is not None:
            query = query.where(Message.id < before)
        return [message_view(row) for row in session.exec(query.order_by(col(Message.id).desc()).limit(limit))]


def message(ambient: Ambient, message_id: int, reader: Reader = OPERATOR) -> MessageView:
    """Raises NotFound."""
    with ambient.db.read() as session:
        row = session.get(Message, message_id) if 0 < message_id <= MAX_ID else None
        if row is None or not Sight(ambient, session, reader).reads(row):
            raise NotFound(f"There is no message {message_id}.")
        return message_view(row)


def arrivals(ambient: Ambient, position: int, limit: int = 500) -> tuple[int, list[MessageView]]:
    """What reached the operator's inbox after a position in the outbox, and the position to go on from."""
    with ambient.db.read() as session:
        sight, sent = Sight(ambient, session, OPERATOR), outbox.sent_after(session, position, limit)
        arrived = [message_view(row) for row in sent if row.channel == INBOX and sight.reads(row)]
    return max([position, *(row.position or 0 for row in sent)]), arrived


def approvals(ambient: Ambient, reader: Reader = OPERATOR, *, limit: int = 200) -> list[ApprovalView]:
    """The cards that wait for this reader's decision, oldest first, as far as they could read them."""
    with ambient.db.read() as session:
        sight = Sight(ambient, session, reader)
        pending = select(Approval, Message).join(Message, col(Message.id) == Approval.message_id)
        pending = pending.where(Approval.status == "pending", sight.own_or_shared(Approval.private_to))
        return [
            approval_view(approval)
            for approval, card in session.exec(pending.order_by(col(Approval.id)))
            if may_decide(ambient, reader.person, approval) and (approval.person in sight.ids or sight.reads(card))
        ][:limit]


def message_view(row: Message) -> MessageView:
    return MessageView.model_validate(row, from_attributes=True)


def approval_view(approval: Approval) -> ApprovalView:
    derived = {
        "editable": cards.editable_params(approval),
        "expires_at": approval.due_at,
        "outcome": cards.outcome(approval),
    }
    same = {field: getattr(approval, field) for field in ApprovalView.model_fields if field not in derived}
    return ApprovalView.model_validate(same | derived)
