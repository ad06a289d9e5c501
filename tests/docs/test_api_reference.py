"""The API reference has every public name, and no docstring lists an argument that is gone."""

import inspect
import re
from importlib import import_module

import pytest

from softmax_utils import explorers, plots
from tests import ROOT

PAGE = (ROOT / "docs/api.rst").read_text(encoding="utf-8")


@pytest.mark.parametrize("part", ["", ".datasets", ".plots", ".explorers", ".exercises"])
def test_every_public_name_is_on_the_page_and_described(part):
    module = import_module(f"softmax_utils{part}")
    is_whole = f".. automodule:: {module.__name__}\n   :members:\n" in PAGE
    for name in module.__all__:
        assert is_whole or re.search(rf"(::|:members:.*) {name}\b", PAGE), name
        docstring = inspect.getdoc(value := getattr(module, name))
        assert docstring, name
        if arguments := re.search(r"^Args:\n((?: +.*\n?)+)", docstring, re.M):
            listed = re.findall(r"^    \**(\w+): ", arguments[1], re.M)
            assert listed == list(inspect.signature(value).parameters), name
        else:
            assert (
                module not in (plots, explorers)
                or name == "Explorer"
                or not value.__code__.co_argcount
            )
