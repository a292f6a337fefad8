# A founder's day: one digest, and a word only when a review, an error, an incident or a meeting needs it.
sources:
  reviews: {type: github, list: review_requests, token: "${GITHUB_TOKEN}"}
  errors: {type: sentry, org: "${SENTRY_ORG}", environment: production, token: "${SENTRY_TOKEN}"}
  calendar: {type: ics, url: "${CALENDAR_URL}", readers: owner}   # so that no post to #ops can look at it

triggers:
  - name: morning_digest
    type: cron
    schedule: "0 9 * * 1-5"
    sources: [reviews, errors, approvals, threads]
    prompt: Brief {founder} on what is queued, stale and new.

  - name: review_requests
    type: heartbeat
    every: 30m
    preFilter: reviews
    activeHours: "08:00-20:00"
    prompt: Tell me only about pull requests that are blocked on me.

  - name: new_errors
    type: heartbeat
    every: 10m
    preFilter: errors
    prompt: Tell me about errors that customers would notice.

  - name: anthropic_status
    type: status_change
    source: anthropic-status
    channel: "#ops"

  - name: meeting_prep
    type: calendar
    source: calendar
    routine: pre_meeting
