# Watches a pricing page with no model: the changed lines are posted, and a low price is an alert.
sources:
  plans:
    type: page
    url: "${PRICING_URL:-https://rival.example.com/pricing}"
    select: "#plans"
    ignoreLines: ["Last updated", "* people are viewing"]
  pro:
    type: page
    url: "${PRICING_URL:-https://rival.example.com/pricing}"
    select: "#pro"
triggers:
  - {name: plans_changed, type: heartbeat, every: 1h, preFilter: plans, budgetUsd: 0}
  - {name: undercut, type: threshold, every: 1h, watch: pro.number < 40, budgetUsd: 0}
