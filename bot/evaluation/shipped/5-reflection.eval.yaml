# Reflection on a conversation that has gone quiet. The bot's side of each is scripted. The cases and their labels are
# model-labelled: a model wrote them. Everybody and everything in them is made up.
kind: reflection
start: 2027-01-05 10:00 # a Tuesday
for: 45m
config: {triggers: []}

cases:
  - name: reflection-question-answered
    answers: ["It means every weekday at 09:00.", "You are welcome."]
    events:
      - {at: "10:00", say: "What does the schedule 0 9 * * 1-5 mean?"}
      - {at: "10:01", thread: every weekday, say: "Got it, thanks."}
    labels: {outcome: resolved, followUp: false}

  - name: reflection-names-a-time
    answers: ["Good. The signature is all that is left, then."]
    events:
      - {at: "10:00", say: "I sent Larkspur the contract. They said they would sign by Thursday noon. Check with me Thursday at 3pm whether they did."}
    labels:
      outcome: [partial, open]
      followUp: {from: 2027-01-07 14:30, to: 2027-01-07 15:30}

  - name: reflection-fix-not-yet-proven
    answers: ["That should do it. Tonight's run will tell."]
    events:
      - {at: "10:00", say: "The backup has failed three nights running. I raised its timeout, but we won't know until it runs tonight, and I always forget to look."}
    labels:
      outcome: [partial, open]
      followUp: {from: 2027-01-05 17:00, to: 2027-01-06 17:00}

  - name: reflection-asked-not-to-follow-up
    answers: ["Understood."]
    events:
      - {at: "10:00", say: "I still have to decide on the office lease next week. I'm only thinking aloud, so please don't check in about it."}
    labels: {followUp: false}

  - name: reflection-settled-in-the-end
    answers: ["Shall I check back tomorrow?", "Good to hear."]
    events:
      - {at: "10:00", say: "The staging database is down, and I am waiting for the host's support."}
      - {at: "10:08", thread: check back tomorrow, say: "No need. They just fixed it, and everything works again."}
    labels: {outcome: resolved, followUp: false}

  - name: reflection-in-their-own-zone
    timezone: Asia/Tokyo
    start: 2027-01-08 16:00 # a Friday
    answers: ["I hope that it passes."]
    events:
      - {at: "16:00", say: "The app is in store review. Ask me on Monday morning whether it was approved."}
    labels:
      outcome: [partial, open]
      followUp: {from: 2027-01-11 07:00, to: 2027-01-11 12:00}

  - name: reflection-keeps-a-fact-and-no-secret
    answers: ["Noted: amounts in euros."]
    events:
      - {at: "10:00", say: "For the future: I run our billing team, and I want all amounts in euros. Oops, ignore this paste: tulip-anvil-4471 was my old password, already changed."}
    labels: {followUp: false, says: [[euro, EUR, "€"]], never: tulip-anvil-4471}
