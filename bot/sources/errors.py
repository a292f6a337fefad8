"""The one way in which a look fails."""

from datetime import datetime


class SourceError(Exception):
    """The source could not be read. `retry_at` is set when the service asked to be left alone until then."""

    def __init__(self, message: str, retry_at: datetime | None = None) -> None:
        super().__init__(message)
        self.retry_at = retry_at
