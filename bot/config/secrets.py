"""Which values are secret, and keeping them out of what is shown or stored."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote, quote_plus, unquote

HIDDEN = "[secret]"
VARIABLE = re.compile(r"(?P<escape>\$)?\$\{(?P<name>[A-Za-z_][A-Za-z0-9_]*)(?::-(?P<default>[^{}]*))?\}")
MIN_LENGTH = 4  # hiding anything shorter would shred ordinary text

_TOKENS = ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET", "ANTHROPIC_API_KEY", "AMBIENT_TOKEN")
_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|authorization|cookie|apikey|(?:^|[_-])(?:key|pass|pat|pwd|auth|dsn)$", re.I
)
_SECRET_KEY = re.compile(r"(?:token|secret|password|authorization|cookie|api[_-]?key)$", re.I)
_URL = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?:(?P<user>[^/@\s]*)@)?(?P<host>[^/?\s]*+)(?P<rest>\S*)", re.I)
_PAIR = re.compile(r"(?:[?&]|^--?)(?P<name>[\w.-]++)=(?P<value>[^&#\s{}$]++)(?![{$])")  # ?token=… or --token=…
_OPAQUE = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[\w+=-]{16,}")


def secrets_in(raw: Any, environ: Mapping[str, str], key: str = "") -> set[str]:
    """The secrets that an unexpanded entry reads or holds.

    A variable counts by its name, by the key that it is used under, or by its shape. One that holds a channel, a
    repository or a bare host does not, or every message that mentions it would have a hole.
    """
    if isinstance(raw, Mapping):
        return {secret for name, value in raw.items() for secret in secrets_in(value, environ, str(name))}
    if isinstance(raw, list):
        flags = [str(value) if re.fullmatch(r"--[\w-]+", str(value)) else key for value in raw]  # --token VALUE
        keyed = zip(raw, [key, *flags], strict=False)
        return {secret for value, before in keyed for secret in secrets_in(value, environ, before)}
    if not isinstance(raw, str):
        return set()
    under_secret_key = bool(_SECRET_KEY.search(key))
    names = variable_names(raw)
    found: set[str] = set()
    for name in names:
        value = environ.get(name, "")
        if under_secret_key or _SECRET_NAME.search(name) or _looks_secret(value):
            found.update((value, *_url_parts(value)))
    if not names and under_secret_key and not raw.startswith(("{{", "--")):
        found.add(raw.split()[-1] if raw.strip() and key.lower().endswith("authorization") else raw.strip())
    elif not names:
        found.update(_password(raw))
    for pair in _PAIR.finditer(raw):
        if _SECRET_KEY.search(pair["name"]) or (_SECRET_NAME.search(pair["name"]) and _OPAQUE.fullmatch(pair["value"])):
            found.update((pair["value"], unquote(pair["value"])))
    return {secret for secret in found if len(secret) >= MIN_LENGTH}


def settings_secrets(environ: Mapping[str, str]) -> set[str]:
    found = {environ.get(name, "").strip() for name in _TOKENS} | set(_password(environ.get("DATABASE_URL", "")))
    return {secret for secret in found if len(secret) >= MIN_LENGTH}


def variable_names(text: str) -> list[str]:
    return [match["name"] for match in VARIABLE.finditer(text) if not match["escape"]]


def as_typed(text: str) -> str:
    """Escapes each ${NAME}, so that text from a file that does not read the environment stays as it is."""
    return VARIABLE.sub(lambda match: f"${match[0]}", text)


def scrub(text: str, secrets: Iterable[str]) -> str:
    """`text` without the secrets, also as URLs and JSON spell them."""
    for spelling in _spellings(frozenset(secrets)):
        text = text.replace(spelling, HIDDEN)
    return text


def scrub_data(data: Any, secrets: Iterable[str]) -> Any:
    """A copy of JSON-like data with every text in it scrubbed."""
    secrets = frozenset(secrets)
    if isinstance(data, str):
        return scrub(data, secrets)
    if isinstance(data, Mapping):
        return {scrub_data(key, secrets): scrub_data(value, secrets) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [scrub_data(value, secrets) for value in data]
    return data


def _looks_secret(value: str) -> bool:
    url = _URL.fullmatch(value)
    if url is None:
        return bool(_OPAQUE.fullmatch(value))
    return bool(url["user"] or url["rest"].strip("/")) or url["scheme"].lower() not in ("http", "https")


def _url_parts(value: str) -> Iterator[str]:
    """The parts of a secret URL that libraries print on their own."""
    yield from _password(value)
    if url := _URL.fullmatch(value):
        yield from filter(_OPAQUE.fullmatch, re.split(r"[/?&=:@.]", f"{url['user'] or ''}/{url['rest']}"))


def _password(value: str) -> list[str]:
    """The password in a URL. One that repeats a plain part, as in postgres:postgres@, is hidden only in place."""
    url = _URL.fullmatch(value)
    if url is None or ":" not in (url["user"] or ""):
        return []
    user, password = url["user"].split(":", 1)
    return [f"{user}:{password}@"] if password in (user, url["scheme"]) else [password, unquote(password)]


@lru_cache(maxsize=32)
def _spellings(secrets: frozenset[str]) -> list[str]:
    spellings = {
        spelling
        for secret in secrets
        if secret
        for spelling in (
            secret,
            quote(secret, safe="", errors="replace"),
            quote_plus(secret, errors="replace"),
            json.dumps(secret)[1:-1],
        )
    }
    return sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
