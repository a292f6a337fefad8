from decimal import Decimal

import pytest

from bot.budget.prices import HIDDEN_TOKENS, Unpriced, price_of
from bot.config.load import load
from bot.config.shared import Hosts, PriceSpec
from bot.settings import Settings
from tests.conftest import START

ROUTER, LOCAL = Hosts("https://openrouter.ai/api/v1"), Hosts("http://localhost:11434/v1")
OWN = PriceSpec(input=Decimal(7), output=Decimal(11))


@pytest.mark.parametrize(
    ("model", "hosts", "rates"),
    [
        ("bedrock:global.anthropic.claude-sonnet-5-5", None, "2 10"),
        ("bedrock:eu.anthropic.claude-sonnet-5-5", None, "2.2 11"),
        ("bedrock:anthropic.claude-sonnet-5-5", None, "2.2 11"),
        ("vertex:claude-sonnet-5-5", Hosts(vertex_region="global"), "2 10"),
        ("vertex:claude-haiku-4-5@20251001", Hosts(vertex_region="europe-west1"), "1.1 5.5"),
        ("foundry:claude-sonnet-5-5", None, "2 10"),
        ("openai:gpt-4o-mini", None, "0.15 0.6"),
        ("openai:gpt-4o-mini", LOCAL, "0.15 0.6"),  # it may be a gateway
        ("openai:anthropic/claude-sonnet-5.5", ROUTER, "2 10"),
        ("openai:deepseek/deepseek-chat:free", ROUTER, "0 0"),
    ],
)
def test_each_provider_has_its_published_price(model, hosts, rates):
    found = price_of(model, {}, START, hosts).tiers[0][1]
    assert [found.input, found.output] == [Decimal(each) for each in rates.split()]


@pytest.mark.parametrize(
    ("model", "hosts", "amount"),
    [
        ("openai:qwen3:8b", LOCAL, "0"),
        ("openai:anthropic/claude-sonnet-5.5", LOCAL, "0"),
        ("openai:hf.co/a b/#1, {c}", LOCAL, "0"),
        ("openai:unheard-of", None, "…"),
        ("openai:unheard-of:free", ROUTER, "…"),
        ("bedrock:arn:aws:bedrock:us-east-1:1:application-inference-profile/x", LOCAL, "…"),
        ("qwen3:8b", LOCAL, "…"),
        ("3.10", None, "…"),
    ],
)
def test_the_line_to_add_can_be_pasted_and_offers_zero_only_for_ones_own_server(tmp_path, model, hosts, amount):
    with pytest.raises(Unpriced) as refused:
        price_of(model, {}, START, hosts)
    line, path = refused.value.line, tmp_path / "triggers.yaml"
    assert line in str(refused.value) and line.endswith(f"output: {amount}}}}}")
    path.write_text(f"{line.replace('…', '3')}\ntriggers: []\n")
    loaded = load(path, Settings.load({}, None))
    assert not loaded.errors and price_of(model, loaded.shared.prices, START, hosts).is_free is (amount == "0")


def test_a_price_is_for_the_id_as_written():
    assert price_of("openai:mine", {"openai:mine": OWN}, START).cost({"input_tokens": 1, "output_tokens": 1}) == 18
    for model, key in ("openai:mine", "mine"), ("mine", "openai:mine"), ("vertex:mine", "foundry:mine"):
        with pytest.raises(Unpriced):
            price_of(model, {key: OWN}, START)


@pytest.mark.parametrize("prefix", ["", "openai:", "bedrock:", "vertex:", "foundry:"])
@pytest.mark.parametrize("geo", ["us", None])
def test_no_surcharge_takes_a_cost_past_its_reservation(prefix, geo):
    price = price_of(f"{prefix}mine", {f"{prefix}mine": OWN}, START)
    kind = "cache_creation_input_tokens" if prefix == "openai:" else "input_tokens"  # that one caches unasked
    usage = {"input_tokens": 0, kind: 5_000 + HIDDEN_TOKENS, "output_tokens": 100, "inference_geo": geo}
    assert price.cost(usage) <= price.worst_case(5_000, 100)


def test_a_regional_price_is_not_raised_again():
    price = price_of("bedrock:us.anthropic.claude-sonnet-5-5", {}, START)
    assert price.cost({"input_tokens": 1_000, "output_tokens": 0, "inference_geo": "us"}) == 2_200


def test_a_price_that_changes_with_the_hour_is_taken_at_its_dearest():
    from genai_prices import Usage, calc_price

    def listed(hour):
        usage, at = Usage(input_tokens=10**6, output_tokens=10**6), START.replace(hour=hour)
        return calc_price(usage, "deepseek-v4-pro", provider_id="deepseek", genai_request_timestamp=at).total_price

    rates = price_of("openai:deepseek-v4-pro", {}, START, Hosts("https://api.deepseek.com/v1")).tiers[0][1]
    assert rates.input + rates.output == max(map(listed, range(24))) > min(map(listed, range(24)))


def test_the_window_is_the_given_one_or_else_the_published_one():
    small = OWN.model_copy(update={"context_window": 4_096})
    assert [price_of("openai:gpt-4", own, START).window for own in ({}, {"openai:gpt-4": OWN})] == [8_192, 8_192]
    assert price_of("openai:gpt-4", {"openai:gpt-4": small}, START).window == 4_096
