"""Put the lessons and the assignments in the wheel, without the outputs that no user is given."""

import json
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ["notebooks/*.ipynb", "notebooks/assignments/source/*/*.ipynb"]
SHIPPED += ["notebooks/assignments/nbgrader_config.py"]
# `softmax-grade new` makes the students' copy of the course with these.
SHIPPED += ["README.md", "LICENSE", "pyproject.toml", "environment.yml", "scripts/wheel_hook.py"]


class Notebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self.scratch, folder = tempfile.TemporaryDirectory(), Path(self.root)
        for path in (path for pattern in SHIPPED for path in folder.glob(pattern)):
            target = f"softmax_utils/project/{path.relative_to(folder).as_posix()}"
            if path.suffix == ".ipynb":
                notebook = json.loads(path.read_bytes())
                for cell in notebook["cells"]:
                    if cell["cell_type"] == "code":
                        cell.update(outputs=[], execution_count=None)
                path = Path(self.scratch.name, path.name)
                path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
            build_data["force_include"][str(path)] = target
