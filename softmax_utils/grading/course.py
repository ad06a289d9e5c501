"""An instructor's course folder, laid out as nbgrader expects."""

import secrets
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from traitlets.config import Config, PyFileConfigLoader

from .._files import write_whole
from . import cells
from .problem import Problem
from .submission.execution import SECONDS, Conditions

SETTINGS = "nbgrader_config.py"
TODAYS_PLUGINS = b"from softmax_utils.grading.plugins import configure"


@dataclass(frozen=True)
class Course:
    folder: Path

    def notebook(self, step: str, assignment: str, student: str = "") -> Path:
        return self.folder / step / student / assignment / f"{assignment}.ipynb"

    def submitted(self, assignment: str, student: str) -> Path:
        return self.folder / "submitted" / student / assignment

    def students_with_work(self, assignment: str) -> list[str]:
        folders = self.folder.glob("submitted/[!.]*")
        return sorted(path.name for path in folders if (path / assignment).is_dir())

    def assignments(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("source/[!.]*") if path.is_dir())

    def gradebook(self) -> Gradebook:
        return Gradebook(f"sqlite:///{self.folder / 'gradebook.db'}", "softmax")

    @cached_property
    def config(self) -> Config:
        return PyFileConfigLoader(SETTINGS, str(self.folder)).load_config()

    @cached_property
    def seed(self) -> bytes:
        """Any text that students never see. Without one, they would get the public inputs."""
        file = self.folder / "seed.txt"
        if not file.exists() or not file.read_bytes().strip():
            write_whole(file, f"{secrets.token_hex(16)}\n".encode())
        return file.read_bytes().strip()

    @property
    def references(self) -> str:
        """Version 0.1.0 kept each task's right results here, the instructor's own among them."""
        file = self.folder / "grading/reference.py"
        return str(file) if file.exists() else ""

    def conditions(self, confined: bool) -> Conditions:
        seconds = self.config.Execute.get("timeout", SECONDS)
        return Conditions(seconds, self.seed, self.references, self.folder if confined else None)

    def adopt_todays_plugins(self) -> None:
        """With version 0.1.0's settings, nbgrader would run the folder's old grading code."""
        settings = (self.folder / SETTINGS).read_bytes()
        if b"from grading." in settings and TODAYS_PLUGINS not in settings:
            added = b"\n" + TODAYS_PLUGINS + b"\n\nconfigure(c, Path(COURSE))\n"
            write_whole(self.folder / SETTINGS, settings + added)

    def graded_notebook(self, assignment: str, student: str) -> NotebookNode | None:
        path = self.notebook("autograded", assignment, student)
        return _read(path) if path.exists() else None

    def edition(self, assignment: str, gradebook: Gradebook) -> NotebookNode:
        """The students' edition with its hidden tests back in. The source may have moved on."""
        path = self.notebook("release", assignment)
        known = {
            cell.name: cell.source
            for entry in gradebook.assignments
            for notebook in entry.notebooks
            for cell in notebook.source_cells
            if entry.name == notebook.name == assignment
        }
        edition = nbformat.read(path, as_version=4) if path.exists() else None
        if not edition or known.keys() != set(map(cells.name_of, edition.cells)) - {""}:
            raise Problem(
                f"{assignment} has no students' edition that fits the gradebook. "
                f"Make it with: softmax-grade revise {assignment}"
            )
        self._note_wordings(edition, assignment)
        edition.metadata.rubrics = self._rubrics(assignment)
        for cell in filter(cells.is_locked, edition.cells):
            cell.source = known[cells.name_of(cell)]
        cells.label_tests(edition)
        return edition

    def keep_handout(self, assignment: str) -> None:
        """Students may hand in any edition, and its words must never be taken for theirs."""
        if (path := self.notebook("release", assignment)).exists():
            name = f"{cells.digest(path.read_bytes())[:12]}.ipynb"
            write_whole(self.folder / "handouts" / assignment / name, path.read_bytes())

    def _note_wordings(self, edition: NotebookNode, assignment: str) -> None:
        """Give each cell its text in every handout. That of cells since removed is "retired"."""
        wordings = defaultdict(set)
        for handout in edition, *map(_read, self.folder.glob(f"handouts/{assignment}/*.ipynb")):
            for cell in handout.cells:
                wordings[cells.name_of(cell) or cell.get("id")].add(cell.source.strip())
        for cell in edition.cells:
            cell.metadata.wordings = sorted(wordings.pop(cells.name_of(cell) or cell.get("id"), []))
        edition.metadata.retired = sorted(set().union(*wordings.values()) - cells.STUBS)

    def _rubrics(self, assignment: str) -> dict[str, str]:
        paths = [self.notebook(step, assignment) for step in ("solution", "source")]
        solved: list[NotebookNode] = next(
            (_read(path).cells for path in paths if path.exists()), []
        )
        written = (c for c in solved if cells.is_marked_by_hand(c) and c.cell_type == "markdown")
        return {cells.name_of(cell): cell.source for cell in written}


def _read(path: Path) -> NotebookNode:
    return nbformat.v4.reads(path.read_text("utf-8"))
