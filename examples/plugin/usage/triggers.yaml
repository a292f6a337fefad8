sources:
  blog:
    type: json_feed
    url: ${FEED_URL:-http://127.0.0.1:8000/feed.json}
    tag: databases
actions:
  keep:
    type: append_line
    params: {title: string}
    path: reading-list.md
    line: "- {{ title }}"
triggers:
  - name: new_posts
    type: heartbeat
    every: 1h
    preFilter: blog
    baseline: false
    message: "New post: {{ item.title }}"
    propose: {action: keep, with: {title: "{{ item.title }}"}}
