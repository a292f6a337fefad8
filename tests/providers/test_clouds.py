"""What is special to Bedrock, Vertex AI and Foundry."""

import json
import sys

import anthropic
import pytest

from bot.agent.providers.base import ModelError, Trouble
from bot.agent.providers.models import provider_of, split
from bot.settings import Settings
from tests.providers.conftest import CLOUDS, IDS, STRUCTURED, text_of
from tests.standins.model import DEFAULT_TEXT
from tests.standins.model_clouds import BedrockServer

NO_KEYS = {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}


def answers(route, **environ):
    return text_of(route.models(**environ).create(route.request())) == DEFAULT_TEXT


@pytest.mark.parametrize("cloud", CLOUDS)
def test_without_structured_output_the_schema_goes_in_the_prompt_and_that_is_remembered(serve, cloud):
    route = serve(cloud)
    route.server.structured_output, route.server.script = False, '```json\n{"mood": "calm"}\n```'
    models, request = route.models(), route.request(output_config={"effort": "low", **STRUCTURED["output_config"]})
    assert [json.loads(text_of(models.create(request))) for _ in range(2)] == [{"mood": "calm"}] * 2
    assert (len(route.server.seen), len(route.server.billed)) == (3, 2)
    sent = route.server.billed[1]
    assert sent.system.startswith("Be brief.") and '"mood"' in sent.system
    assert sent.body["output_config"] == {"effort": "low"}


def test_a_model_that_takes_no_effort_is_asked_without(serve):
    route = serve("foundry")
    route.create(model="foundry:claude-haiku-4-5", output_config={"effort": "low", **STRUCTURED["output_config"]})
    assert route.server.billed[0].body["output_config"] == STRUCTURED["output_config"]


@pytest.mark.parametrize(
    ("cloud", "status", "words"),
    [
        ("bedrock", 400, "The provided model doesn't support counting tokens."),
        ("bedrock", 403, "User: bot is not authorized to perform: bedrock:CountTokens"),
        ("mantle", 405, "Method not allowed"),
        ("vertex", 400, "claude-sonnet-5-5 is not supported for token counting"),
        ("foundry", 404, "Requested API is currently not supported"),
    ],
)
def test_a_model_that_cannot_count_still_passes_the_free_probe(serve, cloud, status, words):
    route = serve(cloud)
    route.server.cannot_count = status, words
    assert route.models().count_tokens(route.request()) > 0
    assert len(route.server.seen) == 1 and not route.server.requests


def test_a_count_that_is_forbidden_with_all_else_is_the_accounts_fault(serve):
    route = serve("vertex")
    with pytest.raises(ModelError, match="Permission denied on resource project other") as caught:
        route.models(ANTHROPIC_VERTEX_PROJECT_ID="other").count_tokens(route.request())
    assert caught.value.trouble is Trouble.ACCOUNT


def test_the_form_of_a_bedrock_id_chooses_the_endpoint(serve):
    route = serve("bedrock")
    models = route.models()
    for bare, start in {
        "anthropic.claude-haiku-4-5": "/anthropic/v1/messages",
        "eu.anthropic.claude-haiku-4-5": "/model/eu.anthropic.",
        "anthropic.claude-haiku-4-5-20251001-v1:0": "/model/anthropic.",
        "anthropic.claude-opus-4-6-v1": "/model/anthropic.",
        "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5": "/model/arn:aws",
    }.items():
        models.create(route.request(model=f"bedrock:{bare}"))
        assert route.server.seen[-1].path.startswith(start)


@pytest.mark.parametrize("cloud", ["bedrock", "mantle"])
def test_a_bedrock_api_key_comes_first_and_needs_no_library(serve, cloud, monkeypatch):
    monkeypatch.setitem(sys.modules, "boto3", None)
    assert answers(serve(cloud), AWS_BEARER_TOKEN_BEDROCK=BedrockServer.BEARER, AWS_SECRET_ACCESS_KEY="wrong")


@pytest.mark.parametrize("cloud", ["bedrock", "mantle"])
def test_an_empty_bedrock_api_key_counts_as_unset(serve, cloud, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "")
    route = serve(cloud)
    assert answers(route, AWS_SESSION_TOKEN="session0token")
    assert route.server.seen[0].headers["x-amz-security-token"] == "session0token"


