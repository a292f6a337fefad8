# Uses a tool of an MCP server as a pre-filter. Only a tool under `reads` can be a source.
mcpServers:
  helpdesk:
    url: "${HELPDESK_MCP_URL}"
    headers: {Authorization: "Bearer ${HELPDESK_TOKEN}"}
    reads: [tickets]
sources:
  tickets:
    type: mcp
    server: helpdesk
    tool: tickets
    track: [title]
triggers:
  - name: new_tickets
    type: heartbeat
    every: 15m
    preFilter: tickets
    prompt: Tell me about tickets that mention a refund or an outage.
