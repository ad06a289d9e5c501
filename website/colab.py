"""The lessons for Google Colab. It opens notebooks only from GitHub, so a branch holds these."""

import json
import re
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from softmax_utils.grading import students_copy
from softmax_utils.launcher.folder import learners_copy

BRANCH = "colab"
FROM_THE_README = f"../../tree/{BRANCH}"  # on GitHub, this reaches the branch of any fork
INSTALL = """# Run this first, in each new runtime. It leaves Colab's own libraries as they are.
# Your passes last only as long as this runtime. To keep your code: File > Save a copy in Drive.
%pip install --quiet --no-deps {wheel}"""
README = """# The course in Google Colab

{links}

Each opens with its answers hidden, and its first cell installs the course. Progress lasts only as
long as Colab's runtime. The lessons are tested with Colab's versions of the libraries, but Colab's
own front end has not been tried. This branch is generated.
"""


def address(repository: str, file: str) -> str:
    """Empty unless the repository is on github.com."""
    found = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", repository)
    return (
        f"https://colab.research.google.com/github/{found[1]}/blob/{BRANCH}/{file}" if found else ""
    )


def build_wheel(folder: Path) -> Path:
    """From the students' copy, so that it has no answers to the assignments."""
    with tempfile.TemporaryDirectory() as scratch:
        ZipFile(BytesIO(students_copy.as_zip())).extractall(scratch)
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(folder)]
        subprocess.run(
            build, cwd=Path(scratch, students_copy.NAME), check=True, capture_output=True
        )
    return next(folder.glob("*.whl"))


def copy_of(lesson: Path, repository: str, wheel: str) -> bytes:
    """The learner's copy, after a cell that installs the wheel from this address."""
    notebook = json.loads(learners_copy(lesson))
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"):
        text = re.sub(
            r"\]\((\w+\.ipynb)", lambda m: f"]({address(repository, m[1])}", "".join(cell["source"])
        )
        text = text.replace("](../", f"]({repository}/blob/main/")
        cell["source"] = text.replace("Run > Run All Above Selected Cell", "Runtime > Run before")
    first = {
        "cell_type": "code",
        "id": "install",
        "metadata": {},
        "source": INSTALL.format(wheel=wheel),
    }
    notebook["cells"].insert(0, first | {"outputs": [], "execution_count": None})
    return json.dumps(notebook, indent=1).encode()


def write_branch(folder: Path, lessons: list[Path], repository: str) -> None:
    repository = repository.removesuffix("/").removesuffix(".git")
    wheel, links = f"{repository}/raw/{BRANCH}/{build_wheel(folder).name}", []
    for lesson in lessons:
        (folder / lesson.name).write_bytes(copy_of(lesson, repository, wheel))
        title = json.loads(lesson.read_bytes())["cells"][0]["source"][0].strip("# \n")
        links.append(f"- [{title}]({address(repository, lesson.name)})")
    (folder / "README.md").write_text(README.format(links="\n".join(links)), encoding="utf-8")
