"""Stand-ins for Claude on Bedrock, Vertex AI and Foundry, for the real SDK.

Each is the stand-in for the Messages API behind that cloud's routes, authorisation and form of errors.
"""

import base64
import hashlib
import hmac
import json
import re
from dataclasses import replace
from functools import cache, reduce
from urllib.parse import parse_qs, quote, unquote

from tests.standins.loopback import json_response
from tests.standins.model import ModelServer

NO_STRUCTURED_OUTPUT = "output_config.format: Extra inputs are not permitted"


class TurnedAway(Exception):
    """With a status and a message."""


class CloudServer(ModelServer):
    """`seen` holds each HTTP request as it came. `cannot_count` is the status and message that counting then gets."""

    def __init__(self, *arguments, **options):
        self.seen = []
        self.structured_output = True
        self.cannot_count = None
        super().__init__(*arguments, **options)

    def open(self, http):
        """Whether it counts tokens, and the body of the Messages API. Raises TurnedAway."""
        raise NotImplementedError

    def error(self, status, message):
        return json_response({"error": {"code": str(status), "message": message}}, status)

    def handle(self, http):
        self.seen.append(http)
        try:
            counts, body = self.open(http)
            if counts and self.cannot_count:
                raise TurnedAway(*self.cannot_count)
            if "format" in body.get("output_config", {}) and not self.structured_output:
                raise TurnedAway(400, NO_STRUCTURED_OUTPUT)
        except TurnedAway as refusal:
            return self.error(*refusal.args)
        path = "/v1/messages/count_tokens" if counts else "/v1/messages"
        headers = {"authorization": f"Bearer {self.api_key}", "anthropic-version": "inside"}
        response = super().handle(replace(http, path=path, headers=headers, body=json.dumps(body).encode()))
        if response and response.status != 200:
            own = self.error(response.status, json.loads(response.body)["error"]["message"])
            return replace(own, headers=response.headers)
        return response


def _require(condition, status, message):
    if not condition:
        raise TurnedAway(status, message)


class BedrockServer(CloudServer):
    """Both InvokeModel and, under /anthropic, the Mantle endpoint. It checks Signature Version 4."""

    ACCESS_KEY, SECRET_KEY, BEARER = "AKIASTANDIN", "standin/secret+key0123", "ABSKstandin0123"

    @property
    def env(self):
        return {
            "AWS_REGION": "eu-west-1",
            "AWS_ACCESS_KEY_ID": self.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": self.SECRET_KEY,
            "ANTHROPIC_BEDROCK_BASE_URL": self.url,
            "ANTHROPIC_BEDROCK_MANTLE_BASE_URL": f"{self.url}/anthropic",
        }

    def error(self, status, message):
        return json_response({"message": message}, status)

    def handle(self, http):
        response = super().handle(http)
        if response and response.status == 200 and http.path.endswith("/count-tokens") and not response.trickle:
            return json_response({"inputTokens": json.loads(response.body)["input_tokens"]})
        return response

    def open(self, http):
        body = http.json
        if http.path.startswith("/anthropic/v1/messages"):
            self._check_signature(http, "bedrock-mantle")
            model = re.fullmatch(r"anthropic\.(claude-[a-z]+[-\d]+)", body["model"])
            _require(model, 404, f"The model '{body['model']}' does not exist")
            return http.path.endswith("/count_tokens"), body | {"model": model[1]}
        self._check_signature(http, "bedrock")
        route = re.fullmatch(r"/model/([^/]+)/(invoke|count-tokens)", http.path)
        _require(route, 404, "Unknown operation")
        if counts := route[2] == "count-tokens":
            body = json.loads(base64.b64decode(body["input"]["invokeModel"]["body"]))
            del body["max_tokens"]
        _require(body.pop("anthropic_version", None) and "model" not in body, 400, "Malformed input request")
        model = re.search(r"anthropic\.(claude-[a-z]+(?:-\d\b)+)", unquote(route[1]))
        _require(model, 400, "The provided model identifier is invalid.")
        return counts, body | {"model": model[1]}

    def _check_signature(self, http, service):
        given = http.headers.get("authorization", "")
        if given == f"Bearer {self.BEARER}":
            return
        parts = re.fullmatch(r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), SignedHeaders=(\S+), Signature=(\w+)", given)
        _require(parts and parts[1] == self.ACCESS_KEY, 403, "The security token included in the request is invalid.")
        _, scope, signed, signature = parts.groups()
        _require(scope.endswith(f"/eu-west-1/{service}/aws4_request"), 403, "Credential is scoped wrongly.")
        headers = "".join(f"{name}:{' '.join(http.headers[name].split())}\n" for name in signed.split(";"))
        canonical = "\n".join([http.method, quote(http.path), "", headers, signed, _sha256(http.body)])
        text = "\n".join(["AWS4-HMAC-SHA256", http.headers["x-amz-date"], scope, _sha256(canonical.encode())])
        steps, key = [*scope.split("/"), text], f"AWS4{self.SECRET_KEY}".encode()
        expected = reduce(lambda key, step: hmac.digest(key, step.encode(), "sha256"), steps, key).hex()
        _require(signature == expected, 403, "The request signature we calculated does not match yours.")


