# Alerts when a site has been down for two minutes, and two weeks before its certificate ends. It needs no model.
sources:
  site:
    type: probe
    url: "${SITE_URL:-https://example.com/health}"
    contains: healthy
triggers:
  - name: site_down
    type: threshold
    watch: site.ok == false
    for: 2m
    message: "The site is down: {{ item.error }}"
  - name: certificate
    type: threshold
    every: 6h
    watch: has(site.cert_days) and site.cert_days < 14
    message: "The certificate of {{ item.name }} has {{ item.cert_days }} days left."
