"""Names in place of Slack's ids, in what a model is asked and in what it answers."""

from typing import Any

from bot.agent.ask import Ask
from bot.agent.data import as_json
from bot.delivery.text import literal, outside_code
from bot.people.names import Names


def in_ask(ask: Ask, names: Names) -> Ask:
    """The prompt and the latest messages go first, as look-ups are bounded."""
    if ask.verbatim:
        return ask
    named = {
        "prompt": names.in_text(ask.prompt),
        "history": [each.model_copy(update={"text": names.in_text(each.text)}) for each in ask.history[::-1]][::-1],
        "context": _in_data(ask.context, names),
        "findings": [
            each.model_copy(update={"item": _in_data(each.item, names), "previous": _in_data(each.previous, names)})
            for each in ask.findings
        ],
    }
    return ask.model_copy(update=named)


def in_answer(text: str, ask: Ask, names: Names) -> str:
    """An answer is Markdown, whose code stays as it is, or else JSON."""
    if ask.verbatim:
        return text
    if ask.answer_schema:
        return names.in_text(text, lambda name: as_json(name)[1:-1])
    return in_markdown(text, names)


def in_markdown(text: str, names: Names) -> str:
    return outside_code(text, lambda prose: names.in_text(prose, literal))


def _in_data(value: Any, names: Names) -> Any:
    if isinstance(value, dict):
        return {key: _in_data(inner, names) for key, inner in value.items()}
    if isinstance(value, list):
        return [_in_data(inner, names) for inner in value]
    return names.in_text(value) if isinstance(value, str) else value
