"""The last cell of each handout: is the saved file fit to hand in?"""

import sys
from pathlib import Path

from ...checker.notes import GREEN, ORANGE, Result

ABOUT_HIDDEN_TESTS = "Grading also tries hidden inputs, which this check cannot."
IN_COLAB = """Colab keeps this notebook where the check cannot read it, so give it a copy:
1. Choose File > Download > Download .ipynb.
2. In the Files pane, on the left, delete any earlier copy, and upload that file.
3. Run this cell again. If the copy is fit, hand in the file that you downloaded."""


def fit_to_hand_in(file: str) -> Result:
    """Run the notebook as it was last saved, from the top and in a fresh kernel, as grading will.

    Args:
        file: The notebook's name. JupyterLab knows the real one, and that comes first.
    """
    # These need Jupyter, which the rest of the package does not.
    from .. import cells
    from ..feedback.content import verdict
    from .execution import Conditions, NotGraded, execute
    from .files import read_notebook

    opened = Path(str(getattr(sys.modules["__main__"], "__session__", ""))).name
    path = Path(opened if opened.endswith(".ipynb") and Path(opened).is_file() else file)
    if not path.is_file():  # the kernel keeps the name that the notebook had when it started
        call = f'fit_to_hand_in(\\"{file}\\")'.encode()
        renamed = [other for other in Path().glob("*.ipynb") if call in other.read_bytes()]
        if len(renamed) != 1 and "google.colab" in sys.modules:
            return Result(IN_COLAB, "", ORANGE)
        if len(renamed) != 1:
            advice = 'In a new cell, run fit_to_hand_in("NAME.ipynb") with its present name.'
            return _result(path, [f"There is no such file in {Path.cwd()}. {advice}"])
        (path,) = renamed
    if not (notebook := read_notebook(path.read_bytes())):
        return _result(path, ["It cannot be read as a notebook. Save it again."])
    present = set(map(cells.name_of, notebook.cells))
    if not any(present) or not present >= set(notebook.metadata.get("handout", [])):
        advice = "Copy your answers into a fresh copy of the handout."
        return _result(path, [f"Some of the handout's own cells are gone. {advice}"])
    notebook.cells = [cell for cell in notebook.cells if "fit_to_hand_in(" not in cell.source]
    try:
        execute(notebook, path.resolve().parent, Conditions(), watch=True)
    except NotGraded as reason:
        return _result(path, [f"It cannot be graded: {reason}."])
    faults: dict[str, str] = {}
    tested = {title for title, cell in cells.with_titles(notebook) if cells.is_test(cell)}
    for title, cell in cells.with_titles(notebook):
        error = cells.error_of(cell)
        if error and cells.is_test(cell):
            faults.setdefault(title, f'{verdict(cell)} Run the test "{cells.subject_of(cell)}"')
        elif error and cells.is_answer(cell) and title not in tested:
            faults[title] = f"Its code is unfinished, or stops with an error: {error.ename}."
        elif cells.is_marked_by_hand(cell) and cells.is_blank(cell):
            faults.setdefault(title, "Put your answer in the cell that says YOUR ANSWER HERE.")
    return _result(path, [f"{title}\n  {fault}" for title, fault in faults.items()])


def _result(path: Path, faults: list[str]) -> Result:
    if "google.colab" in sys.modules and faults:
        faults = [*faults, "When you have mended that, download and upload the notebook again."]
    if not faults:
        prose = f"{path.name} is fit to hand in: every task is answered, and every example passes."
        return Result(f"{prose} {ABOUT_HIDDEN_TESTS}", "", GREEN, True)
    lines = [f"{path.name}, as last saved, is not ready:", *faults]
    return Result("\n".join(lines), "", ORANGE)
