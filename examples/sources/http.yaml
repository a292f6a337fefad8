# Alerts when a queue has been long for five minutes. No model is called.
# The address answers {"queues": [{"name": "mail", "depth": 1200}, …]}.
sources:
  queue:
    type: http
    url: "${QUEUES_URL}"
    headers: {Authorization: "Bearer ${OPS_TOKEN}"}
    items: queues
    id: name
    noun: queues
triggers:
  - name: queue_backlog
    type: threshold
    watch: queue.depth >= 1000
    for: 5m
    cooldownHours: 6
    message: "{{ item.name }} holds {{ item.depth }} jobs."
