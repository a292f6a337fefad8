import re
from datetime import timedelta
from decimal import Decimal

import pytest

from bot.settings import PROVIDER_VARIABLES, Settings, SettingsError
from tests.paths import ROOT

EXAMPLE = (ROOT / ".env.example").read_text()


@pytest.fixture
def from_file(tmp_path):
    def load(text, **environ):
        (tmp_path / ".env").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Settings.load(environ, tmp_path / ".env")

    return load


def values(settings, *leave_out):
    return settings.model_dump(exclude={"environ", *leave_out})


def test_the_example_lists_every_variable_once_and_is_the_starter():
    listed = re.findall(r"(?m)^(?:# )?([A-Z_]+)=", EXAMPLE)
    assert sorted(name for name in listed if name not in PROVIDER_VARIABLES) == sorted(Settings.variables())
    assert (ROOT / "bot" / "config" / "starter" / "env.example").read_text() == EXAMPLE


def test_the_example_changes_nothing_and_shows_the_real_defaults(from_file):
    defaults = Settings.load({}, None)
    assert values(from_file(EXAMPLE)) == values(defaults)
    uncommented = from_file(re.sub(r"(?m)^# ([A-Z_]+=)", r"\1", EXAMPLE))
    assert values(uncommented, "status_channel") == values(defaults, "status_channel")


def test_the_environment_wins_over_the_file(from_file):
    settings = from_file("PORT=1\nAMBIENT_MODEL=a\nMY_OWN=b\n", PORT="2")
    assert (settings.port, settings.model, settings.environ["MY_OWN"]) == (2, "a", "b")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffAMBIENT_DAILY_CAP_USD=0.25\r\nANTHROPIC_STATUS_ANNOUNCE_CHANNEL=#ops\r\n",
        "export AMBIENT_DAILY_CAP_USD=\"0.25\"\nexport ANTHROPIC_STATUS_ANNOUNCE_CHANNEL='#ops'",
        "  AMBIENT_DAILY_CAP_USD = $0.25  # a day\n\nANTHROPIC_STATUS_ANNOUNCE_CHANNEL= #ops \n",
        "ambient_daily_cap_usd=.25\nanthropic_status_announce_channel=#ops\n",
    ],
)
def test_a_file_as_people_save_it(from_file, text):
    settings = from_file(text)
    assert (settings.daily_cap_usd, settings.status_channel) == (Decimal("0.25"), "#ops")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("'a${b}c'", "a${b}c"),
        ("'${HOST}/a'", "db/a"),
        ("${HOST}${b}", "db"),
        ("“two words”\r", "two words"),
        ("‘a${b}’  # typed in a word processor", "a${b}"),
        ("“Yes” he said", "“Yes” he said"),
    ],
)
def test_quotes_and_variables_in_a_value(from_file, written, value):
    assert from_file(f"HOST=db\n\nOWN={written}\n").environ["OWN"] == value


@pytest.mark.parametrize(
    "text", ["A=1\nAMBIENT_DISABLED: true\n", "A=1\nAMBIENT_DISABLED\n", 'A=1\nB="open\n', b"A=1\nB=caf\xe9\n"]
)
def test_a_line_that_cannot_be_read_is_named(from_file, text):
    with pytest.raises(SettingsError, match="line 2"):
        from_file(text)


@pytest.mark.parametrize(
    ("name", "text", "attribute", "value"),
    [
        ("AMBIENT_DISABLED", "1", "disabled", True),
        ("AMBIENT_DISABLED", "OFF", "disabled", False),
        ("AMBIENT_DAILY_CAP_USD", "0", "daily_cap_usd", 0),
        ("AMBIENT_DAILY_CAP_USD", " ", "daily_cap_usd", 1),
        ("HEARTBEAT_INTERVAL", "0", "heartbeat_interval", timedelta(0)),
        ("HEARTBEAT_INTERVAL", "90", "heartbeat_interval", timedelta(seconds=90)),
        ("HEARTBEAT_INTERVAL", "2h", "heartbeat_interval", timedelta(hours=2)),
        ("AMBIENT_USERS", "U1, a@b.example,", "users", ("U1", "a@b.example")),
        ("AMBIENT_WEB_EDIT", "None", "web_edit", "none"),
        ("ANTHROPIC_STATUS_ANNOUNCE_CHANNEL", "", "status_channel", ""),
    ],
)
def test_a_value_as_people_type_it(name, text, attribute, value):
    assert getattr(Settings.load({name: text}, None), attribute) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AMBIENT_DAILY_CAP_USD", "-1"),
        ("AMBIENT_DAILY_CAP_USD", "nan"),
        ("AMBIENT_DAILY_CAP_USD", "0,50"),
        ("AMBIENT_DISABLED", "maybe"),
        ("AMBIENT_TIMEZONE", "Mars/Olympus"),
        ("AMBIENT_WEB_EDIT", "yes"),
        ("AMBIENT_MODEL_TIMEOUT", "0"),
        ("AMBIENT_PUBLIC_URL", "example.com"),
        ("HEARTBEAT_INTERVAL", "-5"),
        ("PORT", "70000"),
    ],
)
def test_a_bad_value_names_its_variable(name, text):
    with pytest.raises(SettingsError, match=f"^{name}: "):
        Settings.load({name: text}, None)


def test_secrets_show_neither_in_errors_nor_in_the_repr():
    with pytest.raises(SettingsError) as error:
        Settings.load({"SLACK_BOT_TOKEN": "xoxb-s3cret and more"}, None)
    settings = Settings.load({"ANTHROPIC_API_KEY": "s3cret", "DATABASE_URL": "postgres://a:s3cret@h/d"}, None)
    assert "s3cret" not in f"{error.value} {settings!r}"


def test_the_host_tells_its_zone_and_whether_it_wipes_its_disk():
    settings = Settings.load({"TZ": ":Asia/Tokyo", "DYNO": "web.1"}, None)
    assert (settings.machine_zone.key, settings.wipes_disk) == ("Asia/Tokyo", True)
    assert not Settings.load({}, None).wipes_disk
