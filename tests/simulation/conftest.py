from tests.cli.conftest import ambient, model, web, write

__all__ = ["ambient", "model", "web", "write"]