def _sha256(data):
    return hashlib.sha256(data).hexdigest()


class VertexServer(CloudServer):
    """Also Google's token endpoint, for the service account whose file it writes into `directory`."""

    TOKEN, PROJECT = "ya29.standin-0123", "standin-project"

    def __init__(self, directory, *arguments, **options):
        self.grants, self.grants_tokens, self.token_seconds = 0, True, 3600
        self.key_file = directory / "service-account.json"
        super().__init__(*arguments, **options)
        account = {"type": "service_account", "project_id": self.PROJECT, "client_email": "bot@standin.invalid"}
        self.key_file.write_text(json.dumps(account | {"private_key": _key(), "token_uri": f"{self.url}/token"}))

    @property
    def env(self):
        return {
            "CLOUD_ML_REGION": "global",
            "GOOGLE_APPLICATION_CREDENTIALS": str(self.key_file),
            "ANTHROPIC_VERTEX_BASE_URL": f"{self.url}/v1",
        }

    def error(self, status, message):
        return json_response([{"error": {"code": status, "message": message}}], status)

    def handle(self, http):
        if http.path != "/token":
            return super().handle(http)
        if fault := self.take_fault("token", http):
            return fault.play(lambda: None)
        if not (self.grants_tokens and parse_qs(http.text).get("assertion")):
            return json_response({"error": "invalid_grant", "error_description": "Invalid JWT Signature."}, 400)
        self.grants += 1
        return json_response({"access_token": self.TOKEN, "expires_in": self.token_seconds, "token_type": "Bearer"})

    def open(self, http):
        _require(
            http.headers.get("authorization") == f"Bearer {self.TOKEN}", 401, "Invalid authentication credentials."
        )
        route = re.fullmatch(
            r"/v1/projects/(.+)/locations/global/publishers/anthropic/models/(.+):rawPredict", http.path
        )
        _require(route, 404, "Not found.")
        _require(route[1] == self.PROJECT, 403, f"Permission denied on resource project {route[1]}.")
        body, counts = http.json, route[2] == "count-tokens"
        _require(body.pop("anthropic_version", None), 400, "anthropic_version: Field required")
        return counts, body if counts else body | {"model": route[2]}


@cache
def _key():
    from cryptography.hazmat.primitives import serialization as forms
    from cryptography.hazmat.primitives.asymmetric import rsa

    key = rsa.generate_private_key(65537, 2048)
    return key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption()).decode()


class FoundryServer(CloudServer):
    KEY = "foundry0standin1key2"

    @property
    def env(self):
        return {"ANTHROPIC_FOUNDRY_API_KEY": self.KEY, "ANTHROPIC_FOUNDRY_BASE_URL": f"{self.url}/anthropic/"}

    def open(self, http):
        _require(http.headers.get("x-api-key") == self.KEY, 401, "Access denied due to invalid subscription key.")
        _require(re.fullmatch(r"/anthropic/v1/messages(/count_tokens)?", http.path), 404, "Resource not found")
        return http.path.endswith("/count_tokens"), http.json
