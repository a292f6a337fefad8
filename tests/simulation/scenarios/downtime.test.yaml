name: A digest runs once late, and older slots are missed with no burst
config:
  - {name: digest, type: cron, schedule: "0 10 * * *", prompt: Brief me.}
start: 2027-01-04 09:00
for: 5d
timezone: Europe/Paris
events:
  - {at: "09:55", down: 57m}
  - {at: 2027-01-04 22:00, down: 3d}
expect:
  posts:
    - {at: 2027-01-04 10:52}
    - {at: 2027-01-08 10:00, contains: 3 runs of digest}
  outcomes: {digest: [posted, missed, posted]}
  modelCalls: 2
