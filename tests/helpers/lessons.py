"""Run a lesson in this process, and gather what each lesson's test file says of its parts."""

import linecache
import re
from functools import cache
from importlib import import_module
from xml.etree import ElementTree

import nbformat

from softmax_utils import explorers
from tests import ROOT


def gathered(name):
    """Each lesson's FIGURES, EXPLORER_INPUTS, FRAMES or EQUIVALENT, where it has them."""
    return [names[name] for names in _test_files() if name in names]


def merged(name):
    return {key: value for table in gathered(name) for key, value in table.items()}


def answers():
    everything = {title: value for names in _test_files() for title, value in names.items()}
    return {title: f for title, f in everything.items() if re.search("__(right|wrong)_", title)}


def _test_files():
    folders = sorted(ROOT.glob("softmax_utils/lessons/*/figures.py"))
    return [vars(import_module(f"tests.lessons.test_{file.parent.name}")) for file in folders]


def code_of(path):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def execute(cell, names):
    file = f"<cell {hash(cell)}>"  # so that inspect can find its source, as in a kernel
    linecache.cache[file] = len(cell), None, cell.splitlines(keepends=True), file
    exec(compile(cell, file, "exec"), names)


class Run:
    """A lesson's variables, as attributes. Each change is a pair: old text and new."""

    def __init__(self, number, *changes):
        (path,) = ROOT.glob(f"notebooks/{number:02}*.ipynb")
        self.cells = code_of(path)
        for old, new in changes:
            assert any(old in cell for cell in self.cells), old
            self.cells = [cell.replace(old, new) for cell in self.cells]

    def to(self, text):
        """Run up to and including the next cell that holds the text."""
        while True:
            execute(cell := self.cells.pop(0), vars(self))
            if text in cell:
                return self
            # nbval ignores the later digits of such a figure, so only a claim here guards it.
            assert "≈" not in cell or text == "progress(", f"no claim follows:\n{cell}"


@cache
def _explorer(name):
    return getattr(explorers, name)(*merged("EXPLORER_INPUTS").get(name, tuple)())


def make(name):
    """An explorer at its starting settings."""
    explorer = _explorer(name)
    explorer.set(**explorer.defaults)
    return explorer


def live(explorer):
    assert explorer.widget
    return explorer.live


def drawn(explorer):
    """The texts of the frame that the browser was last sent, panel by panel."""
    frame = ElementTree.fromstring(live(explorer).marks.value)
    return " ".join(text.text for text in frame.iter("text")).replace("\N{MINUS SIGN}", "-")


def said(explorer, **settings):
    """The numbers in a frame's description."""
    text = explorer.draw(**explorer.defaults | settings).description.replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?|NaN", text)]
