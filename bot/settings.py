"""What the environment and .env say about this installation."""

import io
import os
import re
from collections.abc import Iterator, Mapping
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv.parser import parse_stream
from dotenv.variables import parse_variables
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.units import did_you_mean, parse_duration, parse_usd, parse_zone

MAX_ENV_CHARS = 200_000  # of .env, and of its values once ${NAME} in them is filled in

PROVIDER_PREFIXES = ("openai", "bedrock", "vertex", "foundry")  # as in `openai:gpt-5-mini`
# Other programs read these too, so a value that is of no use here is an error only once its provider is asked.
PROVIDER_VARIABLES = (
    "OPENAI_API_KEY",
    "OPENAI_BASE_URL",
    "OPENAI_ORG_ID",
    "OPENAI_PROJECT_ID",
    "AWS_REGION",
    "AWS_DEFAULT_REGION",
    "AWS_PROFILE",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "ANTHROPIC_BEDROCK_BASE_URL",
    "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
    "CLOUD_ML_REGION",
    "ANTHROPIC_VERTEX_PROJECT_ID",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "ANTHROPIC_VERTEX_BASE_URL",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "ANTHROPIC_FOUNDRY_RESOURCE",
    "ANTHROPIC_FOUNDRY_BASE_URL",
)

# Hosts that give each start a fresh disk set one of these.
_WIPING_HOSTS = ("DYNO", "RENDER", "RAILWAY_ENVIRONMENT", "RAILWAY_PROJECT_ID", "FLY_APP_NAME", "K_SERVICE")
_STATUS_CHANNEL = "ANTHROPIC_STATUS_ANNOUNCE_CHANNEL"
_ASSIGNMENT = r"(?m)^([ \t]*(?:export +)?\w+[ \t]*=)[ \t]*"


class SettingsError(ValueError):
    """A variable has a value that cannot be used."""


def prefix_of(model_id: str) -> str | None:
    """The provider that a model id names. A colon alone, as in `qwen3:8b`, names none."""
    prefix, colon, _ = model_id.strip().lower().partition(":")
    return prefix if colon and prefix in PROVIDER_PREFIXES else None


def is_url(value: str) -> bool:
    try:
        return bool(re.match(r"https?://", value, re.I) and urlsplit(value).hostname)
    except ValueError:
        return False


def _switch(value: object) -> bool:
    word = str(value).lower()
    if word not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise ValueError(f"'{value}' is not true or false")
    return word in ("true", "1", "yes", "on")


def _seconds(value: object) -> timedelta:
    return parse_duration(f"{value}s" if re.fullmatch(r"[0-9]+(\.[0-9]+)?", str(value)) else value)


def _timeout(value: object) -> timedelta:
    if not (duration := _seconds(value)):
        raise ValueError("must be longer than 0")
    return duration


def _interval(value: object) -> timedelta:
    if timedelta(0) < (duration := _seconds(value)) < timedelta(seconds=1):
        raise ValueError("must be 0, for off, or at least 1 second")
    return duration


def _days(value: str) -> timedelta:
    if not re.fullmatch(r"[0-9]{1,4}d?", value) or not int(value.rstrip("d")):
        raise ValueError(f"'{value}' is not a number of days from 1 to 9999; leave it unset to keep them")
    return timedelta(days=int(value.rstrip("d")))


def _people(value: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^,;\s]+", value))


def _url(value: str) -> str:
    if not is_url(value):
        raise ValueError("must be a URL that starts with http:// or https://")
    return value


def _token(value: str) -> str:
    if not re.fullmatch(r"[!-~]+", value):
        raise ValueError("holds a space or an unusual character; copy it again")
    return value


_Switch = Annotated[bool, BeforeValidator(_switch)]
_Usd = Annotated[Decimal, BeforeValidator(parse_usd)]
_Timeout = Annotated[timedelta, BeforeValidator(_timeout)]
_People = Annotated[tuple[str, ...], BeforeValidator(_people)]
_Url = Annotated[str, BeforeValidator(_url)]
_Token = Annotated[str, BeforeValidator(_token)]


