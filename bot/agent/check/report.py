"""What the check keeps while a run works, and what it tells the decision record."""

from typing import Self

from pydantic import BaseModel

from bot.sources import items
from bot.store.tables import Json

_KEYS = ("short_id", "identifier", "key")  # what services call an item's id for people, such as SHOP-12


class SeenItem(BaseModel, frozen=True):
    """As much of an item as it takes to find it in a text, and to link it."""

    source: str
    id: str
    title: str
    url: str | None = None
    number: str = ""
    keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: str, item: Json) -> Self:
        id = str(item.get("id", ""))
        number = next((text for text in (str(item.get("number")), id) if text.isdecimal()), "")
        keys = tuple(item[key] for key in _KEYS if isinstance(item.get(key), str))
        return cls(source=source, id=id, title=items.title(item), url=items.url(item), number=number, keys=keys)


class Checked(BaseModel):
    removed: list[str] = []  # addresses that the run had not seen
    unlinked: list[str] = []  # the same in a chat, where they stay as text
    linked: list[str] = []  # the titles of the items that we linked
    left_out: list[str] = []  # news that the model saw and did not name, the first of them
    more_left_out: int = 0
    unfit: str = ""  # why the answer was not used
    verdict: str = ""  # on an answer with both a word for silence and other text
