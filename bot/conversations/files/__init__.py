"""Files that people send: fetching them from Slack, and making them fit for a model."""
