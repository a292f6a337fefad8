name: A new post is offered for the reading list, and added on a ✅
start: 2027-01-04 08:00
for: 4h
events:
  - {at: "09:30", sources: {blog: [{id: "2", title: Indexes that pay}]}}
  - {at: "10:15", react: ✅}
expect:
  posts:
    - {at: "10:00", card: true, contains: [Indexes that pay, Add to reading-list.md]}
    - {at: "10:15", inThread: true, contains: "Done: keep"}
  actions: [keep]
  modelCalls: 0
