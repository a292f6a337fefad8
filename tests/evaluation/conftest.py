from tests.cli.conftest import ambient, model, slack, write  # noqa: F401
