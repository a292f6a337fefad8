"""`ambient doctor`, for each provider in use."""

import pytest

from tests.agent.mixed import FREE, OTHER, PAID, routines
from tests.standins.model import tool_call
from tests.standins.model_chat import ChatServer
from tests.standins.model_clouds import FoundryServer


@pytest.fixture
def use(monkeypatch):
    return lambda **environ: [monkeypatch.setenv(name, value) for name, value in environ.items()]


@pytest.fixture
def other(use):
    with ChatServer("ollama", script=as_a_model_would) as server:
        use(**server.env)
        yield server


def as_a_model_would(request):
    if request.tools and "Snow" not in request.prompt:
        return tool_call(request.tools[0], city="Oslo")
    return None


def said(result, *statuses):
    found = (each for each in result.json if each["area"] == "model" and each["status"] in statuses)
    return "\n".join(f"{each['what']} → {each['mend']}" for each in found)


def test_the_line_that_it_prints_mends_a_local_model_and_no_anthropic_key_is_asked_for(ambient, write, other, use):
    use(AMBIENT_MODEL=OTHER)
    write("triggers: []")
    line = said(ambient("doctor", "--json"), "failed").partition("free): ")[2]
    write(f"{line}\ntriggers: []")
    result = ambient("doctor", "--json")
    assert result.status == 0 and not said(result, "warning") and f"{OTHER} is free" in said(result, "ok")
    assert "ANTHROPIC" not in result.out and other.requests == []


def test_a_hosted_models_name_on_another_server_is_pointed_out(ambient, write, other, use):
    use(AMBIENT_MODEL="openai:gpt-4o-mini")
    write("triggers: []")
    assert '{"openai:gpt-4o-mini": {input: 0, output: 0}}' in said(ambient("doctor", "--json"), "warning")


def test_one_providers_trouble_hides_no_other_and_the_fallback_is_checked(ambient, write, model, other, use):
    use(ANTHROPIC_API_KEY="sk-ant-wrong", AMBIENT_FALLBACK_MODEL="foundry:mine")
    write(PAID + routines(brief=f'model: "{OTHER}"'))
    result = ambient("doctor", "--json")
    assert f"answers for {OTHER}" in said(result, "ok")
    assert "refused ANTHROPIC_API_KEY" in said(result, "failed") and "foundry:mine has no known" in said(
        result, "failed"
    )
    assert "ANTHROPIC_FOUNDRY_API_KEY is not set, so the fallback foundry:mine cannot" in said(result, "warning")


@pytest.mark.parametrize("name", ["claude-sonnet-5-6", "claude-opus-5-6"])
def test_the_newest_models_are_priced(ambient, write, model, use, name):
    use(AMBIENT_MODEL=name)
    write("triggers: []")
    assert f"{name} costs $" in said(ambient("doctor", "--json"), "ok")


def test_live_tries_each_provider_even_with_no_counting_schema_or_usage(ambient, write, model, other, use):
    cloud = "foundry:claude-haiku-5-5"
    write(FREE + routines(brief=f'model: "{OTHER}"'))
    model.fail("bad_key", times=None)
    other.refuses["response_format"] = 400, "response_format is not supported"
    other.queue('```json\n{"outcome": "resolved"}\n```')
    other.edit(usage=None)
    with FoundryServer(as_a_model_would) as foundry:
        foundry.cannot_count = 404, "count_tokens is not supported"
        use(AMBIENT_FALLBACK_MODEL=cloud, **foundry.env)
        result = ambient("doctor", "--live", "--json")
    assert "the free checks pass" in next(each["what"] for each in result.json if each["what"].startswith("Model:"))
    assert said(result, "failed").count("→") == 1 and "refused ANTHROPIC_API_KEY" in said(result, "failed")
    for name in cloud, OTHER:
        assert f"structured answer, {name}: as" in said(result, "ok") and f"result, {name}: as" in said(result, "ok")
    assert "openai: usage: the server does not say" in said(result, "warning")
