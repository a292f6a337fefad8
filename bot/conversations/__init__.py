"""Runs that belong to a thread: answers, reflection and follow-ups."""
