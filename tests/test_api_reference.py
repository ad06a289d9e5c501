"""The API reference is complete, and the defaults that it states are those that run.

The page is read as text, so that these tests need no Sphinx.
"""

import dataclasses
import inspect
import re
from importlib import import_module
from math import ceil
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
from explorer_catalogue import NAMES, make

from softmax_utils import explorers, load_fashion_mnist, train
from softmax_utils.explorers import Explorer
from softmax_utils.plots.picture import Picture
from softmax_utils.training import loop

PAGE = (Path(__file__).parents[1] / "docs/api.rst").read_text(encoding="utf-8")
# The head of their section says what these return.
COMMON_RESULTS = {"softmax_utils.plots": Picture, "softmax_utils.explorers": Explorer}


def members(owner, options):
    """What a directive's options select, by name."""
    listed = {
        option: re.findall(r"\w+", names) for option, names in re.findall(r":(\S+):(.*)", options)
    }
    if "members" not in listed:
        return {}
    public = (name for name in vars(owner) if name[0] != "_")
    names = listed["members"] or getattr(owner, "__all__", public)
    return {n: getattr(owner, n) for n in names if n not in listed.get("exclude-members", [])}


def on_the_page():
    found, module = {}, ""
    for kind, name, options in re.findall(r"^\.\. (\w+):: ([\w.]+).*((?:\n +:.*)*)", PAGE, re.M):
        if kind.endswith("module"):
            module = name
        if kind.startswith("auto"):
            name = name if name.startswith("softmax_utils") else f"{module}.{name}"
            found[name] = owner = resolve_name(name)
            found |= {f"{name}.{n}": member for n, member in members(owner, options).items()}
    return found


SHOWN = on_the_page()
FUNCTIONS = [name for name, value in SHOWN.items() if inspect.isfunction(value)]
RECORDS = [n for n, v in SHOWN.items() if dataclasses.is_dataclass(v) or hasattr(v, "_fields")]


def section(value, title):
    match = re.search(rf"^{title}:\n((?: +.*\n?)+)", inspect.getdoc(value) or "", re.M)
    return match[1] if match else ""


def entries(value, title):
    """Each name in a section of the docstring, with its description on one line."""
    pattern = r"^    \**(\w+)(?: \(.*?\))?: (.+(?:\n {8}.*)*)"
    found = re.findall(pattern, section(value, title), re.M)
    return {name: " ".join(text.split()) for name, text in found}


@pytest.mark.parametrize("part", ["", ".datasets", ".plots", ".explorers", ".exercises"])
def test_every_public_name_is_on_the_page(part):
    module = import_module(f"softmax_utils{part}")
    assert [name for name in module.__all__ if getattr(module, name) not in SHOWN.values()] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_argument_and_the_result_are_described(name):
    function = SHOWN[name]
    signature = inspect.signature(function)
    assert function.__doc__
    assert list(entries(function, "Args")) == [p for p in signature.parameters if p != "self"]
    common = COMMON_RESULTS.get(name.rpartition(".")[0])
    if common:
        assert signature.return_annotation is common
    elif signature.return_annotation is None:
        assert "The result is None." in function.__doc__
    else:
        assert section(function, "Returns")
        first_line = re.sub(r":\w+:`", "`", section(function, "Returns").splitlines()[0])
        assert ":" not in first_line, "napoleon would show the words before it as a type"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_default_of_none_is_explained(name):
    described = entries(SHOWN[name], "Args")
    for parameter in inspect.signature(SHOWN[name]).parameters.values():
        if parameter.default is None:
            assert re.search("By default|Without it|None for", described[parameter.name])


@pytest.mark.parametrize("name", RECORDS)
def test_each_field_is_described(name):
    record = SHOWN[name]
    # An explorer's fields are its definition, which only the lessons' modules write.
    fields = ["about", "settings"] if record is Explorer else inspect.get_annotations(record)
    assert set(fields) <= set(entries(record, "Attributes"))
    assert not [field for field in getattr(record, "_fields", []) if f"{name}.{field}" in SHOWN]


@pytest.mark.parametrize("name", NAMES)
def test_each_explorer_names_its_controls(name):
    docstring = inspect.getdoc(getattr(explorers, name))
    (paragraph,) = re.findall(r"^Controls?: (?:.+\n?)+", docstring, re.M)
    assert re.findall(r"``(\w+)``", paragraph) == list(make(name).settings)


def stated(argument, wording):
    """The numbers that train's docstring has in place of each # in the wording."""
    pattern = re.escape(wording).replace(r"\#", r"(\d+(?:[,.]\d+)*)")
    match = re.search(pattern, entries(train, "Args")[argument])
    assert match, f"the description of {argument} no longer says {wording!r}"
    return [float(number.replace(",", "")) for number in match.groups()]


class Settled(Exception):
    """Ends a run as soon as its settings are known."""


@pytest.fixture
def settled(monkeypatch):
    """The epochs, batch size and reg that train chooses for a table of this size."""
    settle = loop.settle

    def stop(*arguments):
        raise Settled(*settle(*arguments))

    def run(N, D, K=3, **settings):
        with pytest.raises(Settled) as caught:
            train(np.zeros((N, D), np.uint8), np.arange(N) % K, **settings)
        return dict(zip(["epochs", "batch_size", "reg"], caught.value.args, strict=True))

    monkeypatch.setattr(loop, "settle", stop)
    return run


def test_the_sample_trains_for_as_long_as_stated():
    wording = "The # training images of the Fashion-MNIST sample get # epochs of # steps"
    rows, epochs, batches = stated("epochs", wording)
    (X, y), steps = load_fashion_mnist().train, []
    model = train(X, y, callback=lambda step, _: steps.append(step))
    assert (len(X), len(model.history["loss"]), steps[-1]) == (rows, epochs, epochs * batches)


def test_the_default_epochs(settled):
    steps, linear, network = stated("epochs", "# steps, and at least #, or at least # for a net")
    for hidden, fewest in (None, linear), (4, network):
        assert settled(1000, 2, batch_size=1, hidden=hidden)["epochs"] == fewest
        for batches in 1, 7:
            chosen = settled(10 * batches, 2, batch_size=10, hidden=hidden)
            assert chosen["epochs"] == ceil(steps / batches)


def test_the_default_batch_size(settled):
    size, low, high, network = stated("batch_size", "# // D, but from # to #, or from # for a net")
    assert [settled(30, D)["batch_size"] for D in (2, 300, 1000)] == [high, size // 300, low]
    assert settled(30, 1000, hidden=4)["batch_size"] == network
    (steps,) = stated("batch_size", "at most N * epochs / #, rounded up")
    assert settled(20_001, 2, epochs=3)["batch_size"] == ceil(20_001 * 3 / steps)


def test_the_default_reg(settled):
    many, two = stated("reg", "linear softmax model gets # / N, or # / N for two classes")
    (svm,) = stated("reg", "linear SVM gets # / N")
    assert settled(60, 2)["reg"] == many / 60
    assert settled(60, 2, K=2)["reg"] == two / 60
    assert settled(60, 2, loss="svm")["reg"] == svm / 60
    divisor, cap, floor = stated("reg", "D / (# N), cut to at most #, then raised to at least # /")
    for loss in "softmax", "svm":
        sizes = (2000, 30), (2000, 100), (60, 100)
        regs = [settled(N, D, hidden=4, loss=loss)["reg"] for N, D in sizes]
        assert regs == pytest.approx([30 / (divisor * 2000), cap, floor / 60])
