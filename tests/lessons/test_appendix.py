import numpy as np
import pytest

from tests.helpers.examples import POINTS, trained
from tests.helpers.lessons import Run

FIGURES = {
    "refinements": (
        ({"plain": {"u": 1, "v": 2}, "better": {"u": 3, "v": 4}},),
        {"0 Objective|numbers": [1, 2, 3, 4], "0 table|ticks": "u v plain + better"},
    ),
    "principal_axes": (
        (POINTS, np.array([[0.0, 1], [1, 0]])),
        {"0 As given x=column 0|dots": POINTS, "1 Turned x=axis 0|dots": POINTS[:, ::-1]},
    ),
}
EXPLORER_INPUTS = {
    "time_lapse": lambda: (trained()[0],),
}
FRAMES = [
    ("time_lapse", {"step": 0}, "accuracy 10.0%"),
]


@pytest.mark.slow
def test_what_the_prose_claims():
    run = Run("appendix").to("above 100")
    J, held_out, errors = run.objective, run.held_out_loss, run.error_rate
    assert J["plain SGD"]["units"] > 100 and J["plain SGD"]["pixels"] > 100
    assert run.to("def standardized").objective["standardize"]["units"] < 0.7
    for cell in "def log_counts", "def adam", "def falling", "def rotated", "def relative":
        run.to(cell)
    for results in J, held_out:
        assert results["class shares"]["rare"] < 0.95 * results["standardize"]["rare"]
        assert results["Adam"]["clean"] < results["class shares"]["clean"] / 4
        assert results["Adam"]["clean"] < results["falling step"]["clean"]
        assert results["Adam"]["pixels"] > results["class shares"]["pixels"]
        assert results["principal axes"]["copies"] < 0.8 < 1 < results["falling step"]["copies"]
        for table in "clean", "copies":
            assert results["relative steps"][table] < results["principal axes"][table]
    assert J["relative steps"]["pixels"] < J["standardize"]["pixels"] / 2
    assert held_out["falling step"]["pixels"] > held_out["class shares"]["pixels"]
    _, standardized, _, *later = (row["pixels"] for row in errors.values())
    assert min(later) > standardized and [standardized, later[-1]] == pytest.approx(
        [0.18, 0.23], abs=0.01
    )
    weak, default, strong = run.to("by_reg").by_reg.values()
    assert strong < standardized < default < weak
    assert max(run.to("theirs = su.train").gaps.values()) < 0.001
