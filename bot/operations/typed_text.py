"""Text that a person typed. Secrets come out of it here, before it is stored, cut, quoted or sent anywhere."""

from bot.config.secrets import scrub
from bot.operations.ambient import Ambient


def clean_text(ambient: Ambient, text: str | None) -> str:
    """With plain line ends, and with nothing that a database would refuse. Call it outside a transaction."""
    with ambient.db.read() as session:
        secrets = ambient.services.catalog.shared(session).secrets
    return scrub((text or "").replace("\r\n", "\n").replace("\0", "").encode(errors="replace").decode(), secrets)
