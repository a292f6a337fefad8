channels:
  pager: "${PAGER}"
sources:
  queues: {type: file, path: queues.json}
  load: {type: file, path: load.json}
  signups: {type: file, path: signups.json}
  tool_card: {type: file, path: tool_card.json}
  approved: {type: file, path: approved.json}
  killed_thinking: {type: file, path: killed_thinking.json}
  killed_acting: {type: file, path: killed_acting.json}
  retrying: {type: file, path: retrying.json}
  deferred: {type: file, path: deferred.json}
  gossip: {type: file, path: gossip.json}
actions:
  act: {type: http, method: POST, url: "${WEB}/act", params: {case: string}, json: {case: "{{ case }}"}}
agents:
  default: {toolsAllowed: [act, notify]}
  clerk: {toolsAllowed: [act]}
  pilot: {toolsAllowed: [act], autoPilot: [act]}
  confidant: {toolsAllowed: [notify]}
  lead:
    team: [clerk]
    vision: {title: Reach 500 signups, measure: signups.total >= 500, channel: "#ops"}
triggers:
  - name: action_card
    type: threshold
    watch: queues.depth >= 1000
    every: 10m
    channel: "#ops"
    message: The queue is full.
    propose: {action: act, with: {case: "{{ item.id }}"}}
  - name: alert
    type: threshold
    watch: load.percent > 90
    every: 10m
    channel: "#ops"
    mention: here
    agent: clerk
    prompt: Case alert.
  - {name: tool_card, type: heartbeat, every: 10m, preFilter: tool_card, agent: clerk, channel: "#ops", conversation: isolated, prompt: Case tool_card.}
  - {name: approved, type: heartbeat, every: 10m, preFilter: approved, agent: clerk, channel: "#ops", conversation: isolated, prompt: Case approved.}
  - {name: killed_thinking, type: heartbeat, every: 71m, preFilter: killed_thinking, agent: pilot, channel: "#ops", conversation: isolated, prompt: Case killed_thinking.}
  - {name: killed_acting, type: heartbeat, every: 72m, preFilter: killed_acting, agent: pilot, channel: "#ops", conversation: isolated, prompt: Case killed_acting.}
  - {name: retrying, type: heartbeat, every: 73m, preFilter: retrying, channel: "#ops", prompt: Case retrying.}
  - {name: deferred, type: heartbeat, every: 10m, preFilter: deferred, channel: "#ops", model: claude-sonnet-5-5, dailyBudgetUsd: 0.045, prompt: Case deferred.}
  - {name: diary, type: heartbeat, every: 65m, preFilter: threads, agent: confidant, conversation: dedicated, prompt: Case diary.}
  - {name: gossip, type: heartbeat, every: 10m, preFilter: gossip, agent: confidant, conversation: dedicated, prompt: Case gossip.}
