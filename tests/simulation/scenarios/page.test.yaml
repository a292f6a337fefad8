name: A page's changed lines are posted, and a flip or an empty page is not
config:
  sources:
    plans: {type: page, url: "https://rival.example.com/pricing", select: "#plans", ignoreLines: Updated}
  triggers:
    - {name: plans, type: heartbeat, every: 15m, preFilter: plans, budgetUsd: 0}
start: 2027-01-04 09:00
for: 7h
events:
  - {at: "09:00", sources: {plans: "Pro\n$49\nUpdated 9:00"}}
  - {at: "10:00", sources: {plans: ""}}
  - {at: "12:00", sources: {plans: {text: "Pro\n$49\nUpdated 12:00"}}}
  - {at: "13:00", sources: {plans: {html: "<nav>Home</nav><div id=plans><h2>Pro</h2>$59</div>"}}}
  - {at: "14:00", sources: {plans: "Pro\n$49"}}
  - {at: "15:00", sources: {plans: "Pro\n$59"}}
expect:
  posts:
    - {contains: [Pro, $49, $59]}
  modelCalls: 0
