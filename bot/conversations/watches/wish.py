"""The arguments of the `watch` tool: what a model is told of them, and how they are read."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from bot.agent.tool import ToolError, described
from bot.config.expressions import Expression
from bot.config.fields import ConfigError, Duration, Names, Spec, parse_spec
from bot.store.tables import Json
from bot.units import as_interval

MAX_TEXT_CHARS = 2000

DESCRIPTION = (
    'For "tell me if/when…": watch a source, or a link that they pasted, and post here only when there is news. Free '
    "without `prompt`. It is tried now, and they confirm on a card."
)


_ALWAYS: Json = {
    "source": {"type": "string"},
    "url": described("Or the pasted link"),
    "when": described(
        "What an item must meet: item.depth > 1000, 'checkout' in lower(item.title), "
        "item.number == 412, age(item.date) > 4h, count(SOURCE) > 5"
    ),
    "on": {
        "type": "string",
        "enum": ["new", "change", "gone"],
        "description": "Rarely needed. gone: it leaves the list, as a merged PR leaves the open ones",
    },
    "field": described("Only changes of this field"),
    "prompt": described("Only if judgement is needed: what a model is to look for in the news. It costs money"),
    "every": described("Such as 5m; for a link 15m or more"),
    "for": described("How long `when` must hold"),
    "name": described("A few words, as they would call it"),
    "once": {"type": "boolean", "description": "End after its first post, as for a merge"},
    "until": described("End at this local time: YYYY-MM-DDTHH:MM"),
    "dm": {"type": "boolean", "description": "Post in their DM instead"},
}
_FOR_LINKS: Json = {
    "select": described("Page: CSS selector. A page has item.text, and item.number if that holds one number"),
    "ignore_lines": {"type": "array", "items": {"type": "string"}, "description": "Page: lines that are no news"},
    "items": described("JSON link: JMESPath of the list"),
    "id": described("JSON link: JMESPath of what names an item"),
}


def schema(*, with_links: bool) -> Json:
    """Every chat request pays for its words, so a link's options are there only where somebody has pasted one."""
    return {"type": "object", "properties": _ALWAYS | (_FOR_LINKS if with_links else {}), "required": []}


class Wish(Spec):
    source: str | None = None
    url: str | None = None
    when: Expression | None = None
    on: Literal["new", "change", "gone"] | None = None
    field: str | None = None
    prompt: str | None = None
    every: Duration | None = None
    for_: Duration | None = None
    name: str | None = None
    once: bool | None = None
    until: str | None = None
    dm: bool = False
    select: str | None = None
    ignore_lines: Names = Field(default_factory=list)
    items: str | None = None
    id: str | None = None

    @classmethod
    def of(cls, arguments: Json) -> "Wish":
        """Raises ToolError. Models send what they mean to leave out as null, or empty."""
        tidy = {key: value.strip() if isinstance(value, str) else value for key, value in arguments.items()}
        if not tidy.get("url") and "://" in str(tidy.get("source")):
            tidy["url"] = tidy.pop("source")
        if isinstance(tidy.get("every"), str):
            tidy["every"] = as_interval(tidy["every"])
        try:
            return parse_spec(cls, {key: value for key, value in tidy.items() if value not in (None, "", [])}, None)
        except ConfigError as error:
            raise ToolError(str(error)) from None

    @field_validator("prompt", "name")
    @classmethod
    def _one_line(cls, text: str) -> str:
        """So that no line of it passes for another line of the card."""
        if len(text) > MAX_TEXT_CHARS:
            raise ValueError(f"is longer than the limit of {MAX_TEXT_CHARS:,} characters")
        return " ".join(text.split())

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if (self.source is None) == (self.url is None):
            raise ConfigError("Give either `source` or `url`.")
        if self.source and (self.select or self.ignore_lines or self.items or self.id):
            raise ConfigError("`select`, `ignore_lines`, `items` and `id` go only with `url`.")
        if self.field and self.on not in (None, "change"):
            raise ConfigError(f"`field` does not go with `on`: {self.on}.")
        if self.for_ and (self.when is None or self.on or self.field):
            raise ConfigError("`for` needs `when`, and goes with neither `on` nor `field`.")
        if self.when and not (self.when.per_item or self.when.counted):
            raise ConfigError("`when` reads no field and counts nothing. For any news, leave it out.")
        if self.when and not self.when.per_item and (self.on or self.field):
            raise ConfigError("A `when` that only counts goes with neither `on` nor `field`.")
        return self
