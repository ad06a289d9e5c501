"""The README and docs/, as GitHub shows them."""

import re

import pytest

from tests import ROOT

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_formulas_survive_githubs_markdown(page):
    """It refuses some macros, drops a backslash before punctuation, and pairs up underscores."""
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
    for formula in re.findall(r"\$([^$]+)\$", prose):
        assert not re.search(r"\\operatorname|\\[^A-Za-z ]|\W_\w", formula), formula


def test_the_workflow_runs_the_readmes_own_commands():
    readme, workflow = PAGES[0].read_text("utf-8"), ROOT / ".github/workflows/ci.yml"
    lines = re.findall(r"^py.* -m venv .*", readme, re.MULTILINE)
    assert len(lines) == 3 and not any("&&" in line for line in lines if "Scripts" in line)
    for line in lines:
        tests = line.replace("run softmax-tutorial", "run --group test pytest")
        assert tests in workflow.read_text("utf-8")
