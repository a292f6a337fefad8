import json

import pytest

from bot.config.importing import import_jobs
from bot.triggers.silence import silence_word

# As `ambient import` of 0.1.0 printed it.
IMPORTED = """
- name: queue_watch
  type: cron
  schedule: "0 9 * * *"
  timezone: UTC
  sources: []
  prompt: Look at the queue. When it is fine, answer only %s.
"""
WITH_SOURCES = """
    sources:
      prs: {type: http, url: "${WEB}/prs"}
      bugs: {type: http, url: "${WEB}/bugs"}
    triggers:
      - {name: digest, type: cron, schedule: "0 9 * * *", sources: [prs, bugs], instructions: Say NO_REPLY if dull.}
"""


@pytest.mark.parametrize("word", ["HEARTBEAT_OK", "NO_REPLY", "[SILENT]"])
def test_a_job_that_is_told_a_word_is_silent_with_it_and_speaks_without(bench, word):
    bench.model.queue(f"**{word}**.", f"I cannot answer {word}: 900 jobs are stuck.")
    bench.start(IMPORTED % word).run_until("09:00")
    (run,) = bench.runs()
    assert (run.outcome, run.reason) == ("quiet", f"the model found nothing that needs attention ({word})")
    bench.run_for("1d")
    assert bench.posts() == ["I cannot answer: 900 jobs are stuck."]


def test_a_job_of_hermes_is_silent_though_its_prompt_names_no_word(bench):
    job = {"prompt": "Tell me only of trouble.", "schedule": {"kind": "cron", "expr": "0 9 * * *", "display": "9:00"}}
    bench.model.queue("[SILENT]")
    bench.start(import_jobs(json.dumps([job])).yaml).run_until("09:00")
    assert bench.outcomes() == ["quiet"] and "[SILENT]" in bench.model.requests[0].text


def test_a_digest_that_was_given_no_such_word_cannot_be_silenced(bench):
    bench.model.queue("Two refunds wait.\nNO_REPLY")
    bench.start(IMPORTED % "briefly").run_until("09:00")
    assert bench.outcomes() == ["posted"]


def test_news_that_the_model_passed_over_is_handled(bench):
    bench.feed("prs", [{"id": 1, "title": "Fix login"}])
    bench.feed("bugs", [])
    bench.model.queue("NO_REPLY", "One waits.")
    bench.start(WITH_SOURCES).run_until("09:00")
    bench.run_for("1d")
    assert [run.reason.endswith("none new or changed") for run in bench.runs()] == [False, True]


def test_silence_does_not_hide_a_source_that_cannot_be_read(bench):
    bench.feed("prs", [])
    bench.model.queue("NO_REPLY")
    bench.start(WITH_SOURCES).run_until("09:00")
    assert bench.outcomes() == ["failed"] and "bugs" in bench.runs()[0].reason


@pytest.mark.parametrize(
    ("answer", "word"),
    [
        (" no_reply\n", "NO_REPLY"),
        ("`NO_REPLY`", "NO_REPLY"),
        ("HEARTBEAT\\_OK ✅", "HEARTBEAT_OK"),
        ("*\\[Silent\\]*.", "[SILENT]"),
        ("The queue is empty. [SILENT]", "[SILENT]"),
        ("I asked twice. No reply.", None),
        ("The worker has gone silent", None),
        ("[SILENT] mode is on for the pager, so nobody was called.", None),
        ("Ticket 12 is in the state NO_REPLY.", None),
    ],
)
def test_only_the_word_on_its_own_counts(answer, word):
    assert silence_word(answer, "Answer NO_REPLY if all is well.") == word


@pytest.mark.parametrize("word", ["NO_REPLY", "[SILENT]"])
def test_an_imported_interval_job_is_silent_with_its_own_word(bench, word):
    bench.model.queue(word)
    job = {"name": "queue", "schedule": "every 1h", "prompt": f"Answer {word} if the queue is fine."}
    bench.start(import_jobs(json.dumps([job])).yaml).run_for("1h")
    assert bench.posts() == [] and word in bench.runs()[0].reason
