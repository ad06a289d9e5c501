"""nbval never compares images, so these check the data that the figures draw."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import softmax_utils as su
from softmax_utils import plots
from softmax_utils.calibration import reliability


def readouts(ax):
    return [text.get_text().replace("\N{MINUS SIGN}", "-") for text in ax.texts]


def test_bars_are_as_tall_as_their_values():
    heights = [
        [bar.get_xy()[1, 1] for bar in ax.patches] for ax in plots.softmax_steps([1, 2]).axes
    ]
    assert_allclose(heights, [[1, 2], np.exp([1, 2]), su.softmax([1, 2])])


def test_matrices_show_their_products():
    X, W = np.array([[1, 2]]), np.array([[1, 0], [-1, 0]])
    assert [readouts(ax) for ax in plots.linear_classifier(X, W).axes[2:]] == [
        ["-1", "0"],
        ["0.27", "0.73"],
    ]
    assert readouts(plots.weight_gradient(X, np.array([[0.5, -1]])).axes[2]) == [
        "0.50",
        "-1.00",
        "1.00",
        "-2.00",
    ]


def test_the_confusion_matrix_has_true_classes_as_rows():
    ax = plots.confusion(np.array([[5, 1], [0, 3]]), ["a", "b"]).axes[0]
    assert [text.get_position() for text in ax.texts if text.get_text() == "1"] == [(1, 0)]
    assert ax.get_ylabel() == "true class"


def test_an_image_is_drawn_upright():
    picture = plots.gallery(np.array([[255, 0, 0, 0]] * 2), ["a"], "alt", columns=2)
    pixels, box = (
        np.asarray(Image.open(io.BytesIO(picture.png())))[::-1, :, 0],
        picture.axes[0].bbox,
    )
    assert pixels[int(box.y1) - 5, int(box.x0) + 5] == 0
    assert pixels[int(box.y0) + 5, int(box.x0) + 5] == 255


def test_curves_and_marks():
    assert_allclose(plots.negative_log([0.5]).axes[0].lines[2].get_xydata(), [[0.5, np.log(2)]])
    penalty = plots.penalty(np.arange(3), np.array([3, 1, 0]), np.array([0, 1, 4]))
    assert_allclose(penalty.axes[0].lines[-1].get_xydata(), [[1, 2]])
    model = su.train(*su.datasets.clouds(), epochs=3)
    assert_allclose(
        plots.learning_curves(model).axes[0].lines[0].get_ydata(), model.history["loss"]
    )


def test_reliability_bins():
    table = reliability([[1, 0], [0.62, 0.38], [0.34, 0.66], [0.05, 0.95]], [0, 0, 0, 1])
    assert_allclose(table, [[0.64, 0.975], [0.5, 1], [0.5, 0.5]])
    assert table.error == pytest.approx(0.0825)
