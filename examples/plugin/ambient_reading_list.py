"""An example plug-in: one source and one action. pyproject.toml gives each its `type`."""

from typing import Any

from pydantic import Field

from bot.plugin import Action, ActionError, Source


class JsonFeed(Source):
    """The posts of a JSON Feed."""

    item_noun = "posts"
    tracked_fields = ("title",)
    lists_all = False  # a feed holds only its latest posts

    url: str = Field(description="The feed's address.")
    tag: str | None = Field(default=None, description="Only posts with this tag.")

    def read(self, context: Any) -> list[dict[str, Any]]:
        feed = context.http.get(self.url).json()
        return [
            {"id": post["id"], "title": post.get("title", "(no title)"), "url": post.get("url")}
            for post in feed["items"]
            if self.tag is None or self.tag in post.get("tags", [])
        ]


class AppendLine(Action):
    """Adds a line to a text file."""

    path: str = Field(description="The file, relative to the configuration.")
    line: str = Field(description="The line. It may use the action's params.")

    def describe(self) -> str:
        return f"Add to {self.path}:\n{self.line}"

    def perform(self, context: Any) -> str:
        try:
            file = (context.directory / self.path).open("a", encoding="utf-8")
        except OSError as error:
            raise ActionError(f"{self.path} cannot be opened: {error.strerror}") from None
        with file:
            print(self.line, file=file)
        return f"It is in {self.path}."
