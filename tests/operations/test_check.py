import pytest

from bot.operations.check import check
from bot.settings import Settings
from tests.conftest import START

DAILY = "- {name: a, type: cron, schedule: '@daily', prompt: Hi, %s}\n"


def report(tmp_path, text, name="triggers.yaml", **environ):
    settings = Settings.load({"AMBIENT_TIMEZONE": "UTC", **environ}, None)
    return check(tmp_path / "triggers.yaml", settings, START, 2, {name: text})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DAILY % "budgetUsd: 0.001", "can never fit"),
        (DAILY % "dailyBudgetUsd: 0.001", "dailyBudgetUsd"),
        (DAILY % "model: unheard-of", "no known price"),
        ("- {name: a, type: cron, at: 2020-01-01 09:00, message: Hi}\n", "time has passed"),
        (DAILY % "mention: ['@alice', here, U123, a@example.com]", "'alice' pings nobody"),
        ("- {name: a, type: cron, schedule: '@daily', message: '{{ itme.name }} {{ now }}'}\n", "did you mean 'item'"),
    ],
)
def test_what_cannot_work_as_meant_is_a_warning_with_its_line(tmp_path, text, words):
    found = report(tmp_path, "# first line\n" + text)
    assert not found.errors
    assert [(each.line, words in each.message) for each in found.warnings] == [(2, True)]


def test_a_cap_too_small_for_any_run_is_a_warning(tmp_path):
    [warning] = report(tmp_path, DAILY % "urgent: true", AMBIENT_DAILY_CAP_USD="0.001").warnings
    assert "AMBIENT_DAILY_CAP_USD" in warning.message


@pytest.mark.parametrize(
    "keys", ["budgetUsd: 0.02", "dailyBudgetUsd: 0.03", "budgetUsd: 0", "enabled: false, model: unheard-of"]
)
def test_what_can_work_gets_no_warning(tmp_path, keys):
    assert not report(tmp_path, DAILY % keys).warnings


def test_a_checklist_with_no_pre_filter_is_priced_by_the_month(tmp_path):
    messages = " ".join(each.message for each in report(tmp_path, "- Check the backups\n", "HEARTBEAT.md").warnings)
    assert "1,440 times a month: about $0." in messages
    assert "at most $30.00" in messages  # a model may call tools, so only the cap bounds it
    assert "no source to read" in messages


def test_the_next_wakes_keep_to_the_active_hours(tmp_path):
    text = "- {name: a, type: heartbeat, every: 6h, activeHours: '09:00-17:00', message: Hi}\n"
    [trigger] = report(tmp_path, text).model_dump(mode="json")["triggers"]
    assert (trigger["schedule"], trigger["next"]) == ("6h", ["2027-01-04T14:00:00Z", "2027-01-05T09:00:00Z"])


@pytest.mark.parametrize("name", ["Heartbeat.md", "HEARTBEAT.md.txt", "Cron.json"])
def test_a_misnamed_file_is_not_passed_over_in_silence(tmp_path, name):
    (tmp_path / name).write_text("- Check the backups\n")
    [error] = report(tmp_path, "triggers: []\n").errors
    assert error.message.startswith(f"{name} is not read; name it")
