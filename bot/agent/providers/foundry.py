"""Claude on Microsoft Foundry. A model's id is the name of its deployment."""

from functools import cached_property
from typing import Any

from bot.agent.providers import wire
from bot.agent.providers.base import Provider
from bot.agent.providers.cloud import CloudModel
from bot.settings import Settings

_KEY, _RESOURCE, _URL = "ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_FOUNDRY_BASE_URL"


class FoundryModel(CloudModel):
    key, address = _KEY, _RESOURCE

    def _client_for(self, model: str) -> Any:
        return self._client

    @cached_property
    def _client(self) -> Any:
        import anthropic

        given = self._settings.provider_variable
        url = given(_URL) or f"https://{given(_RESOURCE)}.services.ai.azure.com/anthropic"
        base_url = url.rstrip("/").removesuffix("/v1/messages")  # the portal shows the whole address
        return anthropic.AnthropicFoundry(api_key=given(_KEY), base_url=base_url, **wire.client_options(self._settings))


def _missing(settings: Settings) -> str | None:
    given = settings.provider_variable
    if not given(_KEY):
        return f"{_KEY} is not set"
    if not (given(_RESOURCE) or given(_URL)):
        return f"{_RESOURCE} is not set"
    return wire.malformed(settings, keys=[_KEY], names=[_RESOURCE], urls=[_URL])


PROVIDER = Provider(
    name="foundry",
    title="Microsoft Foundry",
    check="Check ANTHROPIC_FOUNDRY_API_KEY, and that it is a key of this resource.",
    address=FoundryModel.address,
    missing=_missing,
    account=lambda settings: [*map(settings.provider_variable, (_KEY, _RESOURCE, _URL))],
    open=FoundryModel,
)
