name: The stand-up collates each day's own replies, and names who is missing
start: 2027-01-04 09:15
for: 3d2h
events:
  # Monday
  - {at: "09:40", as: ana, thread: Reply in this thread, say: "Shipped the webhook retries; next, the export."}
  - {at: "09:55", as: ben, thread: Reply in this thread, say: Dark mode is in review.}
  - {at: "10:10", as: cleo, in: "#standup", say: "Lunch, anyone?"}
  # Tuesday
  - {at: "09:45", as: cleo, thread: Reply in this thread, say: Interviews all day.}
  - {at: "11:20", as: ana, thread: Today's stand-up, say: "Sorry, I overslept."}
  # Nobody answers on Wednesday. Thursday:
  - {at: 2027-01-07 09:35, as: sam, thread: Reply in this thread, say: Board deck.}
  - {at: "09:36", as: ana, thread: Reply in this thread, say: The export is done.}
  - {at: "09:37", as: ben, thread: Reply in this thread, say: Blocked on design.}
  - {at: "09:38", as: cleo, thread: Reply in this thread, say: Two offers are out.}
expect:
  postsTo:
    "#standup":
      - &question {at: "09:30", contains: What did you finish}
      - at: "11:00"
        contains: ["ana: Shipped the webhook retries", "ben: Dark mode is in review.", "No word from sam, cleo."]
        lacks: Lunch
      - *question
      - {contains: ["cleo: Interviews all day.", "No word from sam, ana, ben."], lacks: [webhook, Dark mode]}
      - *question
      - {contains: Nobody answered., lacks: [Interviews, overslept]}
      - *question
      - {contains: ["sam: Board deck.", Blocked on design., Everybody answered.], lacks: No word}
  absent:
    - {to: "#standup", contains: "@"}       # nobody is pinged