def _variable(name: str, default: Any = None, *, secret: bool = False) -> Any:
    return Field(default=default, validation_alias=name, repr=not secret)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    environ: dict[str, str] = Field(default_factory=dict, repr=False)

    triggers: Path = _variable("AMBIENT_TRIGGERS", Path("triggers.yaml"))
    database_url: str = _variable("DATABASE_URL", "sqlite:///ambient.db", secret=True)
    db_connections: Annotated[int, Field(ge=5)] = _variable("AMBIENT_DB_CONNECTIONS", 7)  # see store/connections.py

    slack_bot_token: _Token | None = _variable("SLACK_BOT_TOKEN", secret=True)
    slack_app_token: _Token | None = _variable("SLACK_APP_TOKEN", secret=True)
    slack_signing_secret: _Token | None = _variable("SLACK_SIGNING_SECRET", secret=True)
    slack_api_url: _Url | None = _variable("SLACK_API_URL")
    slack_timeout: _Timeout = _variable("AMBIENT_SLACK_TIMEOUT", timedelta(seconds=30))

    anthropic_api_key: _Token | None = _variable("ANTHROPIC_API_KEY", secret=True)
    anthropic_base_url: _Url | None = _variable("ANTHROPIC_BASE_URL")
    anthropic_workspace_id: _Token | None = _variable("ANTHROPIC_WORKSPACE_ID")
    model: str = _variable("AMBIENT_MODEL", "claude-sonnet-5-5")
    fast_model: str = _variable("AMBIENT_FAST_MODEL", "claude-haiku-5-5")
    fallback_model: str | None = _variable("AMBIENT_FALLBACK_MODEL")
    model_timeout: _Timeout = _variable("AMBIENT_MODEL_TIMEOUT", timedelta(minutes=2))

    owner: _People = _variable("AMBIENT_OWNER", ())
    approvers: _People = _variable("AMBIENT_APPROVERS", ())
    users: _People = _variable("AMBIENT_USERS", ())
    timezone: Annotated[ZoneInfo, BeforeValidator(parse_zone)] | None = _variable("AMBIENT_TIMEZONE")

    daily_cap_usd: _Usd = _variable("AMBIENT_DAILY_CAP_USD", Decimal("1.0"))
    chat_daily_cap_usd: _Usd = _variable("AMBIENT_CHAT_DAILY_CAP_USD", Decimal("5.0"))

    disabled: _Switch = _variable("AMBIENT_DISABLED", False)
    status_disabled: _Switch = _variable("ANTHROPIC_STATUS_DISABLED", False)
    harvest_disabled: _Switch = _variable("AUTO_HARVEST_DISABLED", False)
    status_channel: str | None = _variable(_STATUS_CHANNEL)  # "" when it is set but empty
    status_url: _Url = _variable("ANTHROPIC_STATUS_URL", "https://status.claude.com")

    heartbeat_interval: Annotated[timedelta, BeforeValidator(_interval)] = _variable(
        "HEARTBEAT_INTERVAL", timedelta(minutes=30)
    )
    reflect_after: Annotated[timedelta, BeforeValidator(parse_duration)] = _variable(
        "AMBIENT_REFLECT_AFTER", timedelta(minutes=30)
    )
    keep_records: Annotated[timedelta, BeforeValidator(parse_duration)] = _variable(
        "AMBIENT_KEEP_RECORDS", timedelta(days=30)
    )
    keep_transcripts: Annotated[timedelta, BeforeValidator(_days)] | None = _variable("AMBIENT_TRANSCRIPT_DAYS")

    host: str = _variable("AMBIENT_HOST", "127.0.0.1")
    port: Annotated[int, Field(ge=0, le=65535)] = _variable("PORT", 8420)
    token: _Token | None = _variable("AMBIENT_TOKEN", secret=True)
    public_url: _Url | None = _variable("AMBIENT_PUBLIC_URL")
    web_edit: Annotated[Literal["safe", "all", "none"], BeforeValidator(str.lower)] = _variable(
        "AMBIENT_WEB_EDIT", "safe"
    )

    @classmethod
    def variables(cls) -> list[str]:
        return [
            field.validation_alias for field in cls.model_fields.values() if isinstance(field.validation_alias, str)
        ]

    @classmethod
    def load(cls, environ: Mapping[str, str] | None = None, env_file: Path | None = Path(".env")) -> "Settings":
        """The real environment wins over the file, and an empty variable counts as unset. Raises SettingsError."""
        merged = {**(_read_env_file(env_file) if env_file else {}), **(os.environ if environ is None else environ)}
        given = {name: merged[name].strip() for name in cls.variables() if name in merged}
        given = {name: value for name, value in given.items() if value or name == _STATUS_CHANNEL}
        if prefix_of(given.get("AMBIENT_MODEL", "")):  # or heartbeats would go to an account that nobody chose
            given.setdefault("AMBIENT_FAST_MODEL", given["AMBIENT_MODEL"])
        try:
            return cls.model_validate({**given, "environ": merged})
        except ValidationError as error:
            causes = (f"{each['loc'][0]}: {each.get('ctx', {}).get('error', each['msg'])}" for each in error.errors())
            raise SettingsError("; ".join(causes)) from None

    def provider_variable(self, name: str) -> str | None:
        """One of PROVIDER_VARIABLES, or None if it is unset or empty."""
        return self.environ.get(name, "").strip() or None

    def misspellings(self) -> list[str]:
        """A warning for each variable that is nearly one of ours. A misspelt cap must not pass in silence."""
        ours = [name for name in self.variables() if name.startswith("AMBIENT_")]
        others = [name for name in self.environ if name.upper().startswith("AMBIENT_") and name not in ours]
        return [f"{name} is not a setting{hint}" for name in others if (hint := did_you_mean(name, ours))]

    @property
    def machine_zone(self) -> ZoneInfo:
        """UTC where the machine does not name its zone."""
        from tzlocal import get_localzone_name

        try:
            return parse_zone(self.environ.get("TZ", "").lstrip(":") or get_localzone_name())
        except (ValueError, LookupError, OSError):
            return ZoneInfo("UTC")

    @property
    def wipes_disk(self) -> bool:
        return any(self.environ.get(name) for name in _WIPING_HOSTS)


