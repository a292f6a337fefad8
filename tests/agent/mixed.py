"""A desk with a second provider: a stand-in for an OpenAI-compatible server."""

from tests.standins.model_chat import INPUT_PRICE, MODEL, OUTPUT_PRICE, ChatServer

OTHER = f"openai:{MODEL}"
PAID = f'prices: {{"{OTHER}": {{input: {INPUT_PRICE}, output: {OUTPUT_PRICE}}}}}\n'
FREE = f'prices: {{"{OTHER}": {{input: 0, output: 0}}}}\n'


def second_server(bench, kind="vllm", **options):
    return bench._serve(lambda now: ChatServer(kind, now=now, **options))  # noqa: SLF001


def routines(**entries):
    """Hourly ones, each with these keys besides."""
    lines = (
        f'  - {{name: {name}, type: cron, schedule: "30 * * * *", prompt: Brief me., {keys}}}\n'
        for name, keys in entries.items()
    )
    return f"triggers:\n{''.join(lines)}"
