"""Imports run one way."""

import subprocess
import sys

import pytest

NOT_IN_A_BROWSER = "matplotlib", "ipywidgets", "pandas"
ABOVE = {
    "maths.gradient_check": ["softmax_utils.checker", "softmax_utils.drawing", *NOT_IN_A_BROWSER],
    "checker.explanation": ["softmax_utils.lessons", "softmax_utils.grading", *NOT_IN_A_BROWSER],
    "drawing.sliders.widget": ["softmax_utils.lessons", "softmax_utils.drawing.sliders.explorer"],
    "exercises": ["softmax_utils.drawing", *NOT_IN_A_BROWSER],
    "grading.lms.upload": ["softmax_utils.lessons", "softmax_utils.drawing", "nbgrader"],
}


@pytest.mark.parametrize("module", ABOVE)
def test_a_layer_loads_nothing_from_above_it(module):
    code = (
        f"import sys; sys.modules |= dict.fromkeys({ABOVE[module]}); import softmax_utils.{module}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
