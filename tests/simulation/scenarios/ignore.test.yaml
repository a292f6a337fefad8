name: What an ignore hides is silent until it stops matching, also by age alone
config:
  sources:
    prs: {type: http, url: "https://example.invalid/prs"}
  triggers:
    - name: prs
      type: heartbeat
      every: 10m
      preFilter: prs
      message: "{{ item.title }}"
      ignore: ["author == 'dependabot'", "age(opened) < 2h"]
start: 2027-01-04 09:00
for: 6h
events:
  - at: "09:30"
    sources:
      prs:
        - {id: 1, title: Bump requests, author: dependabot, opened: "2027-01-04T09:30:00Z"}
        - {id: 2, title: Fix login, author: ana, opened: "2027-01-04T09:30:00Z"}
expect:
  posts:
    - {at: "11:30", contains: Fix login}
  absent: [{contains: Bump requests}]
  modelCalls: 0
