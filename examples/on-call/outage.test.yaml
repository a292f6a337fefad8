name: An outage is escalated until somebody takes it, and the morning's summary says who and when
start: 2027-01-05 01:00
for: 8h
people: {ana: {name: Ana}, ben: {name: Ben}}
sources:
  site: up
  targets: [{id: api-1, job: api, instance: api-1, value: 1}]
events:
  - {at: "01:30", sources: {site: down}}             # a blip, which is over within `for`
  - {at: "01:31", sources: {site: up}}
  - {at: "03:00", sources: {site: {status: 503}}}
  - {at: "03:25", as: ben, press: Acknowledge}       # Ana has slept through hers
  - {at: "03:50", sources: {site: up}}
expect:
  postsTo:
    "#ops":
      - {at: "03:02", contains: ["The site is down: shop.example.com answered 503", Acknowledged by Ben]}
      - {at: "03:50", inThread: true, contains: Recovered}
      - at: "08:00"
        trigger: last_night
        contains: [began Tue 5 Jan 03:02, "escalated to Ana, Ben", "by Ben, Tue 5 Jan 03:25", recovered Tue 5 Jan 03:50]
    ana:
      - {at: "03:12", kind: escalation, contains: [nobody has acknowledged this alert in 10m, answered 503]}
      - {at: "03:50", contains: Recovered}
    ben:
      - {at: "03:22", kind: escalation, contains: nobody has acknowledged this alert in 20m}
      - {at: "03:50", contains: Recovered}
    owner: []                                        # their turn would have come at 03:32
  modelCalls: 0
