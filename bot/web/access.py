"""Who may come in: the token, the cookie that stands for it, and the names that this server answers to."""

import hmac
import ipaddress
import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from bot.settings import Settings
from bot.store import values
from bot.store.database import Database

TOKEN = "web.token"
SALT = "web.salt"
SIGNED_OUT = "web.signed_out"  # the id of each such session, and when its last cookie would have ended
SIGNED_IN_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Access:
    db: Database
    settings: Settings
    token: str = field(repr=False)
    salt: str = field(repr=False)  # so that a cookie is no help in guessing a weak token

    @classmethod
    def open(cls, db: Database, settings: Settings) -> "Access":
        """What is generated is kept in the database, so that every process and every restart accepts it."""
        with db.write() as session:

            def kept(key: str) -> str:
                values.put_new(session, key, secrets.token_hex(20))
                return str(values.get(session, key))

            return cls(db, settings, settings.token or kept(TOKEN), kept(SALT))

    def accepts(self, token: str) -> bool:
        return _same(token.strip(), self.token)

    @property
    def cookie_name(self) -> str:
        """Browsers share cookies between ports, so two installations on one machine need different names."""
        return f"ambient_{self.sign('name')[:8]}"

    def new_cookie(self, now: datetime, old: str = "") -> str:
        """A browser that is signed in keeps its session, so that the forms in its other tabs stay good."""
        claim = f"{_end(now)}.{_session_id(old) if self.accepts_cookie(old, now) else secrets.token_hex(8)}"
        return f"{claim}.{self.sign(f'cookie {claim}')}"

    def accepts_cookie(self, cookie: str, now: datetime) -> bool:
        claim, _, signature = cookie.rpartition(".")
        if not _same(signature, self.sign(f"cookie {claim}")) or now.timestamp() >= int(claim.partition(".")[0]):
            return False
        with self.db.read() as session:
            return _session_id(cookie) not in values.get(session, SIGNED_OUT, {})

    def sign_out(self, cookie: str, now: datetime) -> None:
        """No process accepts that cookie again, nor an earlier one of its session."""
        with self.db.write() as session:
            values.lock(session, SIGNED_OUT)
            earlier = {name: end for name, end in values.get(session, SIGNED_OUT, {}).items() if end > now.timestamp()}
            values.put(session, SIGNED_OUT, earlier | {_session_id(cookie): _end(now)})

    def csrf(self, cookie: str) -> str:
        """What a page's forms carry, and another site cannot know."""
        return self.sign(f"csrf {_session_id(cookie)}")

    def accepts_csrf(self, cookie: str, given: str) -> bool:
        return _same(given, self.csrf(cookie))

    def accepts_host(self, header: str) -> bool:
        """Another name that resolves to this machine is how a web page would reach a server on loopback."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        bound = self.settings.host.lower()
        if host in ("localhost", "127.0.0.1", "::1", bound, urlsplit(self.settings.public_url or "").hostname):
            return True
        return bound in ("0.0.0.0", "::") and _is_address(host)

    def sign(self, text: str) -> str:
        return hmac.new(f"{self.salt} {self.token}".encode(), text.encode(errors="replace"), "sha256").hexdigest()


def _end(now: datetime) -> int:
    return int((now + SIGNED_IN_FOR).timestamp())


def _session_id(cookie: str) -> str:
    """A cookie is its end, the id of its session and a signature, with dots between."""
    return cookie.partition(".")[2].partition(".")[0]


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
