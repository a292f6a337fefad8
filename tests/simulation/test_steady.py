"""Counting polls must give what running each of them gives."""

import json
import random
from datetime import timedelta

import pytest

from bot.engine import runner
from bot.simulation.scenario import read_script
from bot.simulation.setting import setting_for
from bot.simulation.simulate import report
from bot.simulation.stage import staged
from tests.conftest import START

URL = "https://example.invalid"
CONFIG = {
    "sources": {
        "queue": {"type": "http", "url": URL},
        "mail": {"type": "http", "url": URL},
        "cdn": {"type": "statuspage", "url": URL},
        "team": {"type": "ics", "url": URL},
    },
    "triggers": [
        {"name": "backlog", "type": "threshold", "watch": "queue.depth >= 10", "for": "1h", "cooldownHours": 3},
        {"name": "stale", "type": "threshold", "watch": "age(mail.date) > 2h", "message": "{{ item.id }} waits"},
        {"name": "unanswered", "type": "heartbeat", "preFilter": {"sources": "mail", "when": "age(date) > 3h"}},
        {"name": "by_day", "type": "heartbeat", "preFilter": "queue", "activeHours": "09:00-21:10"},
        {"name": "status", "type": "status_change", "source": "cdn"},
        {"name": "prep", "type": "calendar", "source": "team", "routine": "pre_meeting"},
        {"name": "trouble", "type": "threshold", "watch": "count(runs) > 0", "message": "Something fails"},
    ],
}


def events(seed):
    chance = random.Random(seed)
    for minute in sorted(chance.sample(range(1, 900), 6)):
        now = START + timedelta(hours=10, minutes=minute)
        meeting = {"summary": "Sync", "start": (now + timedelta(minutes=chance.randrange(5, 200))).isoformat()}
        yield {"at": f"+{minute}m"} | chance.choice(
            [
                {"sources": {"queue": [{"id": "jobs", "depth": chance.choice([3, 30, 40])}]}},
                {"sources": {"mail": [{"id": minute, "date": now.isoformat()}]}},
                {"sources": {"cdn": [{"name": "Slow", "status": chance.choice(["identified", "resolved"])}]}},
                {"sources": {"team": [meeting]}},
                {"fail": [chance.choice(["queue", "mail"])]},
            ]
        )


def play(tmp_path, scenario, hours, counts):
    path = tmp_path / "scenario.yaml"
    path.write_text(json.dumps(scenario))
    script = read_script(path)
    setting, start = setting_for(script, None, {"AMBIENT_TIMEZONE": "UTC"}), START + timedelta(hours=10)
    with staged(setting.loaded, setting.settings, start) as stage:
        stage.counts_steady_polls = counts
        stage.publish(first_start=False)
        stage.play(script, start + timedelta(hours=hours))
        return report(stage, {}).model_dump()


@pytest.mark.parametrize("seed", range(3))
def test_counted_polls_give_the_same_runs_posts_and_totals(tmp_path, seed):
    config = {**CONFIG, "triggers": [{**trigger, "every": "40m"} for trigger in CONFIG["triggers"]]}
    scenario = {"config": config, "events": list(events(seed))}
    counted, really_run = (play(tmp_path, scenario, 20, counts) for counts in (True, False))
    assert counted["posts"]
    assert counted == really_run


def test_polls_of_a_condition_on_age_are_counted_until_it_turns(tmp_path, monkeypatch):
    advanced, advance = [], runner.advance
    monkeypatch.setattr(runner, "advance", lambda *arguments: advanced.append(advance(*arguments)))
    mail = [{"id": "m1", "date": "2027-01-04T18:00Z"}]
    scenario = {"config": {**CONFIG, "triggers": CONFIG["triggers"][1:2]}, "sources": {"mail": mail}}
    simulation = play(tmp_path, scenario, 72, counts=True)
    assert [f"{post['at']:%d %H:%M}" for post in simulation["posts"]] == ["04 20:01"]
    assert simulation["triggers"][0]["looks"] == 72 * 60
    assert len(advanced) < 20
