"""Drafts the next revision, from how the tables differ from what the revisions so far make."""

import sys
import tempfile

from alembic import command
from alembic.script import ScriptDirectory

from bot.store.database import Database
from bot.store.schema import alembic_config


def draft(message: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        db = Database(f"sqlite:///{directory}/draft.db", durable=False)
        with db.write() as session:
            config = alembic_config(session.connection())
            command.upgrade(config, "head")
            number = f"{int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1:04}"
            command.revision(config, message, autogenerate=True, rev_id=number)
        db.close()
    print(f'Read it, run `make format`, and set HEAD = "{number}" in bot/store/schema.py.')


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit('Usage: python -m bot.store.migrations "What changes"')
    draft(sys.argv[1])
