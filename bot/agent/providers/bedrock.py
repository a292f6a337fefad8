"""Claude on Amazon Bedrock."""

from bot.agent.providers.base import Model, ModelError, Provider, Trouble
from bot.settings import Settings


def _missing(settings: Settings) -> str | None:
    given = settings.provider_variable
    return None if given("AWS_REGION") or given("AWS_DEFAULT_REGION") else "AWS_REGION is not set"


def _open(settings: Settings) -> Model:
    raise ModelError(Trouble.REJECTED, "this provider cannot send requests yet")


PROVIDER = Provider(
    name="bedrock",
    title="Amazon Bedrock",
    check="Check the AWS credentials, and that they may invoke this model in AWS_REGION.",
    address="AWS_REGION",
    missing=_missing,
    account=lambda settings: [settings.provider_variable(name) for name in ("AWS_REGION", "AWS_ACCESS_KEY_ID")],
    open=_open,
)
