"""Where the tests find files."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
REAL_DATA = Path(os.environ.get("REAL_DATA", ROOT.parent / "shared" / "data"))

needs_real_data = pytest.mark.skipif(
    not REAL_DATA.is_dir(),
    reason="the real data set is not part of the repository; set REAL_DATA to its folder",
)
