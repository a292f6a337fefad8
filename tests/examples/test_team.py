"""examples/team, as its people would see it in Slack."""

import re
from shutil import copytree

import pytest

from bot.operations.ambient import Actor
from bot.operations.reply import reply
from bot.simulation.verdict import judge
from tests.paths import ROOT
from tests.standins.slack import BOT, OWNER
from tests.standins.slack_workspace import Channel, User

TEAM = ROOT / "examples" / "team"
ANA, BEN, CLEO, STANDUP = "U0ANA0001", "U0BEN0001", "U0CLEO001", "C0STANDUP"
PEOPLE = [
    User(ANA, "Ana Silva", tz="Europe/Berlin"),
    User(BEN, "Ben Holt", "ben@example.com", "America/New_York"),
    User(CLEO, "Cleo Park", "cleo@example.com", "Europe/Helsinki"),
]
FEED = "<rss><channel><title>Log</title><item><guid>1</guid><title>Version 2.4</title></item></channel></rss>"


@pytest.mark.parametrize(
    ("scenario", "old", "new"),
    [
        ("digest", "    forEach: people\n", ""),
        ("digest", "    forEach: people\n", "    forEach: people\n    timezone: Europe/London\n"),
        ("digest", "{slack: cleo@example.com}", "{slack: cleo@example.com, github: sam-k}"),
        ("standup", "days: 1 ", "days: 7 "),
        ("standup", 'rejectattr("slack"', 'selectattr("slack"'),
        ("standup", ' and "Reply in this thread" in post.text', ""),
    ],
)
def test_its_scenarios_fail_when_it_is_wrong(tmp_path, scenario, old, new):
    triggers = copytree(TEAM, tmp_path / "team") / "triggers.yaml"
    triggers.write_text(triggers.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert judge(triggers.with_name(f"{scenario}.test.yaml")).mismatches


def review_requests(request):
    login = re.search(r"review-requested:([\w-]+)", str(request.query))[1]
    url = "https://github.example.com/acme/api/pull/1"
    pull = {"number": 1, "title": f"For {login}", "html_url": url, "repository_url": "https://x/repos/acme/api"}
    return {"items": [pull | {"pull_request": {}}]}


def test_a_day_in_slack_pings_nobody_and_shows_no_id(bench):
    slack = bench.slack
    slack.workspace.users |= {each.id: each for each in PEOPLE}
    slack.workspace.channels[STANDUP] = Channel(STANDUP, "standup", {OWNER, ANA, BEN, CLEO, BOT})
    bench.web.route("/search/issues", handler=review_requests)
    bench.feed("changelog.xml", FEED)
    bench.model.script = lambda request: " ".join(["Yours:", *set(re.findall(r"For [\w-]+", request.prompt))])
    config = (TEAM / "triggers.yaml").read_text(encoding="utf-8").replace("https://example.com", "${WEB}")
    config = config.replace("type: github", "type: github\n    url: ${WEB}")
    bench.start(config, slack=True, AMBIENT_OWNER=OWNER, GITHUB_TOKEN="a-github-token")

    bench.run_until("2027-01-05 09:40")
    question = slack.messages(STANDUP, containing="What did you finish")[-1]
    replies = [(ANA, "Shipped it"), (ANA, f"Paired with <@{BEN}> on *retries*"), (OWNER, "Deck\n<!channel> read it")]
    for person, text in replies:
        said = slack.say(person, text, STANDUP, question.ts, deliver=False).message
        where = {"channel": STANDUP, "ts": said.ts, "thread_ts": question.ts}
        reply(bench.ambient, Actor(person, person), **where, text=text, direct=False, mentioned=False)
        bench.run_for("5m")
    bench.run_until("2027-01-05 16:00")

    summary = slack.messages(STANDUP)[-1].visible
    assert "*Ana:* Paired with @Ben" in summary and "No word from Ben, Cleo." in summary
    assert slack.messages(STANDUP, thread_ts=question.ts) == []
    digests = {person: slack.messages(person)[-1].visible for person in (OWNER, ANA, BEN, CLEO)}
    found = {person: re.findall(r"For ([\w-]+)", text) for person, text in digests.items()}
    assert found == {OWNER: ["sam-k"], ANA: ["ana-dev"], BEN: ["bholt"], CLEO: []}
    assert "no github account" in digests[CLEO] and bench.notices() == []
    for message in slack.messages():
        assert not message.pings and not re.search(r"\b[UC]0\w{7}\b|UOWNER", message.visible)
