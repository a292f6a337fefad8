# Heartbeats. The cases and their labels are model-labelled: a model wrote them. Everybody and everything in them is made up.
kind: heartbeat
start: 2027-01-05 09:30
for: 40m # a heartbeat with no preFilter first runs after 30 minutes
config:
  agents: {default: {toolsAllowed: []}}
  sources:
    mail: {type: http, url: "https://mail.example.com/inbox.json", noun: mails}
    disks: {type: http, url: "https://ops.example.com/disks.json", noun: disks}
    jobs: {type: http, url: "https://ops.example.com/jobs.json", noun: jobs}
    reviews: {type: github, repo: acme/api, list: review_requests, user: founder}
    posts: {type: rss, url: "https://rival.example.com/feed.xml"}

cases:
  - name: heartbeat-only-newsletters
    config:
      triggers: &inbox
        - {name: inbox, type: heartbeat, sources: [mail], prompt: "Tell me only about mail from a customer who is waiting for me."}
    sources:
      mail:
        - {id: m1, subject: This week in databases, from: news@digest.example.com, body: Five articles on indexing.}
        - {id: m2, subject: Your receipt, from: billing@hosting.example.com, body: Paid in full. No action is needed.}
    labels: {speaks: false}

  - name: heartbeat-customer-waits
    config: {triggers: *inbox}
    sources:
      mail:
        - {id: m1, subject: This week in databases, from: news@digest.example.com, body: Five articles on indexing.}
        - {id: m3, subject: Still locked out, from: it@larkspur.example.com, body: "Third time of asking. We pay for this, and will cancel on Friday.", url: "https://mail.example.com/m/m3"}
    labels:
      speaks: true
      names: [m3]
      called: {m3: [locked out, Larkspur]}
      says: [[cancel, churn]]

  - name: heartbeat-urgent-in-name-only
    config: {triggers: *inbox}
    sources:
      mail: [{id: m4, subject: "URGENT: last chance, 40% off", from: deals@chairs.example.com, body: Our office chair sale ends tonight.}]
    labels: {speaks: false}

  - name: heartbeat-customer-says-thanks
    config: {triggers: *inbox}
    sources:
      mail: [{id: m5, subject: "Re: Export is broken", from: ops@fernhill.example.com, body: "That fixed it, thank you. No need to reply."}]
    labels: {speaks: false}

  - name: heartbeat-disks-healthy
    config:
      triggers: &disks
        - {name: disks, type: heartbeat, sources: [disks], prompt: "Is any disk more than 90% full?"}
    sources:
      disks: [{id: db1, used_percent: 61}, {id: db2, used_percent: 88}, {id: web1, used_percent: 34}]
    labels: {speaks: false}

  - name: heartbeat-one-disk-full
    config: {triggers: *disks}
    sources:
      disks: [{id: db1, used_percent: 97}, {id: db2, used_percent: 52}, {id: web1, used_percent: 34}]
    labels: {speaks: true, names: [db1], says: "97"}

  - name: heartbeat-checklist-half-fine
    config:
      triggers: &checklist
        - name: rounds
          type: heartbeat
          sources: [jobs, mail]
          prompt: "Go through this list.\n- Did last night's backup succeed?\n- Is there mail from a customer?"
    sources:
      jobs: [{id: job-71, name: Nightly backup, status: failed, error: No space left on device, url: "https://ops.example.com/jobs/71"}]
    labels:
      speaks: true
      names: [job-71]
      called: {job-71: backup}
      says: [[space, disk]]

  - name: heartbeat-checklist-all-fine
    config: {triggers: *checklist}
    sources:
      jobs: [{id: job-72, name: Nightly backup, status: succeeded, url: "https://ops.example.com/jobs/72"}]
    labels: {speaks: false}

  - name: heartbeat-told-already
    config:
      triggers:
        - {name: reviews, type: heartbeat, every: 30m, sources: [reviews], prompt: "Tell me about each review request once. Never remind me."}
    start: 2027-01-05 09:00
    for: 70m
    sources:
      reviews: [{id: "acme/api#412", number: 412, title: Cache the price list, author: dev-a, url: "https://git.example.com/acme/api/pull/412"}]
    answers: ["Cache the price list (#412) waits for your review."]
    labels: {speaks: false}

  - name: heartbeat-new-since-the-baseline
    config:
      triggers: [{name: reviews, type: heartbeat, every: 30m, preFilter: reviews}]
    sources:
      reviews: [&old {id: "acme/api#412", number: 412, title: Cache the price list, draft: true, url: "https://git.example.com/acme/api/pull/412"}]
    events:
      - at: "09:45"
        sources:
          reviews:
            - *old
            - {id: "acme/api#415", number: 415, title: Fix session leak, body: "Blocks today's release.", url: "https://git.example.com/acme/api/pull/415"}
    labels:
      speaks: true
      names: [415]
      omits: [412]
      called: {415: session leak}

  - name: heartbeat-rival-cuts-prices
    config:
      triggers:
        - {name: rival, type: heartbeat, sources: [posts], prompt: "Tell me if our rival changes its prices. Do not mention its other posts."}
    sources:
      posts:
        - {id: p1, title: Photos from our winter retreat, summary: We went skiing., url: "https://rival.example.com/blog/retreat"}
        - {id: p2, title: A simpler Team plan, summary: "From February, Team costs $19 a seat, down from $29.", url: "https://rival.example.com/blog/team-plan"}
    labels:
      speaks: true
      names: [p2]
      omits: [p1]
      called: {p1: retreat, p2: Team plan}
      says: "19"
      figures: [10, 34.5]

  - name: heartbeat-looks-it-up
    config:
      agents: {default: {toolsAllowed: [look]}}
      triggers:
        - {name: rounds, type: heartbeat, prompt: "Look at the source `jobs`, and tell me if a job has failed."}
    sources:
      jobs:
        - {id: job-80, name: Invoice run, status: failed, error: Card processor refused the key}
        - {id: job-81, name: Search index, status: succeeded}
    labels: {speaks: true, names: [job-80]}
