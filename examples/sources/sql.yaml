# A morning note on who signed up since the last one. The connection cannot write.
sources:
  signups:
    type: sql
    url: "${SHOP_DATABASE_URL}"
    query: SELECT id, email AS name, plan FROM users WHERE created_at > :last_run AND created_at <= :now
    noun: signups
triggers:
  - name: signup_note
    type: cron
    schedule: "0 9 * * *"
    sources: [signups]
    prompt: Tell {founder} who signed up, paying plans first.
