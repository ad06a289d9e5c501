"""Run the lessons and store their outputs, so that an unchanged lesson gives no diff."""

import argparse
import copy
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from softmax_utils.launcher.save_hook import strip_widgets

ROOT = Path(__file__).parents[1]
MASK_FILE = (ROOT / "tests/nbval_masks.cfg").read_text(encoding="utf-8")
MASKS = re.findall(r"^regex: (.*)\nreplace: (.*)$", MASK_FILE, re.MULTILINE)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def without_timings(cell: NotebookNode) -> list[NotebookNode]:
    """The outputs, less whatever changes from one run to the next on the same machine."""
    outputs = copy.deepcopy(cell.outputs)
    for output in outputs:
        if "timing" in cell.metadata.get("tags", []):
            for part in "data", "metadata":
                output.get(part, {}).pop("image/png", None)
        for pattern, replacement in MASKS:
            if "text" in output and r"\1" not in replacement:  # training figures are not timings
                output.text = re.sub(pattern, replacement, output.text)
    return outputs


def refresh(path: Path, new_timings: bool) -> None:
    stored = nbformat.read(path, as_version=4)
    fresh = copy.deepcopy(stored)
    NotebookClient(fresh, record_timing=False, coalesce_streams=True).execute(cwd=path.parent)
    strip_widgets(fresh)
    fresh.metadata = nbformat.from_dict(METADATA)
    for old, new in zip(stored.cells, fresh.cells, strict=True):
        if (
            new.cell_type == "code"
            and not new_timings
            and without_timings(old) == without_timings(new)
        ):
            new.outputs = old.outputs
    nbformat.write(fresh, path, ensure_ascii=True)  # some tools read in the locale's encoding


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=Path, help="default: all of them")
    parser.add_argument("--timings", action="store_true", help="store new timings too")
    options = parser.parse_args()
    for lesson in options.lessons or sorted(ROOT.glob("notebooks/*.ipynb")):
        print(lesson.name, flush=True)
        refresh(lesson, options.timings)