def test_a_profile_gives_region_and_keys_and_renewed_keys_need_no_restart(serve, tmp_path):
    route, keys = serve("bedrock"), tmp_path / "aws_shared_credentials_file"
    (tmp_path / "aws_config_file").write_text("[profile team]\nregion = eu-west-1\n")
    keys.write_text(f"[team]\naws_access_key_id = {BedrockServer.ACCESS_KEY}\naws_secret_access_key = expired\n")
    models = route.models(AWS_PROFILE="team", AWS_REGION="", **NO_KEYS)
    with pytest.raises(ModelError, match=r"refused the AWS credentials \(403: The request signature"):
        models.create(route.request())
    keys.write_text(keys.read_text().replace("expired", BedrockServer.SECRET_KEY))
    assert text_of(models.create(route.request())) == DEFAULT_TEXT


@pytest.mark.parametrize(
    ("cloud", "environ", "words"),
    [
        ("bedrock", NO_KEYS, "none were found: set AWS_BEARER_TOKEN_BEDROCK"),
        ("mantle", NO_KEYS | {"AWS_PROFILE": "nobody"}, "(nobody) could not be found"),
        ("bedrock", {"AWS_SECRET_ACCESS_KEY": ""}, "AWS_SECRET_ACCESS_KEY is not set"),
        ("vertex", {"GOOGLE_APPLICATION_CREDENTIALS": "absent.json"}, "absent.json was not found"),
        ("vertex", {"GOOGLE_APPLICATION_CREDENTIALS": __file__}, "not a valid json file"),
        ("foundry", {"ANTHROPIC_FOUNDRY_API_KEY": "wrong0key"}, "refused ANTHROPIC_FOUNDRY_API_KEY"),
    ],
)
def test_credentials_that_fail_are_the_accounts_fault(serve, cloud, environ, words):
    route = serve(cloud)
    error = route.failure(**environ)
    assert error.trouble is Trouble.ACCOUNT and words in str(error) and not route.server.requests


@pytest.mark.parametrize(
    ("cloud", "module", "package"),
    [("mantle", "boto3", "boto3"), ("vertex", "google.auth.transport.requests", "google-auth[requests]")],
)
def test_a_missing_library_names_the_command_that_installs_it(serve, monkeypatch, cloud, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    error = serve(cloud).failure()
    assert error.trouble is Trouble.ACCOUNT and f"pip install '{package}'" in str(error)


def test_a_google_token_is_kept_until_it_expires(serve):
    route = serve("vertex")
    route.server.token_seconds, models = 1, route.models()
    models.create(route.request())
    route.server.token_seconds = 3600
    for _ in range(2):
        models.create(route.request())
    assert route.server.grants == 2


def test_a_token_that_is_refused_or_never_comes_is_not_billed(serve):
    route = serve("vertex")
    route.server.grants_tokens = False
    refused = route.failure()
    route.server.trickle("token")
    late = route.failure(AMBIENT_MODEL_TIMEOUT="0.3")
    assert str(refused) == "the Google credentials could not be obtained (invalid_grant: Invalid JWT Signature)"
    assert "took longer than 0.3 s" in str(late)
    assert refused.trouble is late.trouble is Trouble.ACCOUNT and not route.server.seen


def test_googles_default_credentials_are_used_when_no_file_is_named(serve, tmp_path):
    route = serve("vertex")
    (tmp_path / "cloudsdk_config").mkdir()
    route.server.key_file.rename(tmp_path / "cloudsdk_config" / "application_default_credentials.json")
    assert answers(route, GOOGLE_APPLICATION_CREDENTIALS="")


def test_foundrys_address_may_be_pasted_whole(serve):
    route = serve("foundry")
    assert answers(route, ANTHROPIC_FOUNDRY_BASE_URL=f"{route.server.url}/anthropic/v1/messages")


@pytest.mark.parametrize("region", ["global", "eu", "us", "europe-west1"])
def test_with_no_address_given_it_is_the_one_that_the_sdk_would_choose(serve, region):
    """Only clients are made here. None of them is asked anything."""
    environ = serve("vertex").server.env | {"ANTHROPIC_VERTEX_BASE_URL": "", "CLOUD_ML_REGION": region}
    environ |= {"AWS_REGION": region, "AWS_BEARER_TOKEN_BEDROCK": "k"}
    environ |= {"ANTHROPIC_FOUNDRY_RESOURCE": "team", "ANTHROPIC_FOUNDRY_API_KEY": "k"}
    for cloud, theirs in {
        "bedrock": anthropic.AnthropicBedrock(aws_region=region, api_key="k"),
        "mantle": anthropic.AnthropicBedrockMantle(aws_region=region, api_key="k"),
        "vertex": anthropic.AnthropicVertex(region=region),
        "foundry": anthropic.AnthropicFoundry(resource="team", api_key="k"),
    }.items():
        model = provider_of(IDS[cloud]).open(Settings.load(environ, None))
        assert model._client_for(split(IDS[cloud])[1]).base_url == theirs.base_url  # noqa: SLF001
