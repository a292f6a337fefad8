"""The `command` action: a program and its arguments, with no shell."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from bot.actions.params import Context, excerpt, fill
from bot.actions.result import MAX_READ_BYTES, ActionError, Result
from bot.config.actions import CommandAction
from bot.config.templates import render
from bot.process import clean_environment, run_process

_INTERPRETER = re.compile(r"(?:ba|da|z|k|fi|a)?sh|su|python[\d.]*|node|perl|ruby|php|psql|mysql|mariadb")
_CODE_FOLLOWS = re.compile(r"-[a-z]*[cer]|--(?:command|eval|execute)")
_ALL_IS_CODE = ("ssh", "sqlite3")
_PLAIN_WORD = re.compile(r"(?!.*--)[\w@%+=:,./-]+")


@dataclass(frozen=True)
class Command:
    argv: list[str]
    env: dict[str, str]
    stdin: str | None
    directory: Path
    workdir: str | None
    timeout: float
    inherited: Mapping[str, str]

    @classmethod
    def of(cls, spec: CommandAction, context: Context, directory: Path, environ: Mapping[str, str]) -> "Command":
        argv: list[str] = []
        for argument in spec.command:
            argv.append(fill(argument, context, partial(_guard, argv)))
        env = {name: render(value, context) for name, value in spec.env.items()}
        stdin = None if spec.stdin is None else render(spec.stdin, context)
        return cls(argv, env, stdin, directory, spec.workdir, spec.timeout.total_seconds(), clean_environment(environ))

    def show(self) -> str:
        """As one would type it, though no shell reads it."""
        lines = [f"cd {shlex.quote(self.workdir)}"] if self.workdir else []
        variables = [f"{name}={shlex.quote(value)}" for name, value in self.env.items()]
        lines.append(" ".join([*variables, shlex.join(self.argv)]))
        if self.stdin is not None:
            lines += ["", "Standard input:", self.stdin]
        return "\n".join(lines)

    def perform(self) -> Result:
        try:
            finished = run_process(
                self.argv,
                cwd=self.directory / Path(self.workdir or ".").expanduser(),
                env={**self.inherited, **self.env},
                stdin=self.stdin,
                timeout=self.timeout,
                max_bytes=MAX_READ_BYTES,
            )
        except OSError as error:
            return Result(False, f"The program could not be started: {error}")
        streams = (finished.stderr, finished.stdout) if finished.code else (finished.stdout, finished.stderr)
        output = "\n".join(stream.strip("\n") for stream in streams if stream.strip())
        if finished.timed_out:
            return Result(False, f"It was still running after {self.timeout:g} s, and was stopped.\n{output}", True)
        if finished.code < 0:
            return Result(False, f"Signal {-finished.code} ended it.\n{output}", unknown=True)
        return Result(finished.code == 0, f"Exit code {finished.code}\n{output}")


def _guard(earlier: Sequence[str], before: str, value: str) -> str:
    """An argument needs no quoting, but a value in it must not become an option, or code."""
    if value.startswith("-") and not before and "--" not in earlier:
        raise ActionError(
            f"{excerpt(value)} would be read as an option; put a -- argument before it, or write --name={{{{ value }}}}"
        )
    if (reader := _code_reader(earlier, before)) and not _PLAIN_WORD.fullmatch(value):
        raise ActionError(
            f"{excerpt(value)} would be read as code by {reader}; pass it in `env`, `stdin` or an argument of its own"
        )
    return value


def _code_reader(earlier: Sequence[str], before: str) -> str | None:
    """The program that would run this argument as code. No one way of quoting is right for all of them."""
    options = [*takewhile(lambda argument: argument.startswith("-"), reversed(earlier)), before.partition("=")[0]]
    after_flag = any(map(_CODE_FOLLOWS.fullmatch, options))
    names = (Path(argument).name for argument in earlier)
    return next((name for name in names if name in _ALL_IS_CODE or (after_flag and _INTERPRETER.fullmatch(name))), None)
