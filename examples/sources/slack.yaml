# Reads a channel that the bot was invited to, and passes on what needs the owner.
sources:
  ops:
    type: slack
    channel: "#ops"
triggers:
  - name: ops_watch
    type: heartbeat
    every: 30m
    preFilter: ops
    prompt: Tell me only about questions that wait for my decision.
