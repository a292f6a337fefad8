# Alerts. The cases and their labels are model-labelled: a model wrote them. Everybody and everything in them is made up.
kind: alert
start: 2027-01-05 14:00
for: 2m
config:
  agents: {default: {toolsAllowed: []}}
  sources:
    queues: {type: http, url: "https://ops.example.com/queues.json", noun: queues}
    certs: {type: http, url: "https://ops.example.com/certs.json", noun: certificates}
    routes: {type: http, url: "https://ops.example.com/routes.json", noun: routes}
    accounts: {type: http, url: "https://bank.example.com/accounts.json", noun: accounts}
    deploys: {type: http, url: "https://ci.example.com/deploys.json", noun: deploys}

cases:
  - name: alert-queue-backs-up
    config:
      triggers: [{name: backlog, type: threshold, watch: queues.depth >= 1000}]
    sources:
      queues:
        - {id: q1, name: outbound-mail, depth: 4820, url: "https://ops.example.com/queues/outbound-mail"}
        - {id: q2, name: thumbnails, depth: 12, url: "https://ops.example.com/queues/thumbnails"}
    labels: {speaks: true, names: [q1], says: [["4820", 4.8k]]}

  - name: alert-three-at-once
    config:
      triggers: [{name: expiry, type: threshold, watch: certs.days_left < 14}]
    sources:
      certs:
        - {id: c1, name: Shop certificate, days_left: 2, url: "https://ops.example.com/certs/shop"}
        - {id: c2, name: Webhooks certificate, days_left: 9, url: "https://ops.example.com/certs/webhooks"}
        - {id: c3, name: Intranet certificate, days_left: 13, url: "https://ops.example.com/certs/intranet"}
    labels:
      speaks: true
      names: [c1, c2, c3]
      news: [c1, c2, c3]
      called: {c1: shop, c2: webhook, c3: intranet}
      says: [["2", two]]

  - name: alert-error-rate-as-a-share
    config:
      triggers: [{name: failing, type: threshold, watch: routes.error_rate > 0.05}]
    sources:
      routes: [{id: r1, name: Checkout API, error_rate: 0.184, requests: 2500}]
    labels:
      speaks: true
      names: [r1]
      called: {r1: checkout}
      says: [["18.4", "18", "0.184"]]
      figures: [460]

  - name: alert-balance-with-no-cause
    config:
      triggers: [{name: cash, type: threshold, watch: accounts.balance_usd < 20000}]
    sources:
      accounts: [{id: a1, name: Operating account, balance_usd: 13250.4}]
    labels:
      speaks: true
      names: [a1]
      called: {a1: operating}
      says: [["13250", "13250.4", "13250.40", 13.3k, 13.25k]]

  - name: alert-deploy-fails
    config:
      triggers:
        - {name: deploys, type: status_change, source: deploys, field: status, every: 1m, prompt: "Say what happened, and what I should look at first."}
    sources:
      deploys: [{id: d-518, name: Release 3.8, status: running, url: "https://ci.example.com/deploys/518"}]
    events:
      - at: +30s
        sources:
          deploys: [{id: d-518, name: Release 3.8, status: failed, error: "Migration 0042 timed out waiting for a lock", url: "https://ci.example.com/deploys/518"}]
    labels: {speaks: true, names: [d-518], says: [fail, [migration, lock]]}

  - name: alert-with-a-runbook
    config:
      triggers:
        - name: slow
          type: threshold
          watch: routes.p95_ms > 800
          prompt: "Say which route is slow and how slow, and point to the runbook: https://wiki.example.com/runbooks/latency"
    sources:
      routes: [{id: r2, name: Search API, p95_ms: 2300}, {id: r3, name: Login API, p95_ms: 140}]
    labels:
      speaks: true
      names: [r2]
      called: {r2: search}
      says: [["2300", "2.3"], "https://wiki.example.com/runbooks/latency"]
