"""What a `listen` trigger carries from one look to the next, beside its rows. It is kept as the mark of a cursor."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field
from sqlmodel import Session

from bot.listening.pace import Pace
from bot.store.tables import Cursor

MARK = "listen"


class ListenState(BaseModel):
    pace: Pace = Field(default_factory=Pace)
    next_at: datetime | None = None  # no look before it has anything to do, unless more is heard
    unseen: list[str] = []  # the channels, by id, that its readers could not all read
    told: list[str] = []  # those that are left out, by name, of which the owner has been told

    @classmethod
    def load(cls, session: Session, trigger_id: int) -> Self:
        cursor = session.get(Cursor, (trigger_id, MARK))
        return cls.model_validate(cursor.state.get(MARK, {})) if cursor else cls()

    def store(self, session: Session, trigger_id: int) -> None:
        state = {MARK: self.model_dump(mode="json")}
        session.merge(Cursor(trigger_id=trigger_id, source=MARK, fingerprint=MARK, state=state))
