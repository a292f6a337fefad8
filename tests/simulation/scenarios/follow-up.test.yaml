name: A question on Thursday is followed up on Monday at 10:00, across a restart
config: {triggers: []}
start: 2027-01-07 15:00
for: 5d
timezone: America/Chicago
answers:
  - Migrate the small tables first.
  - json: {outcome: partial, next_check_at: "2027-01-11T10:00"}
events:
  - {at: "15:05", say: "How should we move the database?"}
  - {at: 2027-01-09 08:00, down: 1d}
  - {at: 2027-01-11 09:00, answers: ["Did the small tables move?"]}
expect:
  posts:
    - {at: "15:05", contains: small tables first}
    - {at: "15:35", inThread: true, contains: "10:00"}
    - {at: 2027-01-11 10:00, inThread: true, contains: [self-spawn follow-up, "Did the small tables move?"]}
