"""Claude on Microsoft Foundry."""

from bot.agent.providers.base import Model, ModelError, Provider, Trouble
from bot.settings import Settings


def _missing(settings: Settings) -> str | None:
    given = settings.provider_variable
    return None if given("ANTHROPIC_FOUNDRY_API_KEY") else "ANTHROPIC_FOUNDRY_API_KEY is not set"


def _open(settings: Settings) -> Model:
    raise ModelError(Trouble.REJECTED, "this provider cannot send requests yet")


PROVIDER = Provider(
    name="foundry",
    title="Microsoft Foundry",
    check="Check ANTHROPIC_FOUNDRY_API_KEY, and that it is a key of this resource.",
    address="ANTHROPIC_FOUNDRY_RESOURCE",
    missing=_missing,
    account=lambda settings: [
        settings.provider_variable(name) for name in ("ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_RESOURCE")
    ],
    open=_open,
)
