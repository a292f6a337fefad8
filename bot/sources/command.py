"""What a program prints."""

import re

from bot.config.sources import CommandSource
from bot.config.templates import render
from bot.process import clean_environment, run_process
from bot.sources import shapes
from bot.sources.errors import SourceError
from bot.sources.visit import MAX_BYTES, TOO_BIG, Found, Visit

# By its start, so that JSON which was cut off is a failure rather than lines, and `[INFO] …` is a line.
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"]|\[[-\d.,\s]+\]\s*\Z|-?(?:0|[1-9]\d*)(?:\.\d+)?\s*\Z)')


def read(spec: CommandSource, visit: Visit) -> Found:
    argv = [render(part, visit.times) for part in spec.command]
    env = {name: render(value, visit.times) for name, value in spec.env.items()}
    try:
        done = run_process(
            argv,
            cwd=visit.path(spec.workdir or "."),
            env=clean_environment(visit.settings.environ, env),
            timeout=visit.seconds_left(),
            max_bytes=MAX_BYTES,
        )
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        raise SourceError(f"the command could not be started: {cause}") from None
    if done.truncated:
        raise SourceError(TOO_BIG)
    if done.timed_out:
        raise visit.too_slow
    if done.code not in spec.ok_codes:
        last_words = done.stderr.strip().rpartition("\n")[2]
        raise SourceError(f"{argv[0]} ended with code {done.code}" + (f": {last_words}" if last_words else ""))
    format = spec.format or ("json" if spec.items or _JSON.match(done.stdout) else "lines")
    data = shapes.parse(done.stdout, format, spec)
    return Found(shapes.pick(data, spec.items, spec.id, visit.name), shapes.noun(format))
