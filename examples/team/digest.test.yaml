name: Each person gets their own reviews at nine in their own zone, and nobody else's
start: 2027-01-04 06:00
for: 12h
timezone: Europe/London
people:
  sam: {sources: {reviews: [{id: "acme/api#210", title: Raise the rate limit}]}}
  ana:
    timezone: Europe/Berlin
    sources: {reviews: [{id: "acme/api#212", title: Retry failed webhooks}]}
  ben:
    timezone: America/New_York
    sources: {reviews: [{id: "acme/web#87", title: Dark mode}]}
  cleo: {timezone: Europe/Helsinki}
sources:
  releases: [{id: v2.4, title: Version 2.4 is out}]
env: {AMBIENT_DAILY_CAP_USD: "0"}   # with no money for a model, each digest is posted plain, and shows what it read
expect:
  postsTo:
    cleo: [{at: "07:00", contains: [Version 2.4, no github], lacks: [webhooks, Dark mode, rate limit]}]
    ana: [{at: "08:00", contains: [Retry failed webhooks, Version 2.4], lacks: [Dark mode, rate limit]}]
    sam: [{at: "09:00", contains: Raise the rate limit, lacks: [Dark mode, webhooks]}]
    ben: [{at: "14:00", contains: Dark mode, lacks: [webhooks, rate limit]}]
