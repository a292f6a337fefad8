name: A Monday with one review, one error and one meeting costs four model calls
start: 2027-01-04 07:00
for: 12h
sources:
  calendar: [{summary: Board call, start: 2027-01-04 15:00}]
events:
  - at: "11:10"
    sources: {reviews: [{id: "acme/api#212", title: Retry failed webhooks}]}
    answers: ["acme/api#212 waits for your review."]
  - at: "13:05"
    sources: {errors: [{id: "7731", title: Timeout in the nightly export, status: new, users: 0}]}
    answers: [HEARTBEAT_OK]
expect:
  posts:
    - {at: "09:00", trigger: morning_digest}
    - {at: "11:30", trigger: review_requests, contains: "#212"}
    - {at: "14:45", trigger: meeting_prep}
  modelCalls: 4
