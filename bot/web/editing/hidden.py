"""Secrets that are typed into a file are shown as ${HIDDEN_…}, and put back when it is saved."""

import re
from collections.abc import Callable, Iterable

from bot.config.load import Loaded
from bot.config.secrets import secrets_in

# For comments, and for files too broken to parse.
_KEY_AND_WORD = re.compile(
    r"""(?:^[\s#-]*+|[{,] *+)([\w-]++): *+["']?((?:Bearer |Basic )?[^\s"',}]{8,}+)(?=["',}]| +#| *$)"""
)


class Mask:
    def __init__(self, text: str, secrets: Iterable[str], sign: Callable[[str], str]) -> None:
        """Hides those of `secrets` that stand in `text`."""
        typed = sorted({secret for secret in secrets if secret in text}, key=len, reverse=True)
        self.marks = {secret: f"${{HIDDEN_{sign(f'mask {secret}')[:8].upper()}}}" for secret in typed}

    def hide(self, text: str) -> str:
        return _swap(text, self.marks)

    def restore(self, text: str) -> str:
        return _swap(text, {mark: secret for secret, mark in self.marks.items()})


def secrets_of(text: str, loaded: Loaded) -> set[str]:
    pairs = (pair for line in text.splitlines() for pair in _KEY_AND_WORD.findall(line))
    by_line = secrets_in([{key: word} for key, word in pairs if not word.startswith("$")], {})
    return {*loaded.shared.secrets, *secrets_in([entry.raw for entry in loaded.triggers], {}), *by_line}


def _swap(text: str, pairs: dict[str, str]) -> str:
    return re.sub("|".join(map(re.escape, pairs)), lambda match: pairs[match[0]], text) if pairs else text
