# A marketing department: a lead who pursues a vision, and three specialists with routines of their own.
# Nothing is published without a ✅. Point the sources and actions at your own services, and set MARKETING_TOKEN.
sources:
  signups:                          # one object, such as {"total": 412}
    type: http
    url: https://app.example.com/api/signups
    headers: {Authorization: "Bearer ${MARKETING_TOKEN}"}
    readers: ["#marketing"]         # so that people there can ask about it
  pages:
    type: http
    url: https://app.example.com/api/top-pages
    headers: {Authorization: "Bearer ${MARKETING_TOKEN}"}
    id: path
    readers: ["#marketing"]
  releases: {type: rss, url: "https://example.com/changelog.xml"}
  mentions: {type: rss, url: "https://forum.example.com/search.rss?q=acme", readers: users}

actions:
  publish_post:
    type: http
    description: Publish a post on the blog.
    url: https://blog.example.com/api/posts
    headers: {Authorization: "Bearer ${MARKETING_TOKEN}"}
    params: {title: string, body: text}
    json: {title: "{{ title }}", markdown: "{{ body }}"}
  answer_mention:
    type: http
    description: Reply to a forum post.
    url: https://forum.example.com/api/replies
    headers: {Authorization: "Bearer ${MARKETING_TOKEN}"}
    params: {post: string, text: text}
    json: {post: "{{ post }}", text: "{{ text }}"}

agents:
  lead:
    description: Sets priorities
    systemPrompt: You lead marketing for a small developer tool. You prefer one finished experiment to five begun.
    toolsAllowed: [look, remember, recall]
    team: [writer, analyst, community]
    vision:
      title: Reach 500 signups
      measure: signups.total >= 500
      schedule: "0 10 * * 1,4"      # Mondays and Thursdays
      channel: "#marketing"
      dailyBudgetUsd: 0.50

  writer:
    description: Writes and publishes blog posts
    systemPrompt: You write short, concrete posts for developers. No superlatives.
    toolsAllowed: [look, notes, publish_post]
    heartbeats:
      - name: release_posts
        every: 2h
        preFilter: releases
        channel: "#marketing"
        prompt: If a new release matters to users, propose a post about it.

  analyst:
    description: Reads traffic and signups
    systemPrompt: You find what the numbers show, and say how sure you are.
    toolsAllowed: [look, notes]
    heartbeats:
      - name: weekly_numbers
        weekly: fri 16:00
        sources: [signups, pages]
        channel: "#marketing"
        prompt: Compare these numbers with NUMBERS.md, report what changed, and write this week's into that note.

  community:
    description: Answers people in the forum
    systemPrompt: You answer questions about the product, and always say that you work on it.
    toolsAllowed: [look, recall, answer_mention]
    heartbeats:
      - name: forum_mentions
        every: 30m
        preFilter: mentions
        activeHours: "08:00-20:00"
        channel: "#marketing"
        prompt: Propose a reply to each new post that asks a question. Leave the rest alone.

triggers:
  - name: morning_digest            # with no `sources`, it covers goals and waiting cards
    type: cron
    schedule: "0 9 * * 2"
    budgetUsd: 0
