"""An outage, from the probe to the recovery, through a real process with no model and no money."""

from tests.standins.slack import APPROVER, OWNER, STRANGER

CONFIG = f"""
    people: {{ana: {{slack: {APPROVER}}}}}
    sources: {{site: {{type: probe, url: "${{WEB}}/health"}}}}
    triggers:
      - name: site_down
        type: threshold
        watch: site.ok == false
        every: 1s
        channel: "#ops"
        message: "The site is down: {{{{ item.error }}}}"
        escalate: [{{after: 1s, to: ana}}, {{after: 2s, to: {STRANGER}}}, {{after: 1h, to: owner}}]
"""


def test_an_outage_escalates_is_taken_by_somebody_who_was_told_and_recovers(live):
    live.web.route("/health", status=503)
    live.start(CONFIG, model=False, AMBIENT_DAILY_CAP_USD="0")
    alert = live.posted("The site is down", "#ops")
    pages = [live.posted("nobody has acknowledged", person) for person in (APPROVER, STRANGER)]
    assert all("503" in page.visible and alert.ts.replace(".", "") in str(page.blocks) for page in pages)

    live.slack.say(STRANGER, "ack", thread_ts=pages[1].ts)
    live.wait_for(lambda: all("Acknowledged by Sam" in post.visible for post in (alert, *pages)))
    assert not any("Acknowledge" in post.buttons for post in (alert, *pages))

    live.web.route("/health", text="fine")
    live.posted("Recovered", "#ops", thread_ts=alert.ts)
    for person in (APPROVER, STRANGER):
        live.posted("Recovered", person)
    assert [len(live.slack.messages(person)) for person in (APPROVER, STRANGER, OWNER)] == [2, 2, 0]
