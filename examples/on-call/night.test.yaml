name: A small error becomes a ticket, a bad deploy is rolled back on a ✅, and an outage needs no model
start: 2027-01-04 01:00
for: 4h
sources:
  targets: [{id: api-1, job: api, instance: api-1, value: 1}]
  deploys: [{id: d41, service: checkout, at: "2027-01-04T01:55:00Z"}]
events:
  - at: "01:20"
    sources: {errors: [{id: e1, title: Missing favicon, users: 1}]}
    answers:
      - {tool: open_ticket, with: {title: Missing favicon}}
      - HEARTBEAT_OK
  - at: "02:00"
    sources: {errors: [{id: e1, title: Missing favicon, users: 1}, {id: e2, title: Payment fails, users: 240}]}
    answers:
      - {tool: look, with: {source: deploys}}
      - {tool: roll_back, with: {deploy: d41}}
  - at: "02:20"
    react: ✅
    answers: [Payments failed for 240 people from deploy d41 on. It is rolled back.]
  - {at: "03:00", sources: {targets: [{id: api-1, job: api, instance: api-1, value: 0}]}}
expect:
  posts:
    - {at: "01:20", contains: [Auto Pilot, open_ticket, Missing favicon]}
    - {at: "02:00", to: "#ops", card: true, contains: deploys/d41/rollback}
    - {at: "02:20", inThread: true, contains: "Done: roll_back"}
    - {at: "02:20", contains: 240 people}
    - {at: "03:03", to: "#ops", card: true, contains: api on api-1 is down}
  actions: [open_ticket, roll_back]
  modelCalls: 5
