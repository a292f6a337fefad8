"""Where tests find the checkout, and the outside cases that may lie beside it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT.parent / "shared" / "cases"

needs_cases = pytest.mark.skipif(not CASES.is_dir(), reason="the outside cases are not beside this checkout")
