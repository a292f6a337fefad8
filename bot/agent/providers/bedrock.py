"""Claude on Amazon Bedrock. The form of the id tells which of its two endpoints has the model."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from bot.agent.providers import wire
from bot.agent.providers.base import ModelError, Provider, Trouble
from bot.agent.providers.cloud import CloudModel
from bot.settings import Settings

_MANTLE_ID = re.compile(r"anthropic\.(?!.*-v\d+(?::\w+)*$)")  # a profile, a version or an ARN is for InvokeModel
_REGIONS = ("AWS_REGION", "AWS_DEFAULT_REGION")
_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_BEARER = "AWS_BEARER_TOKEN_BEDROCK"
_RUNTIME_URL, _MANTLE_URL = "ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"


class _Access(NamedTuple):
    region: str
    bearer: str | None = None
    access_key: str | None = None
    secret_key: str | None = None
    session_token: str | None = None


class BedrockModel(CloudModel):
    key, address = "the AWS credentials", "AWS_REGION"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._session: Any = None
        self._client = lru_cache(maxsize=2)(self._new_client)

    def _client_for(self, model: str) -> Any:
        return self._client(bool(_MANTLE_ID.match(model)), self._access())

    def _access(self) -> _Access:
        """A Bedrock API key comes first, as in the SDK. With a region, it needs no library."""
        bearer, region = self._settings.provider_variable(_BEARER), _region(self._settings)
        if bearer and region:
            return _Access(region, bearer)
        with self._signing_in("bedrock", "boto3"):
            session = self._session = self._session or self._new_session()
            if not session.region_name:
                raise ModelError(Trouble.ACCOUNT, "AWS_REGION is not set, and AWS_PROFILE names no region")
            if bearer:
                return _Access(session.region_name, bearer)
            if (found := session.get_credentials()) is None:
                raise LookupError(f"none were found: set {_BEARER}, AWS_ACCESS_KEY_ID or AWS_PROFILE, or use a role")
            keys = found.get_frozen_credentials()  # renews those of a role
            return _Access(session.region_name, None, keys.access_key, keys.secret_key, keys.token)

    def _new_session(self) -> Any:
        import boto3

        access_key, secret_key, token = map(self._settings.provider_variable, _KEYS)
        return boto3.Session(
            aws_access_key_id=access_key,
            aws_secret_access_key=secret_key,
            aws_session_token=token,
            region_name=_region(self._settings),
            profile_name=self._settings.provider_variable("AWS_PROFILE"),
        )

    def _new_client(self, mantle: bool, access: _Access) -> Any:
        import anthropic

        given, region = self._settings.provider_variable, access.region
        options: dict[str, Any] = {"aws_region": region, **wire.client_options(self._settings)}
        keys: dict[str, Any] = {
            "api_key": access.bearer,
            "aws_access_key": access.access_key,
            "aws_secret_key": access.secret_key,
            "aws_session_token": access.session_token,
        }
        if mantle:
            url = given(_MANTLE_URL) or f"https://bedrock-mantle.{region}.api.aws/anthropic"
            return anthropic.AnthropicBedrockMantle(base_url=url, **keys, **options)
        url = given(_RUNTIME_URL) or f"https://bedrock-runtime.{region}.amazonaws.com"
        client = anthropic.AnthropicBedrock(base_url=url, **options)
        for name, value in keys.items():  # as arguments, they would clash with even an empty AWS_BEARER_TOKEN_BEDROCK
            setattr(client, name, value)
        return client

    def _forget_credentials(self) -> None:
        self._session = None

    def _cannot_count(self, refused: wire.Refused) -> bool:
        """A policy may allow answers and leave out counting."""
        return (refused.status == 403 and "CountTokens" in refused.words) or super()._cannot_count(refused)


def _region(settings: Settings) -> str | None:
    return next(filter(None, map(settings.provider_variable, _REGIONS)), None)


def _missing(settings: Settings) -> str | None:
    given = settings.provider_variable
    if not (_region(settings) or given("AWS_PROFILE")):
        return "AWS_REGION is not set"
    if not given(_BEARER) and bool(given(_KEYS[0])) != bool(given(_KEYS[1])):
        return f"{_KEYS[1] if given(_KEYS[0]) else _KEYS[0]} is not set"
    return wire.malformed(settings, keys=(_BEARER, *_KEYS), names=_REGIONS, urls=(_RUNTIME_URL, _MANTLE_URL))


def _account(settings: Settings) -> list[str | None]:
    return [*map(settings.provider_variable, (*_REGIONS, "AWS_PROFILE", _BEARER, *_KEYS, _RUNTIME_URL, _MANTLE_URL))]


PROVIDER = Provider(
    name="bedrock",
    title="Amazon Bedrock",
    check="Check the AWS credentials, and that they may invoke this model in AWS_REGION.",
    address=BedrockModel.address,
    missing=_missing,
    account=_account,
    open=BedrockModel,
)
