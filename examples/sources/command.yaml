# Alerts when this disk is nearly full. The command prints one number, which becomes the field `value`.
sources:
  disk:
    type: command
    command: [sh, -c, "df -P . | awk 'NR == 2 { print $5 + 0 }'"]
    format: json
triggers:
  - name: disk_full
    type: threshold
    watch: disk.value >= 90
    every: 10m
    message: "The disk is {{ item.value }}% full."
