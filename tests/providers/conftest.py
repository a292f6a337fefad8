"""Each provider's real SDK against its stand-in, with nothing else in reach."""

import socket
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from bot.agent.providers.base import ModelError
from bot.agent.providers.models import Models
from bot.settings import Settings
from tests.standins.loopback import HOST
from tests.standins.model import ModelServer
from tests.standins.model_chat import MODEL, ChatServer
from tests.standins.model_clouds import BedrockServer, FoundryServer, VertexServer

IDS = {
    "anthropic": "claude-sonnet-5-5",
    "bedrock": "bedrock:global.anthropic.claude-sonnet-5-5",
    "mantle": "bedrock:anthropic.claude-sonnet-5-5",
    "vertex": "vertex:claude-sonnet-5-5",
    "foundry": "foundry:claude-sonnet-5-5",
    "openai": f"openai:{MODEL}",
}
CLOUDS = ("bedrock", "mantle", "vertex", "foundry")
SCHEMA = {
    "type": "object",
    "properties": {"mood": {"type": "string"}},
    "required": ["mood"],
    "additionalProperties": False,
}
STRUCTURED = {"output_config": {"format": {"type": "json_schema", "schema": SCHEMA}}}
TOOLS = [{"name": "look", "description": "Read a source.", "input_schema": {"type": "object"}}]


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch, tmp_path):
    """No files of the developer's, no metadata service, and a resolver that knows only the stand-ins."""
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    resolve, others = socket.getaddrinfo, []

    def only_loopback(host, *arguments, **options):
        if host != HOST:
            others.append(host)
            raise socket.gaierror(f"{host} is not a stand-in")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    assert not others


@dataclass
class Route:
    server: ModelServer
    id: str

    def models(self, **environ):
        return Models(Settings.load(self.server.env | environ, None))

    def request(self, **more):
        messages = [{"role": "user", "content": "Grüße"}]
        return {"model": self.id, "max_tokens": 200, "system": "Be brief.", "messages": messages, **more}

    def create(self, **more):
        return self.models().create(self.request(**more))

    def failure(self, request=None, **environ):
        with pytest.raises(ModelError) as caught:
            self.models(**environ).create(request or self.request())
        return caught.value

    def start(self, bench, config="triggers: []\n", **environ):
        """The engine, with this provider and no other."""
        prices = f'prices: {{"{self.id}": {{input: 2, output: 10}}}}\n'
        chosen = {"AMBIENT_MODEL": self.id, "AMBIENT_FAST_MODEL": self.id, "ANTHROPIC_STATUS_DISABLED": "true"}
        return bench.start(prices + config, model=False, **self.server.env | chosen | environ)


@pytest.fixture
def serve(tmp_path):
    """Takes a key of IDS, or a kind of ChatServer."""

    def serve(name):
        servers = {
            "anthropic": ModelServer,
            "bedrock": BedrockServer,
            "mantle": BedrockServer,
            "vertex": lambda: VertexServer(tmp_path),
            "foundry": FoundryServer,
        }
        server = servers[name]() if name in servers else ChatServer(name)
        return Route(stack.enter_context(server), IDS.get(name, IDS["openai"]))

    with ExitStack() as stack:
        yield serve


@pytest.fixture(params=IDS)
def route(request, serve):
    return serve(request.param)


def text_of(reply):
    return "".join(block["text"] for block in reply["content"] if block["type"] == "text")


def calls_of(reply):
    return [block for block in reply["content"] if block["type"] == "tool_use"]


def after(request, reply, **more):
    """The request that carries a result for each call."""
    results = [{"type": "tool_result", "tool_use_id": call["id"], "content": "Snow."} for call in calls_of(reply)]
    turns = [{"role": "assistant", "content": reply["content"]}, {"role": "user", "content": results}]
    return request | {"messages": [*request["messages"], *turns], **more}
