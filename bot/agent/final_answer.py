"""What a last reply amounts to."""

from bot.agent.ask import Answer, Cause, NoAnswer
from bot.agent.progress import Frame
from bot.store.tables import Json

CUT_OFF = ("max_tokens", "model_context_window_exceeded")


def answer_of(frame: Frame) -> Answer | NoAnswer:
    """Only the text of the last reply counts: what came with a tool call is narration."""
    text = _text(frame.messages[-1])
    cut_off = frame.stop_reason in CUT_OFF
    if frame.stop_reason == "refusal":
        return NoAnswer(Cause.REFUSED, "the model declined to answer")
    if frame.stop_reason == "schema_enforcement_failed":
        return NoAnswer(Cause.UNUSABLE, "the model's answer did not have the form that was asked for", by_model=True)
    if frame.calls and frame.limit:
        return what_it_has(frame, f"it reached {frame.limit}")
    if cut_off and (frame.calls or frame.answer_schema or not text):
        return NoAnswer(Cause.UNUSABLE, "the model used up its output tokens before it had an answer", by_model=True)
    if frame.calls or not text:
        return NoAnswer(Cause.UNUSABLE, "the model's answer has no text", by_model=True, empty=not frame.calls)
    if frame.limit:
        return Answer(text, frame.findings_sent, frame.model, f"This may be incomplete: it reached {frame.limit}.")
    return Answer(text, frame.findings_sent, frame.model, "This was cut off at its length limit." if cut_off else "")


def what_it_has(frame: Frame, why: str) -> Answer | NoAnswer:
    """For work that ends with no final answer."""
    if frame.answer_schema:
        return NoAnswer(Cause.UNUSABLE, why)
    replies = [each for each in frame.messages if each["role"] == "assistant" and isinstance(each["content"], list)]
    text = next(filter(None, map(_text, reversed(replies))), "I have no answer.")
    return Answer(text, frame.findings_sent, frame.model, f"It stopped before it had finished: {why}.", unfinished=True)


def _text(message: Json) -> str:
    texts = (block.get("text") for block in message["content"] if block.get("type") == "text")
    return "\n\n".join(text.strip() for text in texts if isinstance(text, str) and text.strip())
