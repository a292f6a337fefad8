# A team of four: a digest for each person in their own morning, and a stand-up that needs no model.
# Put your own people in, set GITHUB_TOKEN, and invite the bot to #standup.
people:                             # they may talk to the bot; their zones come from Slack
  sam: {slack: owner, github: sam-k}
  ana: {slack: U0ANA0001, github: ana-dev}
  ben: {slack: ben@example.com, github: bholt, dailyChatUsd: 0.50}
  cleo: {slack: cleo@example.com}   # no GitHub account: she is told so, and gets nobody else's reviews

sources:
  reviews:
    type: github
    description: Pull requests that wait for this person's review
    list: review_requests
    user: "{{ person.github }}"
    token: "${GITHUB_TOKEN}"
    readers: users                  # anybody may ask "what waits on me?", and gets their own
  releases: {type: rss, description: What we have shipped, url: "https://example.com/changelog.xml"}
  standup:
    type: slack
    description: Today's stand-up, with its replies
    channel: "#standup"
    replies: true
    days: 1                         # at 11:00, that leaves out yesterday's question
    readers: ["#standup"]

triggers:
  - name: my_day
    type: cron
    schedule: "0 9 * * 1-5"         # in each person's zone, to their DM
    forEach: people
    sources: [reviews, releases]
    onBudget: plain
    prompt: Tell {person} which reviews wait on them, oldest first, and then what has shipped.

  - name: standup_ask
    type: cron
    schedule: "30 9 * * 1-5"        # in the owner's zone
    catchUp: 1h                     # after downtime, never later than the summary
    channel: "#standup"
    message: "**Stand-up.** What did you finish, what is next, and what is in your way? Reply in this thread by 11:00."

  - name: standup_summary
    type: cron
    schedule: "0 11 * * 1-5"
    channel: "#standup"
    sources: [standup]
    message: |
      **Today's stand-up**
      {% for post in standup if post.ours and "Reply in this thread" in post.text %}
      {%- set replies = post.thread | rejectattr("bot") | list %}
      {%- set missing = people | rejectattr("slack", "in", replies | map(attribute="user") | list) | list %}
      {%- for reply in replies %}
      - **{{ reply.author }}:** {{ reply.text }}
      {%- endfor %}

      {% if missing %}No word from {{ missing | join(", ", "name") }}.{% else %}Everybody answered.{% endif %}
      {% else %}
      Nobody answered.
      {% endfor %}
