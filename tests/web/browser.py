"""What the tests in a real browser share."""

import pytest

from tests.web.conftest import TOKEN

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright").expect
expect.set_options(timeout=20_000)


def enter(tab, dashboard, path="/"):
    tab.goto(f"{dashboard.url}/signin?token={TOKEN}&next={path}")


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)
