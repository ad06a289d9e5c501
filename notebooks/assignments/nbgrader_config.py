"""Settings for softmax-grade, Formgrader and nbgrader's own commands in this folder."""

from pathlib import Path

from traitlets.config import Config

from softmax_utils.grading.plugins import configure

c: Config = get_config()  # type: ignore[name-defined]  # noqa: F821
configure(c, Path(__file__).resolve().parent)

# Your own settings go here. For example, the seconds that each test gets:
# c.Execute.timeout = 90
