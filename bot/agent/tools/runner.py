"""All that tools do to the world. Simulation puts a stand-in in its place, so nothing else here may touch it."""

import os
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from bot.actions.proposals import ActionRunner, Result
from bot.config.agents import Executor, McpServerSpec
from bot.config.fields import ConfigError, parse_spec
from bot.config.secrets import scrub, secrets_in, settings_secrets
from bot.process import clean_environment, run_process
from bot.settings import Settings
from bot.sources.mcp_client import McpError, McpTool, call_tool, list_tools
from bot.store.tables import Json

LISTING_LASTS = timedelta(minutes=15)
NOT_STARTED = "It was not started"
MAX_OUTPUT_BYTES = 5_000_000
STDERR_CHARS = 500
SESSION = re.compile(r"\{\{ *session(?:_id)? *\}\}|\{session(?:_id)?\}")


class ToolRunner(ActionRunner):
    """Besides actions, it performs proposals of the types `mcp`, `executor` and `note`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._listings: dict[tuple[str, Path], tuple[datetime, list[McpTool]]] = {}

    def perform(self, proposal: Json) -> Result:
        own: dict[str, Callable[[Json], Result]] = {"mcp": self._mcp, "executor": self._executor, "note": _write_note}
        deed = own.get(proposal.get("type", ""))
        if deed is None:
            return super().perform(proposal)
        try:
            result = deed(proposal)
        except ConfigError as error:
            result = Result(False, f"{NOT_STARTED}: {error}")
        except Exception as error:
            result = Result(False, f"It broke off: {type(error).__name__}: {error}", unknown=True)
        raw = proposal.get("server") or proposal.get("executor")
        secrets = {*secrets_in(raw, self._environ), *settings_secrets(self._environ)}
        return Result(result.ok, scrub(result.text, secrets), result.unknown)

    def mcp_tools(self, server: McpServerSpec, directory: Path, now: datetime) -> list[McpTool]:
        """Raises McpError."""
        key = server.model_dump_json(), directory
        listing = self._listings.get(key)
        if listing is None or abs(now - listing[0]) > LISTING_LASTS:
            listing = self._listings[key] = now, list_tools(server, directory)
        return listing[1]

    def mcp_call(self, server: McpServerSpec, directory: Path, tool: str, arguments: Json) -> Result:
        try:
            result = call_tool(server, directory, tool, arguments)
        except McpError as error:
            return Result(False, str(error), error.unknown)
        return Result(not result.is_error, result.text)

    def _mcp(self, proposal: Json) -> Result:
        server = parse_spec(McpServerSpec, proposal["server"], self._environ)
        return self.mcp_call(server, Path(proposal["directory"]), proposal["tool"], proposal["params"])

    def _executor(self, proposal: Json) -> Result:
        """The text of a program that ended well is its standard output, whole."""
        spec = parse_spec(Executor, proposal["executor"], self._environ)
        program, *arguments = argv_of(spec, proposal["session"])
        if os.sep in program:  # like every path in the configuration, relative to its file
            program = str(Path(proposal["directory"]) / Path(program).expanduser())
        workdir, seconds = Path(proposal["workdir"]), spec.timeout.total_seconds()
        try:
            workdir.mkdir(parents=True, exist_ok=True)
            finished = run_process(
                [program, *arguments],
                cwd=workdir,
                env=clean_environment(self._environ, spec.env),
                stdin=proposal["params"]["prompt"],
                timeout=seconds,
                max_bytes=MAX_OUTPUT_BYTES,
            )
        except OSError as error:
            return Result(False, f"{NOT_STARTED}: {program}: {error.strerror or error}")
        if finished.timed_out:
            return Result(False, f"It was stopped after {seconds:g}s.", unknown=True)
        if finished.truncated:
            return Result(False, f"It wrote more than the limit of {MAX_OUTPUT_BYTES // 1_000_000} MB.")
        if finished.code:  # what it reported still counts: it may name a cost
            said = scrub(finished.stderr, secrets_in(proposal["executor"], self._environ)).strip()[-STDERR_CHARS:]
            return Result(False, f"It exited with code {finished.code}. {said}\n{finished.stdout}".strip())
        return Result(True, finished.stdout)


def argv_of(spec: Executor, session: str | None) -> list[str]:
    """`session` is None for a fresh start."""
    if session is None or spec.resume is None:
        return spec.command
    return [SESSION.sub(lambda _: session, argument) for argument in spec.resume]


def _write_note(proposal: Json) -> Result:
    """By a rename, so that a crash leaves the old note or the new one."""
    path = Path(proposal["path"])
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(proposal["text"], encoding="utf-8", errors="replace")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        return Result(False, f"The note could not be saved: {error.strerror}")
    return Result(True)
