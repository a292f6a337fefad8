"""The people in Slack: who they are, their zones, and what each may do."""
