from tests.processes.fleet import fleet  # noqa: F401