def _read_env_file(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"{path}, line {line}: the file is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}") from None
    too_long = SettingsError(f"{path} holds more than the limit of {MAX_ENV_CHARS:,} characters")
    if len(text) > MAX_ENV_CHARS:
        raise too_long
    ours, room = set(Settings.variables()), MAX_ENV_CHARS
    values: dict[str, str] = {}
    known = dict(os.environ)
    for name, written, single_quoted in _bindings(path, text):
        # In single quotes, a ${NAME} that is not set is more likely part of a password than a variable.
        as_typed = {each: f"${{{each}}}" for each in re.findall(r"\$\{([^}:]*)\}", written) if single_quoted}
        parts = [part.resolve(as_typed | known if as_typed else known) for part in parse_variables(written)]
        if (room := room - sum(map(len, parts))) < 0:
            raise too_long
        known[name] = values[name.upper() if name.upper() in ours else name] = "".join(parts)
        if name.upper() in PROVIDER_VARIABLES:
            values.setdefault(name.upper(), values[name])
    return values


def _bindings(path: Path, text: str) -> Iterator[tuple[str, str, bool]]:
    """Each name, its value, and whether that is in single quotes."""
    # python-dotenv would take the channel in `NAME=#ops` for a comment, and an editor's curly quotes for text.
    text = re.sub(rf"{_ASSIGNMENT}(#[^\s#']+)", r"\1'\2'", text)
    text = re.sub(rf"{_ASSIGNMENT}[“„‘]([^'\\\r\n]*?)[”“’](?=[ \t]*(?:[ \t]#.*)?\r?$)", r"\1'\2'", text)
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and (binding.value is None or not binding.key.isprintable())):
            written = binding.original.string
            line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
            raise SettingsError(f"{path}, line {line}: expected NAME=value, with any quote closed")
        if binding.key:
            yield binding.key, binding.value or "", bool(re.search(f"{_ASSIGNMENT}'", binding.original.string))
