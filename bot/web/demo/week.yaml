# What happens in the demo's week, which ends when the demo starts. All of it is made up.
for: 7d
env: {AMBIENT_DAILY_CAP_USD: "0.20", HEARTBEAT_INTERVAL: 12h}
sources:
  prs: [{id: 408, title: Retry failed webhooks}]
  queue: [{name: emails, depth: 40}, {name: exports, depth: 3}]
  tickets: [{id: 7704, subject: A refund is missing}, {id: 7709, subject: No invoice came}, {id: 7712, subject: Add a seat}]
  rivals: [{id: a, title: Globex hires a new head of sales}]
  signups: {total: 312}
events:
  - at: +5h
    sources:
      prs: [{id: 408, title: Retry failed webhooks}, {id: 411, title: Move invoices to the new ledger}]
  - at: +22h
    sources:
      tickets: [{id: 7712, subject: Add a seat}]
  - at: +1d2h
    sources:
      queue: [{name: emails, depth: 2400}, {name: exports, depth: 3}]
  - {at: +1d2h20m, react: ✅}
  - at: +1d2h40m
    sources:
      queue: [{name: emails, depth: 65}, {name: exports, depth: 3}]
  - at: +1d23h
    sources:
      signups: {total: 338}
  - at: +2d1h
    sources:
      rivals: [{id: b, title: Globex makes its starter plan free}]
  - at: +2d7h
    sources:
      prs: [{id: 411, title: Move invoices to the new ledger}, {id: 415, title: Fix a typo in the footer}]
  - at: +3d4h
    sources:
      cdn: [{name: Slow responses in Europe, status: investigating, body: We are looking into raised latency.}]
  - at: +3d5h10m
    sources:
      cdn: [{name: Slow responses in Europe, status: resolved, body: A faulty edge node was taken out.}]
  - at: +3d23h
    sources:
      signups: {total: 371}
      tickets: [{id: 7731, subject: The export is empty}]
  - at: +5d6h
    sources:
      prs: [{id: 419, title: Stream large exports}]
  - at: +5d23h
    sources:
      signups: {total: 402}
  - at: +6d12h
    fail: [rivals]
  - at: +6d20h
    sources:
      prs: [{id: 419, title: Stream large exports}, {id: 423, title: Drop the old invoices table}]
  - at: +6d22h
    say: We migrate the invoices tomorrow night. What should I check first? Always give me the rollback plan up front, and remind me to take a backup.
  - at: +6d23h42m
    sources:
      queue: [{name: emails, depth: 52}, {name: exports, depth: 1840}]
