"""What people can ask for, from Slack, the web or the command line."""
