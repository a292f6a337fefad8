"""What the read models share. An attribute in micro-dollars, such as `cost`, is `cost_usd` in JSON."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from bot.clock import iso
from bot.money import usd

Time = Annotated[datetime, PlainSerializer(iso, return_type=str, when_used="json")]
Money = Annotated[int, PlainSerializer(usd, return_type=float, when_used="json")]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True, defer_build=True)


def named(json_name: str) -> Any:
    """A field that JSON knows by another name."""
    return Field(serialization_alias=json_name)
