"""The doctor's free checks of the models: each provider's account, and each model's name and price."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal

from bot.agent import availability
from bot.agent.providers import models as providers
from bot.agent.providers.base import ModelError, Trouble
from bot.budget.price_lists import is_on_unlisted_server
from bot.budget.prices import Unpriced, price_line, price_of
from bot.config.load import Loaded
from bot.config.shared import Shared
from bot.operations.diagnosis import Diagnosis
from bot.settings import Settings, prefix_of

_NAME_MEND = "Check the model's name, in AMBIENT_MODEL, AMBIENT_FAST_MODEL, AMBIENT_FALLBACK_MODEL or a `model` key."


def models(loaded: Loaded, settings: Settings, now: datetime) -> Iterator[Diagnosis]:
    """Counting tokens, or listing models, is free. It proves the key, though not that the account has credit."""
    names = named_models(loaded, settings)
    for group in by_provider(names).values():
        if reason := providers.missing(settings, group[0]):
            yield _not_set_up(settings, reason, group, is_all=len(group) == len(names))
        else:
            yield from _ask(providers.Models(settings), group)
    for name in names:
        yield from _price(loaded.shared, name, now)
    if settings.fallback_model == settings.model:
        what = "AMBIENT_FALLBACK_MODEL is the same as AMBIENT_MODEL, so it cannot stand in for that"
        yield Diagnosis("warning", what, "Name another model, best at another provider.")


def named_models(loaded: Loaded, settings: Settings) -> list[str]:
    named = [entry.spec.model for entry in loaded.triggers] + [agent.model for agent in loaded.shared.agents.values()]
    return list(dict.fromkeys(filter(None, [settings.model, settings.fast_model, settings.fallback_model, *named])))


def by_provider(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(providers.split(name)[0], []).append(name)
    return groups


def model_failure(name: str, error: ModelError) -> Diagnosis:
    provider = providers.provider_of(name)
    mends = {Trouble.ACCOUNT: provider.check, Trouble.REJECTED: _NAME_MEND}
    usual = mends.get(error.trouble, f"Check the network and {provider.address}, or try again later.")
    what = str(error) if error.trouble is Trouble.ACCOUNT else f"{name}: {error}"  # no fault of that model's
    return Diagnosis("failed", what, error.mend or usual)


def _not_set_up(settings: Settings, reason: str, names: list[str], *, is_all: bool) -> Diagnosis:
    mend = f"{availability.remedy(reason)} in .env."
    if prefix_of(names[0]) is None:
        mend = "Put a key from https://platform.claude.com in .env, or name another provider's model in its place."
    elif reason == "OPENAI_API_KEY is not set":
        mend = "Set OPENAI_API_KEY in .env, or OPENAI_BASE_URL for a server of your own."
    if names == [settings.fallback_model] and not is_all:
        return Diagnosis("warning", f"{reason}, so the fallback {names[0]} cannot take over in an outage", mend)
    runs = "runs" if is_all else f"runs on {' or '.join(names)}"
    return Diagnosis("warning", f"{reason}, so {runs} post their facts with no model", mend)


def _ask(model: providers.Models, names: list[str]) -> Iterator[Diagnosis]:
    """They have one provider."""
    for name in names:
        try:
            model.count_tokens({"model": name, "messages": [{"role": "user", "content": "Hello"}]})
        except ModelError as error:
            yield model_failure(name, error)
            if error.trouble is not Trouble.REJECTED:  # the other models would fare the same
                return
        else:
            yield Diagnosis("ok", f"the {'provider answers' if prefix_of(name) else 'key works'} for {name}")


def _price(shared: Shared, name: str, now: datetime) -> Iterator[Diagnosis]:
    if problem := shared.problems.get(("prices", name)):
        yield Diagnosis("failed", f"the price given for {name} cannot be used, so it is never called", problem)
        return
    try:
        price = price_of(name, shared.prices, now, shared.hosts)
    except Unpriced as error:
        mend = f"Correct its name{error.hint}, or add to triggers.yaml, {error.unit}: {error.line}"
        yield Diagnosis("failed", f"{name} has no known price, so it is never called", mend)
        return
    rates, own = price.tiers[0][1], shared.prices.get(name)
    costs = f"{name} costs {_rate(rates.input)} in and {_rate(rates.output)} out per million tokens"
    unlisted = is_on_unlisted_server(name, shared.hosts)
    if unlisted and own is None:
        mend = f"If it is free there, add to triggers.yaml: {price_line(name, '0')}"
        yield Diagnosis("warning", f"{costs} at OpenAI, and is charged so, though OPENAI_BASE_URL is elsewhere", mend)
        return
    yield Diagnosis("ok", f"{name} is free" if price.is_free else costs)
    if unlisted and own and own.context_window is None:
        what = f"{name} is taken to read {price.window:,} tokens, and some servers cut a longer prompt in silence"
        yield Diagnosis("ok", what, "If the server gives it fewer, add contextWindow to its entry in prices.")


def _rate(amount: Decimal) -> str:
    return f"${amount:.2f}" if amount == round(amount, 2) else f"${amount.normalize():f}"
