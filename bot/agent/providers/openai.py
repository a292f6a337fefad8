"""Servers that speak OpenAI's Chat Completions API."""

from bot.agent.providers.base import Model, ModelError, Provider, Trouble
from bot.settings import Settings


def _missing(settings: Settings) -> str | None:
    given = settings.provider_variable
    return None if given("OPENAI_API_KEY") or given("OPENAI_BASE_URL") else "OPENAI_API_KEY is not set"


def _open(settings: Settings) -> Model:
    raise ModelError(Trouble.REJECTED, "this provider cannot send requests yet")


PROVIDER = Provider(
    name="openai",
    title="OpenAI-compatible server",
    check="Check OPENAI_API_KEY, OPENAI_BASE_URL and the account's credit.",
    address="OPENAI_BASE_URL",
    missing=_missing,
    account=lambda settings: [settings.provider_variable(name) for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL")],
    open=_open,
)
