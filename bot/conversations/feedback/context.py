"""What a chat's model must know to write a rule: which triggers have posted here, and their items' fields."""

from sqlmodel import Session, col, select

from bot.agent.data import as_json
from bot.agent.prompt import within
from bot.conversations.feedback import subjects
from bot.conversations.feedback.evidence import WEEK, told_in
from bot.conversations.feedback.samples import bot_of, field_names
from bot.conversations.feedback.subjects import Subject
from bot.conversations.feedback.suggestions import MAX_BOTS
from bot.runs.job import Job
from bot.store.privacy import readable
from bot.store.tables import Json, Message, Thread
from bot.triggers import access
from bot.triggers.posts import rules_can_change
from bot.triggers.spec import TriggerType, typed

LATEST_POSTS = 10
MAX_BYTES = 1_200
BY_LINE = "A rule hides lines of a page, as in 'Updated' in line"


def posted_here(job: Job, session: Session, thread: Thread) -> Json:
    """For the context of an ask. It holds no more of an item than anybody here may know."""
    own = subjects.of_thread(session, thread)
    entries = [
        describe(subject, typed(spec))
        for subject in own or subjects.of_posts(session, _latest_posts(job, session, thread))
        if (spec := access.spec_of(job.services, subject.trigger)) and rules_can_change(spec)
    ]
    kept = within(entries, MAX_BYTES, as_json) or [{"trigger": each["trigger"]} for each in entries]
    return {"posted_in_this_thread" if own else "posted_here_lately": kept} if kept else {}


def describe(subject: Subject, spec: TriggerType) -> Json:
    samples = told_in(subject.posts, spec)
    bots = dict.fromkeys(bot[1] for each in samples if (bot := bot_of(each.shown)))
    entry = {
        "trigger": subject.trigger.name,
        "item_fields": ", ".join(field_names([each.item for each in samples])),
        "hint": BY_LINE if any("lines" in each for post in subject.posts for each in post.about) else "",
        "bots": list(bots)[:MAX_BOTS],
    }
    return {key: value for key, value in entry.items() if value}


def _latest_posts(job: Job, session: Session, thread: Thread) -> list[Message]:
    query = select(Message).where(
        Message.channel == thread.channel,
        Message.kind == "post",
        col(Message.trigger).is_not(None),
        Message.created_at >= job.now - WEEK,
        readable(Message.private_to, thread.private_to),
    )
    return list(session.exec(query.order_by(col(Message.id).desc()).limit(LATEST_POSTS)))
