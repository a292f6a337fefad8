"""The settings, for commands that may need no database."""

from bot.cli import logs, terminal
from bot.settings import Settings


def load_settings() -> Settings:
    """Reads the environment and .env, and starts the log."""
    settings = Settings.load()
    logs.hide_variables(settings.environ)
    logs.start()
    for warning in settings.misspellings():
        terminal.warn(warning)
    return settings
