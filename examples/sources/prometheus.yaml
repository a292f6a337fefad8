# Alerts for each target that has been down for three minutes. The comparison is in `watch`, not in the query,
# so a metric that vanishes is a failure rather than good news.
sources:
  targets:
    type: prometheus
    url: "${PROMETHEUS_URL:-http://localhost:9090}"
    query: up
triggers:
  - name: target_down
    type: threshold
    watch: targets.value == 0
    for: 3m
    message: "{{ item.job }} on {{ item.instance }} is down."
