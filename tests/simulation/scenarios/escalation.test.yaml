name: An alert is escalated until a person takes it, by 👀, "ack" or the button, and each crossing anew
config:
  people: {ana: {slack: U0ANA0001}, ben: {slack: U0BEN0001}}
  sources: {site: {type: probe, url: "https://example.invalid/health"}}
  triggers:
    - name: site_down
      type: threshold
      watch: site.ok == false
      every: 5m
      channel: "#ops"
      message: The site is down.
      escalate: [{after: 10m, to: ana}, {after: 20m, to: ben}]
start: 2027-01-04 02:00
for: 5h
sources: {site: up}
events:
  - {at: "02:10", fail: [site]}
  - {at: "02:15", bot: true, react: 👀}
  - {at: "02:16", bot: true, thread: The site is down, say: ack}
  - {at: "02:25", as: ben, react: 👀, on: The site is down}
  - {at: "02:50", sources: {site: up}}
  - {at: "04:00", sources: {site: down}}
  - {at: "04:05", as: ben, thread: The site is down, say: ack}
  - {at: "04:50", sources: {site: up}}
  - {at: "06:00", sources: {site: down}}
  - {at: "06:05", as: ana, press: Acknowledge}
expect:
  postsTo:
    ana: [{at: "02:20", kind: escalation, edited: true}, {at: "02:50"}]
    ben: []
  looseEnds:
    - {kind: alert, status: recovered, closedBy: ben}
    - {kind: alert, status: recovered, closedBy: ben}
    - {kind: alert, status: acknowledged, closedBy: ana}
  modelCalls: 0
