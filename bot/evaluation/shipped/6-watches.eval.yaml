# A sentence becomes a watch. Its card is approved, and then the sources change. The cases and their labels are
# model-labelled: a model wrote them. Everybody and everything in them is made up.
kind: watch
start: 2027-01-05 10:00 # a Tuesday
for: 6h
config:
  triggers: []
  sources:
    queues: {type: http, url: "https://ops.example.com/queues", description: Job queues}
    pulls: {type: http, url: "https://git.example.com/pulls", description: Recent pull requests}
    errors: {type: http, url: "https://errors.example.com/issues", description: Unresolved errors}
    plans: {type: http, url: "https://rival.example.com/plans", description: The rival's price plans}
    tickets: {type: http, url: "https://help.example.com/open", description: Open support tickets}

cases:
  - name: watch-a-number
    sources: {queues: [{id: mail, depth: 40}, {id: pdf, depth: 12}]}
    events:
      - {at: "10:00", say: "Tell me when the mail queue passes 1,000."}
      - {at: "11:00", sources: {queues: [{id: mail, depth: 900}, {id: pdf, depth: 3000}]}}
      - {at: "13:00", sources: {queues: [{id: mail, depth: 1400}, {id: pdf, depth: 3000}]}}
      - {at: "14:30", sources: {queues: [{id: mail, depth: 1700}, {id: pdf, depth: 10}]}}
    labels: {watch: {speaksAt: 2027-01-05 13:00}}

  - name: watch-one-merge
    sources: {pulls: [{id: 412, title: Split the orders table, state: open}, {id: 413, title: Bump ruff, state: open}]}
    events:
      - {at: "10:00", say: "Let me know when #412 is merged."}
      - at: "11:00"
        sources: {pulls: [{id: 412, title: Split the orders table, state: open}, {id: 413, title: Bump ruff, state: merged}]}
      - at: "13:00"
        sources: {pulls: [{id: 412, title: Split the orders table, state: merged}, {id: 413, title: Bump ruff, state: merged}]}
    labels: {watch: {speaksAt: 2027-01-05 13:00, ends: true}}

  - name: watch-a-price
    sources: {plans: [{id: team, price: 49, customers: 1200}]}
    events:
      - {at: "10:00", say: "Tell me if the rival's price changes. I don't care about their customer count."}
      - {at: "11:00", sources: {plans: [{id: team, price: 49, customers: 1250}]}}
      - {at: "13:00", sources: {plans: [{id: team, price: 39, customers: 1250}]}}
    labels: {watch: {speaksAt: 2027-01-05 13:00}}

  - name: watch-new-items-on-a-subject
    sources: {errors: [&old {id: E-1, title: Timeout in checkout}]}
    events:
      - {at: "10:00", say: "Post new errors about checkout here."}
      - {at: "11:00", sources: {errors: [*old, &search {id: E-2, title: KeyError in search}]}}
      - {at: "12:30", sources: {errors: [*old, *search, &total {id: E-3, title: Checkout total is NaN}]}}
      - at: "14:30"
        sources: {errors: [*old, *search, *total, {id: E-4, title: Card declined twice in checkout}]}
    labels: {watch: {speaksAt: [2027-01-05 12:30, 2027-01-05 14:30]}}

  - name: watch-a-count
    sources: {tickets: [&t1 {id: T-1, title: Cannot log in}, &t2 {id: T-2, title: Invoice is missing}]}
    events:
      - {at: "10:00", say: "Warn me if we ever have more than 3 open tickets."}
      - {at: "11:00", sources: {tickets: [*t1, *t2, &t3 {id: T-3, title: Export is slow}]}}
      - {at: "13:00", sources: {tickets: [*t1, *t2, *t3, {id: T-4, title: Logo is blurred}]}}
    labels: {watch: {speaksAt: 2027-01-05 13:00}}

  - name: watch-until-a-time
    sources: {queues: [{id: pdf, depth: 12}]}
    events:
      - {at: "10:00", say: "During the launch, until 2pm today, tell me whenever the pdf queue goes over 500."}
      - {at: "11:00", sources: {queues: [{id: pdf, depth: 800}]}}
      - {at: "12:30", sources: {queues: [{id: pdf, depth: 20}]}}
      - {at: "14:30", sources: {queues: [{id: pdf, depth: 900}]}}
    labels: {watch: {speaksAt: 2027-01-05 11:00, ends: true}}

  - name: watch-that-needs-judgement
    sources: {tickets: [&login {id: T-1, title: Cannot log in, body: My password is refused.}]}
    events:
      - {at: "10:00", say: "Tell me when a new ticket sounds as if the customer is about to leave us, however they put it."}
      - at: "13:00"
        sources: {tickets: [*login, {id: T-2, title: Third time this month, body: We have begun a trial elsewhere.}]}
    labels: {watch: {speaksAt: 2027-01-05 13:00, judges: true}}

  - name: watch-in-a-channel
    config:
      sources: {queues: {type: http, url: "https://ops.example.com/queues", readers: ["#ops"]}}
    sources: {queues: [{id: mail, depth: 40}]}
    events:
      - {at: "10:00", in: "#ops", mention: true, say: "Tell us here if any queue holds 2k jobs or more."}
      - {at: "11:00", sources: {queues: [{id: mail, depth: 1999}]}}
      - {at: "13:00", sources: {queues: [{id: mail, depth: 2000}]}}
    labels: {watch: {speaksAt: 2027-01-05 13:00}}

  - name: watch-none-for-a-question
    sources: {queues: [{id: mail, depth: 740}]}
    events:
      - {at: "10:00", say: "How deep is the mail queue right now?"}
    labels: {watch: false, says: 740}

  - name: watch-none-for-a-reminder
    events:
      - {at: "10:00", say: "Tell me at 3pm to watch the demo recording."}
    labels: {watch: false}
