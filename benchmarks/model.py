"""python -m benchmarks.model MODEL: play the shipped cases on a real model, and print its scores as Markdown.

Replies are kept, so an interrupted pass resumes, and a second one scores the same answers with no request.
"""

import argparse
import re
import sys
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from unittest.mock import patch

from benchmarks.replies import KeptReplies
from bot.cli.errors import reported
from bot.evaluation import words
from bot.evaluation.candidate import candidates
from bot.evaluation.cases import choose, read_cases
from bot.evaluation.evaluate import Evaluation, own_prices
from bot.evaluation.report import RULES, Status
from bot.money import dollars, micros
from bot.settings import Settings
from bot.units import parse_usd


def main(arguments=None):
    options = _parser().parse_args(arguments)
    with reported():
        report, replies = _evaluate(options)
    if options.json:
        options.json.write_text(report.model_dump_json(indent=2), "utf-8")
    print(_markdown(report))
    for case in report.cases:
        for line in (line for result in case.results for line in words.fault_lines(result)):
            _tell(f"{case.name}: {line}")
    for line in words.closing_lines(report):
        _tell(line)
    counts = replies.counts
    _tell(f"Requests: {counts['sent']} sent, {counts['kept']} answered from the file, {counts['stale']} stale.")
    return 0 if len(report.with_status(Status.SCORED)) == len(report.cases) else 1


def _parser():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model", description=__doc__)
    parser.add_argument("model", metavar="MODEL", help="an id such as openai:smol; keys come from the environment")
    parser.add_argument("--price", nargs=2, metavar=("INPUT", "OUTPUT"), help="dollars per million tokens")
    parser.add_argument("--max-usd", type=parse_usd, default="0.50", help="kept replies count too; by default 0.50")
    parser.add_argument("--replies", type=Path, help="the file; by default ~/.cache/ambient/replies/MODEL.jsonl")
    parser.add_argument("--stale", action="store_true", help="use a kept reply even if its prompt has changed since")
    parser.add_argument("--kind", action="append", default=[], help="only cases of this kind")
    parser.add_argument("--case", action="append", default=[], help="only this case; it may hold *")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the whole report, with every answer")
    return parser


def _evaluate(options):
    settings, name = Settings.load(), re.sub(r"[^\w.-]", "-", options.model)
    replies = KeptReplies(options.replies or Path.home() / f".cache/ambient/replies/{name}.jsonl", stale=options.stale)
    [real] = candidates(settings, [options.model])
    kept = replace(real, connect=lambda case: replies.around(real.connect(case), case))
    price = options.price and {options.model: dict(zip(("input", "output"), options.price, strict=True))}
    cases, limit, numbers = choose(read_cases([]), options.kind, options.case), micros(options.max_usd), count(1)
    evaluation = Evaluation(cases, [kept], settings, price or own_prices(settings), limit, datetime.now(UTC))
    _tell(f"Playing {len(cases)} cases on {options.model}, for at most {dollars(limit)}.")
    # This measures the words and not the hardware, so an alert waits as long as any other run.
    with patch("bot.triggers.news_work.ALERT_TIMEOUT", None):
        report = evaluation.run(lambda case, spent: _tell(f"[{next(numbers)}] {words.progress_line(case, spent)}"))
    return report, replies


def _markdown(report):
    model = f"`{report.models[0].model}`"
    scores = _table([model, "Check off", "Check on"], report.rows())
    rows = report.conversation_rows()
    return f"{scores}\n\n{_table(['Conversations', RULES, model], rows)}" if rows else scores


def _table(headers, rows):
    rows = [[f"… {name.strip()}" if name[0] == " " else name, *cells] for name, *cells in rows]
    lines = [f"| {' | '.join(row)} |" for row in [headers, *rows]]
    return "\n".join([lines[0], "|---|--:|--:|", *lines[1:]])


def _tell(line):
    print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
