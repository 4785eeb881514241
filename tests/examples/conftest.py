import subprocess
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from uv import find_uv_bin

from newsjury_embedded.synthetic import generate_market


@pytest.fixture(scope="session")
def examples(pytestconfig):
    return pytestconfig.rootpath / "examples"


@pytest.fixture(scope="session")
def plug_in_folder(examples, tmp_path_factory):
    """The example's package, built and installed apart from newsjury. Put it on the path."""
    folder = tmp_path_factory.mktemp("site")
    options = ["--offline", "--no-cache", "--no-deps", "--python", sys.executable]
    package = examples / "reversal_agent"
    subprocess.run(
        [find_uv_bin(), "pip", "install", *options, "--target", folder, package], check=True
    )
    return folder


@pytest.fixture(scope="session")
def market():
    """One invented company whose accounts and chart are good, with data up to now."""
    made = generate_market(datetime.now(UTC), companies=1)
    return SimpleNamespace(company=made.companies[0], facts=list(made.facts()))
