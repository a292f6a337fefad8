from tests.conversations.conftest import idle, talk  # noqa: F401
from tests.live import live  # noqa: F401
