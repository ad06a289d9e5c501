import subprocess
import sys

import pytest
from hypothesis import settings
from lab import ROOT, serving_the_site

from softmax_utils import load_fashion_mnist

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return load_fashion_mnist()


@pytest.fixture(scope="session")
def site():
    """The address of a fresh build."""
    subprocess.run([sys.executable, ROOT / "scripts/build_site.py"], check=True)
    with serving_the_site() as address:
        yield address
