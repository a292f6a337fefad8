"""Secrets that are typed into a file are shown as ${HIDDEN_…}, and put back when it is saved."""

import json
import re
from collections.abc import Callable, Iterable, Iterator

from bot.config.load import Loaded
from bot.config.secrets import VARIABLE, secrets_in

# For comments, and for files too broken to parse. A variable or a template is part of a word, with its braces.
_KEY_AND_WORD = re.compile(
    r"""(?:^[\s#-]*+|[{,] *+)["']?([\w-]++)["']?: *+(?![*&!|>\[])["']?"""
    r"""((?:Bearer |Basic )?(?=\S{8})(?:\$\{[^{}]*+\}|\{\{[^{}]*+\}\}|[^\s"',{}])++)(?=["',}]| +#| *$)"""
)
_PLAIN_WORD = re.compile(r"[A-Za-z]{,15}|\w{,7}")
# What stands before a secret: its key or flag, an anchor, a URL's user, a variable's name, or nothing on its line.
_ITS_PLACE = (
    r"""(?:(?:token|secret|password|authorization|cookie|key)["']?[ :=,\[]++(?:[\w!]++ )?|&[\w-]++ ++"""
    r"""|://[^\s/:@]*+:|:-|^[ -]*+)["']?"""
)


class Mask:
    def __init__(self, text: str, secrets: Iterable[str], sign: Callable[[str], str]) -> None:
        """Hides those of `secrets` that are typed in `text`. A variable whose default is one is hidden whole."""
        typed = _typed_in(text, secrets)
        typed |= {
            match[0] for match in VARIABLE.finditer(text) if any(each in (match["default"] or "") for each in typed)
        }
        longest_first = sorted(typed, key=len, reverse=True)
        self.marks = {secret: f"${{HIDDEN_{sign(f'mask {secret}')[:8].upper()}}}" for secret in longest_first}

    def hide(self, text: str) -> str:
        return _swap(text, self.marks)

    def restore(self, text: str) -> str:
        return _swap(text, {mark: secret for secret, mark in self.marks.items()})


def secrets_of(text: str, loaded: Loaded) -> set[str]:
    """Those that are typed in `text`, as it spells them."""
    pairs = (pair for line in text.splitlines() for pair in _KEY_AND_WORD.findall(line))
    by_line = secrets_in([{key: word} for key, word in pairs if not re.search(r"(?:^| )\$\w+$", word)], {})
    return _typed_in(text, {*loaded.shared.secrets, *secrets_in([each.raw for each in loaded.triggers], {}), *by_line})


def _typed_in(text: str, secrets: Iterable[str]) -> set[str]:
    """A variable may hold a plain word such as `postgres`, which the text then uses by chance."""
    return {
        spelling
        for secret in secrets
        for spelling in _spellings(secret)
        if spelling in text
        and (not _PLAIN_WORD.fullmatch(spelling) or re.search(rf"{_ITS_PLACE}{spelling}\b", text, re.I | re.M))
    }


def _spellings(secret: str) -> Iterator[str]:
    """As it is, and inside each kind of YAML's quotes."""
    yield from (secret, secret.replace("'", "''"), json.dumps(secret, ensure_ascii=False)[1:-1])


def _swap(text: str, pairs: dict[str, str]) -> str:
    return re.sub("|".join(map(re.escape, pairs)), lambda match: pairs[match[0]], text) if pairs else text
