"""The last cell of each handout: is the saved file fit to hand in?"""

import sys
from pathlib import Path

from ...checker.notes import GREEN, ORANGE, Result

ABOUT_HIDDEN_TESTS = "Grading also tries hidden inputs, which this check cannot."


def fit_to_hand_in(file: str) -> Result:
    """Run the notebook as it was last saved, from the top and in a fresh kernel, as grading will.

    Args:
        file: The notebook's name. JupyterLab knows the real one, and that comes first.
    """
    # These need Jupyter, which the rest of the package does not.
    from .. import cells
    from .execution import SECONDS, NotGraded, execute
    from .feedback import verdict
    from .files import read_notebook

    opened = Path(str(getattr(sys.modules["__main__"], "__session__", ""))).name
    path = Path(opened if opened.endswith(".ipynb") and Path(opened).is_file() else file)
    if not path.is_file():
        return _result(path, [f"There is no such file in {Path.cwd()}. Put its name in this cell."])
    if not (notebook := read_notebook(path.read_bytes())):
        return _result(path, ["It cannot be read as a notebook. Save it again."])
    present = set(map(cells.name_of, notebook.cells))
    if not any(present) or not present >= set(notebook.metadata.get("handout", [])):
        advice = "Copy your answers into a fresh copy of the handout."
        return _result(path, [f"Some of the handout's own cells are gone. {advice}"])
    notebook.cells = [cell for cell in notebook.cells if "fit_to_hand_in(" not in cell.source]
    try:
        execute(notebook, path.resolve().parent, SECONDS, watch=True)
    except NotGraded as reason:
        return _result(path, [f"It cannot be graded: {reason}."])
    faults: dict[str, str] = {}
    for title, cell in cells.with_titles(notebook):
        if cells.is_test(cell) and cells.error_of(cell):
            faults.setdefault(title, f"{title}\n  {verdict(cell)}")
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell):
            faults[title] = f"{title}\n  Put your answer in the cell that says YOUR ANSWER HERE."
    return _result(path, list(faults.values()))


def _result(path: Path, faults: list[str]) -> Result:
    if not faults:
        prose = f"{path.name} is fit to hand in: every task is answered, and every example passes."
        return Result(f"{prose} {ABOUT_HIDDEN_TESTS}", "", GREEN, True)
    lines = [f"{path.name}, as last saved, is not ready:", *faults]
    return Result("\n".join(lines), "", ORANGE)
