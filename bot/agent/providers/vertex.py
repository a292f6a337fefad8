"""Claude on Google's Vertex AI."""

from bot.agent.providers.base import Model, ModelError, Provider, Trouble
from bot.settings import Settings


def _missing(settings: Settings) -> str | None:
    given = settings.provider_variable
    return None if given("CLOUD_ML_REGION") else "CLOUD_ML_REGION is not set"


def _open(settings: Settings) -> Model:
    raise ModelError(Trouble.REJECTED, "this provider cannot send requests yet")


PROVIDER = Provider(
    name="vertex",
    title="Vertex AI",
    check="Check the Google credentials, and that this model is enabled in ANTHROPIC_VERTEX_PROJECT_ID.",
    address="CLOUD_ML_REGION",
    missing=_missing,
    account=lambda settings: [
        settings.provider_variable(name) for name in ("CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID")
    ],
    open=_open,
)
