"""Configurations that several tests share."""

MARKUP = '<img src=x onerror="alert(1)">'

DIGEST = """\
triggers:
  - name: digest
    type: cron
    schedule: "0 9 * * *"
    sources: []
    prompt: Brief me.
"""

BACKLOG = """\
sources:
  queue: {type: http, url: "${WEB}/queue", id: name}
actions:
  restart:
    type: http
    url: "${WEB}/restart"
    params: {note: text}
    json: {note: "{{ note }}"}
triggers:
  - name: backlog
    type: threshold
    watch: queue.depth >= 1000
    message: "{{ item.name }} holds {{ item.depth }} jobs."
    propose: {action: restart, with: {note: "Restart {{ item.name }}"}}
"""

SIGNUPS = """\
sources:
  signups: {type: http, url: "${WEB}/signups"}
agents:
  growth: {description: Works on sign-ups.}
triggers: []
"""


def with_a_card(dashboard, name="emails"):
    dashboard.bench.feed("queue", [{"name": name, "depth": 1200}])
    dashboard.bench.feed("restart", {"restarted": True})
    dashboard.start(BACKLOG).bench.run_for("1m")
    return dashboard
