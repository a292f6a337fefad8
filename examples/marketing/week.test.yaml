name: The team plans on Monday, publishes on a ✅, and stops when the goal is met
start: 2027-01-04 08:00
for: 5d
sources:
  signups: {total: 412}
  pages: [{path: /pricing, visits: 900}]
answers:
  - We need 88 more, and the pricing page has most of the traffic.       # the lead assesses
  - A post needs a concrete story.                                       # the three specialists object
  - Visits are not signups, so measure each page.
  - The forum keeps asking about migration.
  - json:                                                                # the lead plans
      steps:
        - {task: Write a migration guide., agent: writer, in_days: 0}
        - {task: See what the guide brought., agent: analyst, in_days: 7}
  - {tool: publish_post, with: {title: Migrate in ten minutes, body: First export your jobs.}}
events:
  - at: "11:00"
    react: ✅
    answers:
      - The guide is published.
      - The migration guide is out. We check what it brought next Monday.  # the lead reviews
  - at: 2027-01-06 12:10
    sources: {mentions: [{id: p7, title: "Does Acme run on ARM?"}]}
    answers: [{tool: answer_mention, with: {post: p7, text: "It does. (I work on it.)"}}]
  - {at: "13:00", react: ❌, answers: [HEARTBEAT_OK]}
  - {at: 2027-01-07 09:00, sources: {signups: {total: 503}}}
  - {at: 2027-01-08 15:00, answers: [Signups rose by 91 this week.]}
expect:
  posts:
    - {at: "10:00", to: "#marketing", contains: [Reach 500 signups, signups.total is 412]}
    - {at: "10:00", card: true, inThread: true, contains: [writer, Migrate in ten minutes]}
    - {at: "11:00", contains: "Done: publish_post"}
    - {at: "11:00", inThread: true, contains: The migration guide is out}
    - {trigger: morning_digest, contains: [Reach 500 signups, The migration guide is out]}
    - {trigger: forum_mentions, at: "12:30", card: true, contains: I work on it}
    - {at: 2027-01-07 10:00, inThread: true, contains: [Achieved, signups.total is 503]}
    - {trigger: weekly_numbers, contains: rose by 91}
  actions: [publish_post]
  modelCalls: 11
