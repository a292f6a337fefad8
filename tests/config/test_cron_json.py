import pytest

from tests.config.files import loaded, names, only_error, specs

GOOD = '{"name": "good", "cron": "0 9 * * *", "message": "Say ${HOME} \\ud83c\\udf89"}'


@pytest.mark.parametrize("text", [f"[{GOOD}]", f'{{"jobs": [{GOOD}]}}', f"\ufeff[\r\n\t{GOOD}\r\n]\r\n"])
def test_a_job_is_a_cron_trigger_in_utc_whose_message_is_its_prompt(text):
    job = specs(loaded(cron=text, AMBIENT_TIMEZONE="Asia/Tokyo"))["good"]
    assert (job.type, job.schedule, job.timezone) == ("cron", "0 9 * * *", "UTC")
    assert (job.prompt, job.message) == ("Say ${HOME} 🎉", None)


def test_a_job_may_have_a_zone_and_the_other_keys_of_a_cron_trigger():
    job = specs(loaded(cron=f'[{GOOD[:-1]}, "timezone": "Europe/Paris", "enabled": false}}]'))["good"]
    assert (job.timezone, job.enabled) == ("Europe/Paris", False)


@pytest.mark.parametrize(
    ("keys", "line", "cause"),
    [
        ('"message": "x",\n"cron": "0 9 * *"', 4, "cron: '0 9 * *' is not a cron schedule"),
        ('"cron": "@daily",\n"message": ""', 4, "'message' is empty"),
        ('"cron": "@daily", "message": "x",\n"cron": "@hourly"', 4, "'cron' is repeated"),
        ('"cron": "@daily", "message": "x",\n"budgetUsd": NaN', 4, "amount in dollars"),
        ('"cron": "@daily",\n"message": "\\ud83c"', 4, "no character"),
        ('"message": "x",\n"schedule": {"kind": "every"}', 4, "ambient import"),
        ('"cron": "@daily"', 2, "'message' is missing"),
    ],
)
def test_a_bad_job_gives_its_line_and_the_others_load(keys, line, cause):
    result = loaded(cron=f'[{GOOD},\n{{"name": "bad",\n{keys}}}]')
    error = only_error(result)
    assert (error.line, error.name, cause in error.message, names(result)) == (line, "bad", True, ["good"]), error


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"[\n{GOOD},\n]", 3, "remove the comma"),
        (f"[\n{GOOD[:20]}", 2, "not valid JSON"),
        ("5", 1, "list of jobs"),
        ("[\n// mine\n]", 2, "comments"),
        ("[{'name': 1}]", 1, "double quotes"),
    ],
)
def test_a_broken_file_leaves_the_yaml_running(text, line, cause):
    result = loaded("- {name: a, type: cron, schedule: '@daily'}\n", cron=text)
    error = only_error(result)
    assert (error.line, cause in error.message, result.broken, names(result)) == (line, True, {error.file}, ["a"])


def test_an_empty_file_holds_no_jobs():
    assert specs(loaded(cron=" \n")) == {}
