"""Reminders of a message that nobody answers, and the return of a question or a promise that was snoozed."""
