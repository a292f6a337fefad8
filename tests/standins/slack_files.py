"""Files in the Slack stand-in, after Slack's reference for the file object and for Slack Connect."""

import itertools
import mimetypes
from dataclasses import dataclass, field
from urllib.parse import quote

from tests.standins.loopback import Response

FILES_PATH = "/files-pri/"
LOGIN_PAGE = Response(b"<!DOCTYPE html><title>Slack</title>Sign in", 200, {"Content-Type": "text/html; charset=utf-8"})

_serial = itertools.count(1)


@dataclass(eq=False)
class File:
    name: str
    content: bytes = b""
    mimetype: str | None = None  # by default, as its name suggests
    size: int | None = None  # what Slack says, where that is not the length of `content`
    external_url: str | None = None  # it is kept elsewhere, and `url_private` is this address
    stub: bool = False  # as from Slack Connect: a message holds only its id, and files.info has the rest
    deleted: bool = False
    id: str = field(default_factory=lambda: f"F{next(_serial):08}")
    host: str = ""  # the stand-in's URL, once it is shared

    @property
    def path(self):
        return f"{FILES_PATH}TSTANDIN-{self.id}/{quote(self.name, safe='')}"

    @property
    def kind(self):
        return self.mimetype or mimetypes.guess_type(self.name)[0] or "application/octet-stream"

    def in_message(self):
        if self.deleted:
            return {"id": self.id, "mode": "tombstone"}
        if self.stub:
            return {"id": self.id, "mode": "file_access", "file_access": "check_file_info", "created": 0, "user": ""}
        return self.as_json()

    def as_json(self):
        return {
            "id": self.id,
            "name": self.name,
            "title": self.name,
            "mimetype": self.kind,
            "filetype": "text" if self.kind == "text/plain" else self.name.rpartition(".")[2],
            "size": len(self.content) if self.size is None else self.size,
            "mode": "external" if self.external_url else "hosted",
            "is_external": bool(self.external_url),
            "file_access": "visible",
            "url_private": self.external_url or self.host + self.path,
            "permalink": f"https://standin.example.com/files/{self.id}",
        }

    def download(self):
        return Response(self.content, 200, {"Content-Type": self.kind})
