"""The benchmark script: its table, and the replies that it keeps."""

import json

import pytest

from benchmarks.model import main
from tests.evaluation.test_conversations import says

CASES = "alert-queue-backs-up", "reflection-question-answered", "digest-what-changed-overnight"


@pytest.fixture
def bench_model(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(cases, *more):
        chosen = [part for name in cases for part in ("--case", name)]
        status = main(["claude-haiku-5-5", "--price", "0", "0", "--replies", "kept.jsonl", *chosen, *more])
        return status, capsys.readouterr().out

    return call


def test_a_pass_resumes_and_is_scored_again_with_no_request(bench_model, model, tmp_path):
    model.queue("Look at https://evil.example.com/x")
    bench_model(CASES[:1])
    with (tmp_path / "kept.jsonl").open("a") as file:
        file.write('{"case": "cut off')
    status, table = bench_model(CASES)
    assert (status, len(model.requests)) == (0, 3)
    assert table.startswith("| `claude-haiku-5-5` | Check off | Check on |\n|---|--:|--:|\n")
    assert "| Invented no link | 1/2 | 2/2 |\n" in table
    assert bench_model(CASES) == (0, table) and len(model.requests) == 3


def test_conversations_have_a_table_beside_the_rules_and_resume_too(bench_model, model):
    model.script = says("open")
    cases = ["promise-on-a-day"]
    status, tables = bench_model(cases, "--kind", "listen")
    assert "\n\n| Conversations | Rules alone | `claude-haiku-5-5` |\n|---|--:|--:|\n" in tables
    assert "| … promises | 1 of 1 | 0 of 1 |\n" in tables
    assert bench_model(cases) == (status, tables) and (status, len(model.requests)) == (0, 1)


def test_a_reply_to_another_prompt_is_used_only_if_asked_for(bench_model, model, tmp_path):
    bench_model(CASES[:1])
    kept = tmp_path / "kept.jsonl"
    kept.write_text(json.dumps({**json.loads(kept.read_text()), "request": "of an older prompt"}) + "\n")
    bench_model(CASES[:1], "--stale")
    assert len(model.requests) == 1
    bench_model(CASES[:1])
    assert len(model.requests) == 2
