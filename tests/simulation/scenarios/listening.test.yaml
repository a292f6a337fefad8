name: Of what people say in a channel, only what is left open is raised, and each has its own buttons
config:
  people: {ana: {slack: U0ANA0001}, ben: {slack: U0BEN0001}}
  triggers:
    - {name: unanswered, type: listen, channels: ["#support"], after: 4h, channel: "#leads"}
start: 2027-01-04 09:00
for: 9h
answers:
  - verdicts: {renew the domain: answered}
events:
  - {at: "09:01", as: U0CAT0001, in: "#support", say: "Who can reset my password?"}
  - {at: "09:02", as: ben, thread: reset my password, say: The help desk can.}
  - {at: "09:03", as: U0CAT0001, in: "#support", say: "Where is the travel policy?"}
  - {at: "09:03", as: ben, react: ✅, on: travel policy}
  - {at: "09:04", as: U0DAN0001, in: "#support", say: "Is the printer broken?"}
  - {at: "09:04", as: U0DAN0001, delete: printer}
  - {at: "09:05", bot: true, in: "#support", say: "Build 7 failed. Can somebody look?"}
  - {at: "09:06", as: U0EVE0001, in: "#support", say: "How do I renew the domain?"}
  - {at: "09:07", as: U0FAY0001, in: "#support", say: It is under billing in the admin console.}
  - {at: "09:08", as: U0GUS0001, in: "#support", say: "Why does the export fail?"}
  - {at: "09:08", bot: true, thread: export fail, say: We have your ticket.}
  - {at: "09:09", as: U0HAL0001, in: "#support", say: "Who owns the VPM?"}
  - {at: "09:09", as: U0HAL0001, edit: VPM, say: "Who owns the VPN?"}
  - {at: "09:10", as: U0IDA0001, in: "#support", say: "Can anyone approve my refund?"}
  - {at: "09:11", as: U0CAT0001, in: "#random", say: "Who took my mug?"}
  - {at: "15:00", as: ana, press: Not one, card: Who owns the VPN}
  - {at: "15:01", as: ben, press: Done, card: export fail}
  - {at: "15:02", as: ben, thread: approve my refund, say: Approved.}
expect:
  postsTo:
    "#support": [{kind: listening}]
    "#leads": [{at: "13:15", contains: [export fail, VPN, refund], lacks: [mug, domain], edited: true, buttons: Why}]
  looseEnds:
    - {contains: export fail, status: done, closedBy: ben}
    - {contains: VPN, status: dismissed, closedBy: ana}
    - {contains: refund, status: answered}
  modelCalls: 1
