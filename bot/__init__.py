"""Ambient: a Slack bot that wakes on its own."""

__version__ = "0.1.0"
