"""Alembic revisions. `python -m bot.store.migrations "What changes"` drafts the next one."""
