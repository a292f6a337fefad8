"""The log, on standard error, with no secret and no terminal escape in it."""

import logging
from collections.abc import Iterable, Mapping

from bot.cli.terminal import clean
from bot.config.secrets import scrub, secrets_in, settings_secrets

_secrets: frozenset[str] = frozenset()


def hide(secrets: Iterable[str]) -> None:
    global _secrets
    _secrets |= frozenset(secrets)


def hide_variables(environ: Mapping[str, str]) -> None:
    """Also those that no entry reads yet, as the files may change at any moment."""
    hide(settings_secrets(environ) | secrets_in([f"${{{name}}}" for name in environ if name != "PWD"], environ))


def without_secrets(text: str) -> str:
    return scrub(text, _secrets)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return clean(without_secrets(super().format(record)))


def start(*, serving: bool = False) -> None:
    """Libraries log requests and their URLs below WARNING, so only our own loggers go lower."""
    handler = logging.StreamHandler()
    layout = "%(asctime)s %(levelname)s %(message)s" if serving else "%(message)s"
    handler.setFormatter(_Formatter(layout, "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO if serving else logging.WARNING)
