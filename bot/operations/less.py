"""Asking for less like a post, by 👎 or its button. A run in the post's thread answers."""

from sqlmodel import Session, col, select

from bot.config.expression_words import in_words
from bot.config.expressions import Expression, ExpressionError
from bot.conversations import threads
from bot.conversations.feedback import proposal, subjects
from bot.conversations.feedback.proposal import Proposal
from bot.conversations.feedback.suggestions import Choice
from bot.conversations.feedback.tool import UNCHANGEABLE, refusal
from bot.delivery.lists import ROLL_UP
from bot.operations.access import NotAllowed, NotFound, ids_of
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.reply import ask_for_answer, thread_under
from bot.store.tables import Message, Outcome, Phase, Run, RunKind, Thread
from bot.triggers import access
from bot.triggers.posts import LESS, rules_can_change

REQUEST = "Less like this."
ON_ITS_WAY = "I will answer in this post's thread. Nothing is hidden until a rule is approved."
_GONE = "That post is no longer kept."


def post_meant(session: Session, message: Message) -> Message | None:
    """The trigger's post that this message is, or follows up. None for all else that the bot says.

    An action's card is the post of its item.
    """
    parent = session.get(Message, message.parent_id) if message.kind == "reply" and message.parent_id else None
    post = parent or message
    run = session.get(Run, post.run_id) if post.run_id else None
    tells_news = post.kind == "post" or (post.kind == "card" and post.about)
    is_a_triggers = tells_news and message.trigger and (run is None or run.kind == RunKind.TRIGGER)
    return post if is_a_triggers or post.kind == ROLL_UP else None


def less_like(ambient: Ambient, actor: Actor, post_id: int) -> str:
    """Returns plain words for the person, which are ON_ITS_WAY unless it has been asked before. Raises Refused."""
    post, person = _theirs_to_quieten(ambient, actor, post_id), ambient.people.canonical(actor.id)
    with ambient.db.write() as session:
        thread = thread_under(ambient, session, post, person)
        if words := _asked_before(session, thread, post):
            return words
        turn = threads.add_turn(session, ambient.now, thread, "user", REQUEST, person)
        ask_for_answer(ambient, session, thread, turn, **{LESS: post.id})
    return ON_ITS_WAY


def choose(ambient: Ambient, actor: Actor, post_id: int, trigger_id: int, when: str) -> str:
    """Pick one of the rules that were offered under a post. Raises Refused."""
    post, person = _theirs_to_quieten(ambient, actor, post_id), ambient.people.canonical(actor.id)
    try:
        choice = Choice(label=in_words(Expression(when)), trigger_id=trigger_id, when=when)
    except ExpressionError as error:
        raise Refused(str(error)) from None
    subject, chosen = Proposal(trigger_id=trigger_id, when=when).subject, choice.model_dump()
    with ambient.db.write() as session:
        thread = thread_under(ambient, session, post, person)
        is_coming = any(run.input.get("choice") == chosen for run in threads.unfinished(session, thread, RunKind.CHAT))
        cards = proposal.cards_in(session, thread)
        if is_coming or any(each.subject == subject and each.status == "pending" for each in cards):
            return "That has been picked already. Its card is in this thread."
        # An item's words are in the choice, and must not pass for the person's.
        turn = threads.add_turn(session, ambient.now, thread, "user", "(They picked one of the choices.)", person)
        ask_for_answer(ambient, session, thread, turn, choice=chosen, **{LESS: post.id})
    return ON_ITS_WAY


def _theirs_to_quieten(ambient: Ambient, actor: Actor, post_id: int) -> Message:
    services = ambient.services
    with ambient.db.read() as session:
        post = session.get(Message, post_id)
        if post is None or post.private_to not in (None, *ids_of(ambient, actor.id)):
            raise NotFound(_GONE)
        triggers = [each.trigger for each in subjects.of_posts(session, [post])]
    if not triggers:
        raise NotFound("That post's trigger no longer exists.")
    theirs = [trigger for trigger in triggers if access.may_pause(services, trigger, actor.id)]
    if not theirs:
        raise NotAllowed(refusal(triggers[0]))
    specs = [access.spec_of(services, trigger) for trigger in theirs]
    if not any(spec and rules_can_change(spec) for spec in specs):
        raise Refused(UNCHANGEABLE.format(theirs[0].name))
    return post


def _asked_before(session: Session, thread: Thread, post: Message) -> str | None:
    """It is taken up again only once what came of the last time is rejected, has lapsed, or has failed."""
    chats = select(Run).where(Run.lane == thread.lane, Run.kind == RunKind.CHAT).order_by(col(Run.id))
    last = next((run for run in reversed(session.exec(chats).all()) if run.input.get(LESS) == post.id), None)
    if last is None or last.outcome in (Outcome.FAILED, Outcome.CANCELLED):
        return None
    statuses = {each.status for each in proposal.cards_in(session, thread) if (each.run_id or 0) >= last.id}
    if "pending" in statuses:
        return "A card with a rule waits in this post's thread."
    if "approved" in statuses:
        return "A rule was made from this post already. For another, reply in its thread."
    if last.phase != Phase.DONE or not statuses:
        return "That has been asked already. My answer is in this post's thread."
    return None
