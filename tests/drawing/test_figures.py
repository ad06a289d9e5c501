"""nbval never compares images, so check that each label of each figure goes with the right data."""

import io
import re

import numpy as np
import pytest
from matplotlib import style
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose
from PIL import Image
from sklearn.datasets import load_iris

import softmax_utils as su
from softmax_utils import plots
from softmax_utils.drawing.pictures.paint import Fill
from tests.helpers.examples import IMAGES
from tests.helpers.lessons import merged

# Each figure's inputs, and what it must show. A key there is a panel's number, then words from its
# title or axis labels, then one of the things that `marks` finds.
FIGURES = merged("FIGURES")


def marks(ax):
    """What a panel shows, by the name in its legend or by kind."""
    found = {text.get_text(): text.get_position() for text in ax.texts}
    found["texts"] = " ".join(text.get_text() for text in ax.texts)
    found["y ticks"] = " ".join(tick.get_text() for tick in ax.get_yticklabels())
    found["ticks"] = " ".join(t.get_text() for t in ax.get_xticklabels() + ax.get_yticklabels())
    texts = (text.get_text().replace("−", "-") for text in ax.texts)
    found["numbers"] = [float(t.rstrip("%")) for t in texts if re.fullmatch(r"-?[\d.]+%?", t)]
    found["dots"] = [p for line in ax.lines if line.get_ls() == "None" for p in line.get_xydata()]
    for line in ax.lines:
        found[line.get_label()] = line.get_xydata()
        if line.get_ls() in ("-", "--"):
            found.setdefault("line", line.get_xydata())
    for shapes in ax.collections:
        if isinstance(shapes, PolyCollection):
            heights = [path.vertices[:, 1] for path in shapes.get_paths()]
            found[shapes.get_label()] = heights[0].min(initial=9), heights[0].max(initial=0)
    for pixels in (artist for artist in ax.artists if isinstance(artist, Fill)):
        found["shades"] = pixels.colours[..., 0]
    return found


def test_the_catalogue_has_every_figure():
    assert sorted(FIGURES) == plots.__all__


@pytest.mark.parametrize("name", FIGURES)
def test_labels_go_with_their_data(name):
    inputs, expectations = FIGURES[name]
    axes = getattr(plots, name)(*inputs).axes
    for key, expected in expectations.items():
        place, mark = key.split("|")
        ax, words = axes[int(place[0])], place[2:]
        assert words in f"{ax.get_title()} x={ax.get_xlabel()} y={ax.get_ylabel()}"
        shown = marks(ax)[mark]
        if isinstance(expected, str):
            assert shown == expected
        elif callable(expected):
            assert_allclose(shown[:, 1], expected(shown[:, 0]))
        else:
            assert_allclose(np.ravel(shown), np.ravel(expected), atol=0.005, err_msg=key)


@pytest.mark.parametrize(
    "name", [n if "_loss" in n else pytest.param(n, marks=pytest.mark.slow) for n in FIGURES]
)
def test_a_dark_style_changes_nothing(name):
    def drawn():
        return getattr(plots, name)(*FIGURES[name][0]).png()

    usual = drawn()
    with style.context("dark_background"):
        assert drawn() == usual


IRIS = load_iris()
RING = np.column_stack([np.cos(np.arange(12) / 2), np.sin(np.arange(12) / 2)])


@pytest.mark.parametrize(
    "X, y",
    [
        (IRIS.data[:, :2], IRIS.target),
        (IRIS.data[:, 2:] * [1e6, 1e-3], IRIS.target_names[IRIS.target]),
        (RING[:7].tolist(), list(range(1, 8))),
        (RING, np.arange(12)),
    ],
)
def test_a_map_shows_every_point_on_the_colour_of_its_class(X, y):
    model = su.train(X, y, reg=1e-4)
    picture = plots.probability_maps(X, y, {"model": model.predict_proba})
    (ax,), right = picture.axes, 0
    (left, high_x), (low, high_y) = ax.get_xlim(), ax.get_ylim()
    shades = ax.images[0].get_array()
    for line in ax.lines:
        for across, up in (line.get_xydata() - [left, low]) / [high_x - left, high_y - low]:
            assert 0 < across < 1 and 0 < up < 1
            right += np.allclose(shades[int(240 * up), int(240 * across), :3], to_rgb(line.get_c()))
    assert sum(len(line.get_xdata()) for line in ax.lines) == len(y)
    assert len({line.get_color() for line in ax.lines}) == len(model.classes)
    assert right / len(y) == pytest.approx(model.score(X, y), abs=0.02)


@pytest.mark.parametrize("scores", [[1000, 999], [-1000, -1001], [50, 49]])
def test_the_steps_of_extreme_scores_are_shown_shifted(scores):
    picture = plots.softmax_steps(scores)
    assert [marks(ax)["numbers"] for ax in picture.axes] == [scores, [1, 0.37], [0.73, 0.27]]
    assert "Shift" in picture.axes[1].get_title() and picture.png()


@pytest.mark.parametrize(
    "name, inputs",
    [
        ("gallery", (IMAGES[:1], ["u"], "alt", 1)),
        ("gallery", (IMAGES[0], "caption", "alt")),
        ("gallery", (IMAGES[:1].reshape(1, 2, 2), [], "alt")),
        ("confidence", ({"one": np.full(9, 1 / 9)}, "abcdefghi")),
        ("confusion", ([[5, 1], [0, 3]], ["$0-$10", "$10_$20"])),
        ("confidence", ({"one": [0.5, 0.5]}, ["$0-$10", "$10_$20"])),
        ("step_sizes", ({"one": [2, 1]},)),
        ("attention_maps", ({"one": np.eye(2)}, "uv")),
    ],
)
def test_a_figure_of_one_thing(name, inputs):
    picture = getattr(plots, name)(*inputs)
    assert len(picture.axes) == 1 and picture.png()


@pytest.mark.parametrize(
    "name, inputs, message",
    [
        ("probability_maps", (IRIS.data, IRIS.target, {}), "two finite features"),
        ("probability_maps", (RING, range(12), {"m": lambda X: X[:, 0]}), "output of 'm'"),
        ("confusion", (np.eye(3), "uv"), r"\(2, 2\) matrix"),
        ("confidence", ({"u": [[0.5, 0.5]]}, "uv"), "each of 2 names"),
        ("gallery", (np.zeros((1, 4, 4, 3)), [], "alt"), "grey"),
        ("softmax_steps", ([np.nan, 1],), "finite"),
        ("gallery", (np.zeros((1, 6)), [], "alt"), "square"),
        ("gallery", (np.zeros((0, 4)), [], "alt"), "no images"),
    ],
)
def test_what_cannot_be_drawn_is_named(name, inputs, message):
    with pytest.raises(ValueError, match=message):
        getattr(plots, name)(*inputs)


def test_fractions_and_faint_images_stay_visible():
    assert marks(plots.confusion(np.array([[0.9, 0.1], [0.25, 0.75]]), "uv").axes[0])[
        "numbers"
    ] == [0.9, 0.1, 0.25, 0.75]
    assert_allclose(
        marks(plots.gallery([[0.5, 0, 0, 0]], [], "alt").axes[0])["shades"], [[0, 255], [255, 255]]
    )


def test_bars_are_as_tall_as_their_values():
    heights = [
        [bar.get_xy()[1, 1] for bar in ax.patches] for ax in plots.softmax_steps([1, 2]).axes
    ]
    assert_allclose(heights, [[1, 2], np.exp([1, 2]), su.softmax([1, 2])])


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
