name: Only the approved card acts, and the one whose condition clears is withdrawn
config:
  sources:
    queue: {type: http, url: "https://ops.example.com/queues", id: name}
  actions:
    drain: {type: command, command: [queuectl, drain, "{{ queue }}"], params: {queue: string}}
  triggers:
    - name: backlog
      type: threshold
      watch: queue.depth >= 1000
      message: "{{ item.name }} holds {{ item.depth }} jobs."
      propose: {action: drain, with: {queue: "{{ item.name }}"}}
start: 2027-01-04 09:00
for: 2h
events:
  - {at: "09:10", sources: {queue: [{name: mail, depth: 1500}, {name: video, depth: 4000}]}}
  - {at: "09:20", react: ✅, card: video}
  - {at: "09:30", sources: {queue: [{name: mail, depth: 4}, {name: video, depth: 0}]}}
expect:
  posts:
    - {at: "09:10", card: true, contains: mail holds 1500}
    - {at: "09:10", card: true, contains: video holds 4000}
    - {at: "09:20", inThread: true}
    - {at: "09:30", inThread: true, contains: [Recovered, mail]}
    - {at: "09:30", inThread: true, contains: [Recovered, video]}
  actions: [drain]
  maxCostUsd: 0
