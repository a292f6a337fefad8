"""One `ambient run` process does the main job, over the real Bolt app and the real Anthropic SDK."""

import pytest

from bot.store.tables import Run
from tests.standins.slack import APPROVER, MEMBER, OWNER

CONFIG = """
    sources:
      prs:   {type: http, url: "${WEB}/prs"}
      queue: {type: http, url: "${WEB}/queue"}
      cdn:   {type: statuspage, url: "${WEB}/cdn"}
    actions:
      restart_worker: {type: http, method: POST, url: "${WEB}/restart"}
    triggers:
      - {name: digest, type: cron, schedule: "0 9 1 1 *", welcome: true, sources: [prs], prompt: "Brief {founder}."}
      - {name: essay, type: cron, schedule: "0 9 1 7 *", sources: [prs], prompt: Write at length.}
      - {name: cdn_status, type: status_change, source: cdn, every: 1s, channel: "#ops", budgetUsd: 0}
      - name: backlog
        type: threshold
        watch: queue.depth >= 1000
        every: 1s
        channel: "#ops"
        message: "{{ item.id }} holds {{ item.depth }} jobs."
        propose: restart_worker
"""


@pytest.mark.parametrize("mode", ["socket", "http"])
def test_a_digest_an_incident_a_deferral_and_an_approval(live, mode):
    slack, page = live.slack, live.web.statuspage("/cdn")
    live.web.route("/prs", [{"id": 12, "title": "Split the orders table"}])
    live.web.route("/queue", [{"id": "mail", "depth": 3}])
    live.web.route("/restart", {"restarted": True})
    live.model.worst_case = True  # so that the digest uses up the day
    live.model.queue("**One** pull request waits.")
    live.start(CONFIG, slack=mode, AMBIENT_DAILY_CAP_USD="0.05")

    digest = live.posted("pull request waits", OWNER)
    assert "*One*" in digest.visible and "digest · $" in digest.visible
    assert "Brief Olive" in live.model.requests[0].text and "Split the orders table" in live.model.requests[0].text

    live.wait_for(lambda: live.rows(Run, Run.trigger == "cdn_status", Run.phase == "done"))
    incident = page.open("Slow edge", "We are looking into it.")
    opened = live.posted("Slow edge", "#ops", thread_ts=None)
    page.update(incident, "A bad deploy.")
    live.posted("A bad deploy.", "#ops", thread_ts=opened.ts)
    page.resolve(incident, "Rolled back.")
    live.posted("Rolled back.", "#ops", thread_ts=opened.ts)

    slack.command(OWNER, "/ambient wake essay")
    live.wait_for(lambda: live.rows(Run, Run.trigger == "essay", Run.outcome == "deferred"))
    live.posted("budget", OWNER)
    assert len(live.model.requests) == 1 and live.model.bill <= 50_000

    live.web.route("/queue", [{"id": "mail", "depth": 4000}])
    card = live.posted("mail holds 4000 jobs", "#ops")
    slack.react(MEMBER, card)
    live.wait_for(lambda: [each for each in slack.ephemerals(MEMBER) if "Only an approver" in each.visible])
    assert not live.web.requests_to("/restart")
    slack.repeat(slack.react(APPROVER, card))
    slack.react(OWNER, card)
    live.posted("Done", "#ops", thread_ts=card.ts)
    live.wait_for(lambda: "Approved by" in card.visible and not card.buttons)

    assert live.stop() == 0
    assert len(live.web.requests_to("/restart")) == 1
    assert len(slack.messages("#ops", thread_ts=opened.ts)) == 2 and not slack.pings
    assert all(envelope.acked for envelope in slack.envelopes if envelope.type != "events_api")
