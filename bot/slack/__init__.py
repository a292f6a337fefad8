"""Bolt listeners and the app manifest."""
