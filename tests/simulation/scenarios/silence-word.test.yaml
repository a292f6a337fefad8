name: A script has no answer for a verdict, so the last line decides
config:
  triggers: [{name: disks, type: heartbeat, every: 1h, prompt: Check the disks.}]
start: 2027-01-04 09:30
for: 150m
answers: ["All is well.\nHEARTBEAT_OK", "HEARTBEAT_OK is not what db1 said."]
expect:
  posts: [HEARTBEAT_OK is not what db1 said.]
  modelCalls: 2
