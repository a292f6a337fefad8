"""The log, on standard error, with no secret and no terminal escape in it."""

import logging
import sys
from collections.abc import Iterable, Mapping

from bot.cli.terminal import clean
from bot.config.secrets import scrub, secrets_in, settings_secrets

_NOT_SECRET = "PWD", "AMBIENT_MODEL", "AMBIENT_FAST_MODEL", "AMBIENT_FALLBACK_MODEL"  # though they may look it

_secrets: frozenset[str] = frozenset()


def hide(secrets: Iterable[str]) -> None:
    global _secrets
    _secrets |= frozenset(secrets)


def hide_variables(environ: Mapping[str, str]) -> None:
    """Also those that no entry reads yet, as the files may change at any moment."""
    variables = [f"${{{name}}}" for name in environ if name not in _NOT_SECRET]
    hide(settings_secrets(environ) | secrets_in(variables, environ))


def without_secrets(text: str) -> str:
    return scrub(text, _secrets)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            sys.stderr.write(clean(without_secrets(self.format(record))) + "\n")
        except Exception:
            self.handleError(record)


def start(*, serving: bool = False) -> None:
    """Libraries log requests and their URLs below WARNING, so only our own loggers go lower."""
    handler = _Handler()
    layout = "%(asctime)s %(levelname)s %(message)s" if serving else "%(message)s"
    handler.setFormatter(logging.Formatter(layout, "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO if serving else logging.WARNING)
