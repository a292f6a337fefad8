name: An incident is followed through one thread, across a failed poll
config:
  - {name: status, type: status_change, source: anthropic-status, channel: "#ops", budgetUsd: 0}
start: 2027-01-04 09:00
for: 3h
events:
  - {at: "09:30", sources: {anthropic-status: [{name: Elevated errors, body: We are looking into it.}]}}
  - {at: "10:00", fail: anthropic-status}
  - {at: "10:02", sources: {anthropic-status: [{name: Elevated errors, status: resolved, body: All is well.}]}}
expect:
  posts:
    - {at: "09:30", to: "#ops", inThread: false, contains: [Elevated errors, looking into it]}
    - {at: "10:02", inThread: true, contains: All is well.}
  modelCalls: 0
