from base64 import b64encode

import pytest

from bot.config.fields import ConfigError, expand
from bot.config.secrets import as_typed, scrub, scrub_data, secrets_in, settings_secrets
from bot.config.triggers import parse_trigger


@pytest.mark.parametrize(
    ("raw", "value", "secret"),
    [
        ({"token": "${X}"}, "plainword", "plainword"),
        ({"headers": {"Authorization": "Bearer ${X}"}}, "plainword", "plainword"),
        ({"url": "https://a.example/?k=${X}"}, "a1b2c3d4e5f6g7h8i9", "a1b2c3d4e5f6g7h8i9"),
        ({"url": "${X}"}, "https://cal.example/private-a1b2c3d4e5f6g7h8/basic.ics", "private-a1b2c3d4e5f6g7h8"),
        ({"password": "typed in here"}, "", "typed in here"),
        ({"Authorization": "Bearer typed-in"}, "", "typed-in"),
        ({"url": "https://a.example/?q=${X}&api_key=abc%2Fdef#top"}, "x", "abc/def"),
        ({"url": "https://a.example/?key=a1b2c3d4e5f6g7h8i9"}, "", "a1b2c3d4e5f6g7h8i9"),
        ({"command": ["run", "--token=abcdef"]}, "", "abcdef"),
        ({"command": ["run", "--password", "abcdef"]}, "", "abcdef"),
        ({"url": "postgresql://ann:p%40ssword@db/shop"}, "", "p@ssword"),
    ],
)
def test_a_secret_is_known_by_its_key_or_its_shape(raw, value, secret):
    assert secret in secrets_in(raw, {"X": value})


@pytest.mark.parametrize("value", ["#ops", "acme/api", "https://status.example.com"])
def test_an_ordinary_value_is_not_a_secret(value):
    assert secrets_in({"a": "${X}"}, {"X": value}) == set()


def test_templates_and_ordinary_arguments_are_not_secrets():
    command = ["run", "--token", "{{ token }}", "--token=page{{ n }}", "--no-password", "--quiet", "?key=status"]
    assert secrets_in({"command": command}, {}) == set()


def test_the_settings_have_secrets_too():
    environ = {"SLACK_BOT_TOKEN": "xoxb-1", "DATABASE_URL": "postgres://postgres:postgres@db/x"}
    assert settings_secrets(environ) == {"xoxb-1", "postgres:postgres@"}


def test_a_secret_is_hidden_however_it_is_spelled():
    secrets = {'a b/"c', "a b/"}
    assert scrub('a b/"c a%20b%2F%22c a+b%2F%22c a b/\\"c', secrets) == " ".join(["[secret]"] * 4)
    assert scrub_data({"a b/": [1, "x a b/"]}, secrets) == {"[secret]": [1, "x [secret]"]}


def test_variables_are_filled_in_once_with_defaults_and_escapes():
    environ = {"A": "${B}", "B": "no", "EMPTY": ""}
    assert expand(["${A} ${EMPTY:-x} ${UNSET:-} $${A} $A"], environ) == ["${B} x  ${A} $A"]


@pytest.mark.parametrize("text", ["${A}", "$${A}", "$$${A:-b}", "$5 ${"])
def test_text_kept_as_typed_reads_no_variable(text):
    assert expand(as_typed(text), {"A": "no"}) == text


def test_an_error_about_a_secret_value_quotes_no_part_of_it():
    with pytest.raises(ConfigError) as error:
        parse_trigger({"name": "a", "type": "threshold", "watch": "${MY_TOKEN}"}, {"MY_TOKEN": "s3cret(1) + 2"})
    assert "s3cret" not in str(error.value)


def test_nor_does_an_error_about_the_mapping_that_holds_it():
    raw = {"name": "a", "type": "heartbeat", "propose": {"action": "x", "with": {"a": "{{ b ${MY_TOKEN} }}"}}}
    with pytest.raises(ConfigError, match=r"^propose: the value of \$\{MY_TOKEN\} is not valid here$"):
        parse_trigger(raw, {"MY_TOKEN": "s3cret-value"})


def test_an_error_that_owes_nothing_to_a_secret_is_told_in_full():
    with pytest.raises(ConfigError, match="'schedule' is missing"):
        parse_trigger({"name": "a", "type": "cron", "prompt": "${MY_TOKEN}"}, {"MY_TOKEN": "s3cret-value"})


@pytest.mark.parametrize(
    ("url", "login"),
    [
        ("https://ann:pw@a.example", "ann:pw"),
        ("https://ann:ann@a.example/{{ x }}", "ann:ann"),
        ("https://ann%40b.c:p@ss@a.example/?to=a@b.c", "ann@b.c:p@ss"),
        ("https://${MY_TOKEN}@a.example", "s3cret:"),
    ],
)
def test_a_login_is_hidden_as_basic_authentication_sends_it(url, login):
    sent = b64encode(login.encode()).decode()
    assert scrub(f"Basic {sent}.", secrets_in({"url": url}, {"MY_TOKEN": "s3cret"})) == "Basic [secret]."


@pytest.mark.parametrize("before", ["", "a", "ab", "\0ann\0"])
@pytest.mark.parametrize("after", ["", "c", "cd"])
def test_a_secret_is_hidden_wherever_it_stands_in_base64(before, after):
    left = scrub(b64encode(f"{before}opensesame{after}".encode()).decode(), {"opensesame"})
    assert "[secret]" in left and len(left.replace("[secret]", "").rstrip("=")) <= (len(before + after) + 2) * 4 / 3


def test_a_password_that_is_a_variable_is_no_secret_until_it_has_a_value():
    url = "https://ann:${PW}@a.example"
    assert scrub(url, secrets_in({"url": url}, {})) == url
    assert "hunter2" in secrets_in({"url": url}, {"PW": "hunter2"})
    assert "hunter2" in settings_secrets({"ANTHROPIC_BASE_URL": "https://ann:hunter2@gateway.example"})
