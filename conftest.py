"""Settings for the tests, the doctests and the lessons alike."""

import os
import subprocess
import sys

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a process of its own
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, as a notebook's cells must. So do all that need the site."""
    for item in items:
        needs_site = "site" in getattr(item, "fixturenames", [])
        item.add_marker(pytest.mark.xdist_group("site" if needs_site else item.path.stem))
        if item.path.name.startswith("11_"):  # it needs PyTorch, and downloads GPT-2
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def numpys_settings_restored():
    import numpy as np  # only once the threads are set

    with np.errstate(), np.printoptions():
        yield


@pytest.fixture(scope="session")
def sample():
    from softmax_utils import load_fashion_mnist

    return load_fashion_mnist()


@pytest.fixture(scope="session")
def site():
    """The address of a fresh build."""
    from scripts.browser import ROOT, serving_the_site

    os.environ.setdefault("GITHUB_SERVER_URL", "https://github.com")
    os.environ.setdefault("GITHUB_REPOSITORY", "owner/course")
    subprocess.run([sys.executable, ROOT / "scripts/build_site.py"], check=True)
    with serving_the_site() as address:
        yield address
