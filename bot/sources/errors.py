"""The one way in which a look fails."""

from datetime import datetime


class SourceError(Exception):
    """The source could not be read.

    `retry_at` is set when the service asked to be left alone until then, and `status` when it gave an HTTP error.
    """

    def __init__(self, message: str, retry_at: datetime | None = None, status: int | None = None) -> None:
        super().__init__(message)
        self.retry_at, self.status = retry_at, status


class NoAccount(SourceError):
    """It reads by an account that the person for whom it is read does not have."""


class NotAReader(SourceError):
    """Its `readers` do not admit the audience."""
