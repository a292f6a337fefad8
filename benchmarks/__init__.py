"""Benchmarks. Slack and the model are the tests' loopback stand-ins, which answer at once."""
