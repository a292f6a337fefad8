"""What a model wrote, made fit to go out. It costs nothing."""

import re
from collections.abc import Collection
from dataclasses import replace

from bot.agent.ask import Answer, Ask, Cause, NoAnswer
from bot.agent.caller import Caller
from bot.agent.check.item_links import Naming, link_items
from bot.agent.check.links import REMOVED, Grounding
from bot.agent.check.readable import why_unfit, without_our_tags
from bot.agent.check.report import SeenItem
from bot.agent.check.seen import Seen
from bot.agent.data import clip
from bot.agent.final_answer import CUT_OFF
from bot.agent.tool import ToolError
from bot.approvals.cards import EXECUTOR
from bot.delivery.text import code_block
from bot.store.tables import RunKind

MAX_RECORDED = 100  # of each list in the record
MAX_RECORDED_BYTES = 300


def checked(job: Caller, ask: Ask, answer: Answer, news: Collection[tuple[str, str]] = ()) -> Answer | NoAnswer:
    """`news` has the source and id of each finding that is news.

    A structured answer is not shown as it is: what people will read of it goes through `checked_words`.
    """
    if ask.answer_schema:
        return answer
    seen, in_chat = Seen(job, ask), job.run.kind == RunKind.CHAT
    fresh = dict.fromkeys(item for item in seen.shown if (item.source, item.id) in news)
    if answer.model == EXECUTOR:  # the output of the owner's own program stays as it is
        return _with_unnamed(job, answer, fresh, link_items(answer.text, seen.items, fresh))
    cut_off = job.progress.frame is not None and job.progress.frame.stop_reason in CUT_OFF
    has_no_facts = in_chat or (job.progress.uses and not ask.findings)  # what its tools gave is all that there is
    words = without_our_tags(answer.text, ask) if has_no_facts else answer.text
    if not in_chat and (why := why_unfit(words, ask, cut_off=cut_off)):
        return _unfit(job, why)
    if answer.silence:  # nobody is told of anything
        return _with_unnamed(job, answer, fresh, Naming(answer.text))
    text = _grounded(job, seen, words, as_text=in_chat)
    if text is None:
        return _unfit(job, "it hides an address that the run has not seen")
    if text != answer.text and not re.search(r"\w", text.replace(REMOVED, "")):
        return _unfit(job, "it is nothing but tags, or links that the run has not seen")
    naming = link_items(text, seen.items, fresh)
    job.progress.check.linked = _recorded([item.title for item in naming.linked])
    return _with_unnamed(job, replace(answer, text=naming.text, written=answer.text), fresh, naming)


def checked_message(job: Caller, ask: Ask, markdown: str) -> str:
    """For what a tool sends with no card. Raises ToolError."""
    seen = Seen(job, ask)
    text = _grounded(job, seen, markdown, as_text=False)
    if text is None:
        raise ToolError("Not sent: it holds an address that no person, source or tool gave you.")
    return link_items(text, seen.items).text


def checked_words(job: Caller, ask: Ask | None, text: str) -> str:
    """For plain text of the model's that people will read, such as the reason for a card or a follow-up."""
    grounding = Grounding(Seen(job, ask or Ask(prompt="")))
    words = grounding.words(text)
    job.progress.check.removed = _recorded([*job.progress.check.removed, *grounding.unseen])
    return words


def _grounded(job: Caller, seen: Seen, markdown: str, *, as_text: bool) -> str | None:
    grounding, report = Grounding(seen, as_text=as_text), job.progress.check
    text = grounding.markdown(markdown)
    slipped = grounding.slipped_through(text)
    if as_text:
        report.unlinked = _recorded(grounding.unseen)
        return code_block(markdown) if slipped else text
    report.removed = _recorded([*report.removed, *grounding.unseen])
    return None if slipped else text


def _with_unnamed(job: Caller, answer: Answer, news: Collection[SeenItem], naming: Naming) -> Answer:
    unnamed, report = [item for item in news if not naming.has(item)], job.progress.check
    report.left_out = [clip(f"{item.source}: {item.title}", MAX_RECORDED_BYTES) for item in unnamed[:MAX_RECORDED]]
    report.more_left_out = len(unnamed) - len(report.left_out)
    return replace(answer, unnamed=frozenset((item.source, item.id) for item in unnamed))


def _unfit(job: Caller, why: str) -> NoAnswer:
    job.progress.check.unfit = why
    return NoAnswer(Cause.UNFIT, f"the model's answer was not fit to read, as {why}", by_model=True)


def _recorded(texts: list[str]) -> list[str]:
    return [clip(text, MAX_RECORDED_BYTES) for text in dict.fromkeys(texts)][:MAX_RECORDED]
