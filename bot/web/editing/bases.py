"""The texts that the editor has handed out, by version, so that any process can later tell who changed what.

They are in the database as the browser got them, with their secrets hidden.
"""

from bot.store import values
from bot.store.database import Database

MAX_KEPT = 100  # of each file


def remember(db: Database, file: str, version: str, shown: str) -> None:
    index = f"editor.bases:{file}"
    with db.read() as session:
        if not version or values.get(session, index, [])[-1:] == [version]:
            return
    with db.write() as session:
        values.lock(session, index)
        kept = [*(each for each in values.get(session, index, []) if each != version), version]
        for old in kept[:-MAX_KEPT]:
            values.drop(session, _key(file, old))
        values.put(session, _key(file, version), shown)
        values.put(session, index, kept[-MAX_KEPT:])


def recall(db: Database, file: str, version: str) -> str | None:
    if not version.isalnum():
        return None
    with db.read() as session:
        shown: str | None = values.get(session, _key(file, version))
    return shown


def _key(file: str, version: str) -> str:
    return f"editor.base:{file}:{version}"
