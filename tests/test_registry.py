import sys

import pytest

from bot import registry
from bot.config.fields import ConfigError, Spec, parse_typed
from bot.registry import Kinds, is_plug_in
from tests.plugins import install

WEATHER = """
    from bot.config.fields import Spec

    class Weather(Spec):
        type: str
        city: str = "Oslo"
"""


def parse(**raw):
    return parse_typed(Kinds(Spec, "sources"), "source", raw, {})


def test_a_plug_in_is_named_by_its_entry_point_and_imported_only_when_used(tmp_path, monkeypatch):
    module = install(tmp_path, monkeypatch, WEATHER, sources={"weather": "Weather"})
    assert "weather" in list(Kinds(Spec, "sources"))
    assert "weather" not in Kinds(Spec, "actions")
    assert module not in sys.modules
    spec = parse(type="Weather", city="Lima")
    assert (spec.type, spec.city, is_plug_in(type(spec))) == ("weather", "Lima", True)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import no_such_library", "cannot be imported: ModuleNotFoundError: No module named 'no_such_library'"),
        ("raise SystemExit(3)", "cannot be imported: SystemExit: 3"),
        ("class Other: ...", "cannot be imported: AttributeError"),
        ("class Weather: ...", "is not a subclass of"),
        ("Weather = 3", "is not a subclass of"),
        (WEATHER.replace("city: str", 'city: "Nowhere"'), "has a field that cannot be built: name 'Nowhere'"),
    ],
)
def test_a_plug_in_that_cannot_be_used_is_an_error_of_the_entry_that_names_it(tmp_path, monkeypatch, code, said):
    install(tmp_path, monkeypatch, code, sources={"weather": "Weather"})
    with pytest.raises(ConfigError, match=said) as caught:
        parse(type="weather")
    assert caught.value.path == ("type",)


def test_two_plug_ins_of_one_name_are_both_named(tmp_path, monkeypatch):
    modules = [install(tmp_path, monkeypatch, WEATHER, sources={"weather": "Weather"}) for _ in range(2)]
    with pytest.raises(ConfigError, match="uninstall one") as caught:
        parse(type="weather")
    assert all(module in str(caught.value) for module in modules)


def test_a_plug_in_wins_over_a_later_kind_of_ours_but_not_over_a_reserved_one(tmp_path, monkeypatch):
    class Ours(Spec):
        type: str

    monkeypatch.setattr(registry, "built_in", lambda base, package: {"http": Ours, "page": Ours})
    install(tmp_path, monkeypatch, WEATHER, sources={"http": "Weather", "HTTP": "Weather", "page": "Weather"})
    assert type(parse(type="http")) is type(parse(type="HTTP")) is Ours
    assert parse(type="page").city == "Oslo"
