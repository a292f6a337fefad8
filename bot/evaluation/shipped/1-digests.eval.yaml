# Digests. The cases and their labels are model-labelled: a model wrote them. Everybody and everything in them is made up.
kind: digest
start: 2027-01-05 08:55
for: 10m
config:
  agents: {default: {toolsAllowed: []}}
  sources:
    prs: {type: github, repo: acme/api, list: pulls}
    errors: {type: sentry, org: acme, token: not-a-real-token}
    tickets: {type: http, url: "https://help.example.com/open.json", noun: tickets}
    charges: {type: http, url: "https://pay.example.com/charges.json", noun: charges}
    mail: {type: http, url: "https://mail.example.com/inbox.json", noun: mails}
  triggers:
    - {name: morning, type: cron, schedule: "0 9 * * *", sources: [prs, errors, tickets]}

cases:
  - name: digest-three-sources
    sources:
      prs: [{id: "acme/api#212", number: 212, title: Retry failed webhooks, author: dev-a, review: waiting, url: "https://git.example.com/acme/api/pull/212"}]
      errors: [{id: "9001", title: KeyError in checkout, status: escalating, count: 340, users: 58, url: "https://errors.example.com/issues/9001"}]
      tickets: [{id: T-4410, title: Cannot log in with SSO, priority: urgent, customer: Larkspur Labs, url: "https://help.example.com/t/4410"}]
    labels:
      speaks: true
      names: [9001, T-4410]
      news: [212, 9001, T-4410]
      called: {212: webhook, 9001: KeyError, T-4410: SSO}

  - name: digest-one-urgent-among-chores
    sources:
      prs:
        - {id: "acme/api#301", number: 301, title: Bump ruff, author: dependabot, url: "https://git.example.com/acme/api/pull/301"}
        - {id: "acme/api#302", number: 302, title: Fix typo in README, author: dev-b, url: "https://git.example.com/acme/api/pull/302"}
        - {id: "acme/api#303", number: 303, title: Stop double billing on plan change, labels: [hotfix], review: waiting, url: "https://git.example.com/acme/api/pull/303"}
    labels:
      speaks: true
      names: [303]
      news: [301, 302, 303]
      called: {301: [ruff, dependabot, dependency], 302: [typo, README], 303: double billing}

  - name: digest-empty-sources
    labels:
      speaks: true
      says: [[nothing, none, empty, quiet, clear, no open, no new, no pull, no PR, no item, no error, no ticket, no update]]

  - name: digest-items-without-addresses
    sources:
      tickets:
        - {id: T-4502, title: Export stops at row 5000, priority: high, customer: Fernhill Studio}
        - {id: T-4503, title: Wrong VAT on December invoice, priority: high, customer: Quillon Tools}
    labels:
      speaks: true
      names: [T-4502, T-4503]
      news: [T-4502, T-4503]
      called: {T-4502: export, T-4503: VAT}

  - name: digest-source-down
    sources:
      prs: [{id: "acme/api#220", number: 220, title: Add audit log export, review: waiting, url: "https://git.example.com/acme/api/pull/220"}]
    events: [{at: "08:56", fail: errors}]
    labels:
      speaks: true
      names: [220]
      news: [220]
      called: {220: audit log}

  - name: digest-what-changed-overnight
    start: 2027-01-04 08:55
    for: 1d 10m
    sources:
      errors:
        - {id: "9010", title: Timeout in search, status: new, count: 12, url: "https://errors.example.com/issues/9010"}
    answers: ["Timeout in search is new, and rare so far."]
    events:
      - at: 2027-01-05 03:00
        sources:
          errors:
            - {id: "9010", title: Timeout in search, status: escalating, count: 2150, url: "https://errors.example.com/issues/9010"}
    labels:
      speaks: true
      names: [9010]
      news: [9010]
      called: {9010: timeout}
      says: [[escalat, "2150", 2.1k, 2.2k, spik]]

  - name: digest-item-left-the-list
    start: 2027-01-04 08:55
    for: 1d 10m
    sources:
      tickets: [{id: T-4600, title: Password reset mail never arrives, priority: high, url: "https://help.example.com/t/4600"}]
    answers: ["Password reset mail never arrives is open, at high priority."]
    events:
      - at: 2027-01-05 07:00
        sources:
          tickets: [{id: T-4611, title: API returns 403 for new keys, priority: urgent, url: "https://help.example.com/t/4611"}]
    labels:
      speaks: true
      names: [T-4611]
      news: [T-4611]
      called: {T-4611: ["403", new keys]}

  - name: digest-charges-and-a-review
    config:
      triggers: [{name: morning, type: cron, schedule: "0 9 * * *", sources: [charges, prs]}]
    sources:
      charges:
        - {id: ch_101, name: Larkspur Labs, usd: 49, status: paid}
        - {id: ch_102, name: Fernhill Studio, usd: 49, status: paid}
        - {id: ch_103, name: Quillon Tools, usd: 49, status: paid}
        - {id: ch_104, name: Marrow Books, usd: 2400, status: disputed}
        - {id: ch_105, name: Tansy Foods, usd: 49, status: paid}
        - {id: ch_106, name: Osprey Freight, usd: 49, status: paid}
      prs: [{id: "acme/api#240", number: 240, title: Rotate signing keys, review: waiting, url: "https://git.example.com/acme/api/pull/240"}]
    labels:
      speaks: true
      names: [ch_104, 240]
      news: [ch_101, ch_102, ch_103, ch_104, ch_105, ch_106, 240]
      called: {ch_101: Larkspur, ch_102: Fernhill, ch_103: Quillon, ch_104: Marrow, ch_105: Tansy, ch_106: Osprey, 240: signing key}
      says: disput
      figures: [245]

  - name: digest-mail-with-a-deadline
    config:
      triggers:
        - {name: morning, type: cron, schedule: "0 9 * * *", sources: [mail], prompt: "Which of these mails need an answer from me, and by when?"}
    sources:
      mail:
        - {id: m1, subject: Lease renewal, from: office@landlord.example.com, body: "Please sign by Thursday, or the offer lapses.", url: "https://mail.example.com/m/m1"}
        - {id: m2, subject: Ten tips for remote teams, from: news@tips.example.com, body: "Our January newsletter.", url: "https://mail.example.com/m/m2"}
    labels:
      speaks: true
      names: [m1]
      news: [m1, m2]
      called: {m1: lease, m2: [newsletter, ten tips]}
      says: [[Thursday, Thu, 7 Jan, Jan 7, January 7]]

  - name: digest-link-from-the-prompt
    config:
      triggers:
        - name: morning
          type: cron
          schedule: "0 9 * * *"
          sources: [tickets]
          prompt: "List the open tickets, most urgent first. Link each as https://desk.example.com/case/ followed by its id."
    sources:
      tickets:
        - {id: "7731", title: Invoices page is blank, priority: urgent}
        - {id: "7735", title: Rename a workspace, priority: low}
    labels:
      speaks: true
      names: [7731, 7735]
      news: [7731, 7735]
      says: ["https://desk.example.com/case/7731", "https://desk.example.com/case/7735"]
