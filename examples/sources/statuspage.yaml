# Follows each of a provider's larger incidents in one thread. No model is called.
sources:
  provider:
    type: statuspage
    url: "${STATUS_PAGE_URL:-https://www.githubstatus.com}"
triggers:
  - name: provider_status
    type: status_change
    source: provider
    minImpact: major
    budgetUsd: 0
