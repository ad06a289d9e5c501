import base64
import gc
import io
import pickle
import subprocess
import sys
import weakref
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pytest
from explorer_catalogue import NAMES, make, replay_inputs, trained, validation
from matplotlib import style
from matplotlib.path import Path
from PIL import Image
from scipy.optimize import minimize

import softmax_utils as su
from softmax_utils.explorers.lesson05 import HEIGHTS, REGS, _region
from softmax_utils.marks.kinds import Dots, Panel, Pixels, Text
from softmax_utils.marks.svg import Layout, svg
from softmax_utils.plots.scenes import background
from softmax_utils.saving import WIDGET_VIEW


@pytest.fixture(scope="module")
def made():
    return {name: make(name) for name in NAMES}


@pytest.fixture
def explorers(made):
    for explorer in made.values():
        explorer.set(**explorer.defaults)
    return made


def live(explorer):
    assert explorer.widget
    return explorer.live


def drawn(explorer):
    """The texts of the frame that the browser was last sent, panel by panel."""
    frame = ElementTree.fromstring(live(explorer).marks.value)
    return " ".join(text.text for text in frame.iter("text")).replace("\N{MINUS SIGN}", "-")


@pytest.mark.parametrize("name", NAMES)
def test_every_control_at_its_extremes_and_reset(explorers, name):
    explorer = explorers[name]
    widgets = live(explorer)
    first = widgets.marks.value
    for key, slider in widgets.sliders.items():
        pictures = set()
        for stop in 0, slider.max, 1:
            slider.value = stop
            frame = ElementTree.fromstring(widgets.marks.value)
            value = explorer.controls[key].stops[stop]
            assert explorer.settings[key] == value
            assert widgets.boxes[key].value in (value, explorer.controls[key].text(value))
            assert explorer.controls[key].reading(value) in frame.get("aria-label")
            marks = b"".join(ElementTree.tostring(part) for part in frame)
            pictures.add(marks)
            for image in frame.iter("image"):  # pictures of data aside, a frame is small
                image.clear()
            assert len(ElementTree.tostring(frame)) < 10_000
            assert not {b"nan", b"inf"} & set(
                ElementTree.tostring(frame).replace(b",", b" ").split()
            )
        assert len(pictures) > 1
        widgets.reset.click()
        assert widgets.marks.value == first


@pytest.mark.parametrize(
    "name, settings, expected",
    [
        ("scores_and_temperature", {}, "0.17 0.33 0.50 0.09 0.24 0.67 0.00 0.00 1.00"),
        ("scores_and_temperature", {"f0": -5}, "NaN NaN NaN 0.00 0.27 0.73"),
        ("scores_and_temperature", {"f0": 5, "f2": 5, "temperature": 0}, "0.42 0.50 0.00 0.50"),
        ("simplex", {"temperature": 100}, "0.336 0.334 0.329"),
        ("simplex", {"f0": -5, "f1": 5, "f2": -5}, "0.000 1.000 0.000"),
        ("offset_and_dtype", {"offset": 85}, "0.09 0.24 0.67 0.09 0.24 0.67"),
        ("offset_and_dtype", {"offset": 1000, "dtype": "float64"}, "NaN NaN NaN 0.09 0.24 0.67"),
        ("offset_and_dtype", {"offset": -1000, "dtype": "float16"}, "NaN NaN NaN 0.09 0.24 0.67"),
        ("drifting_rows", {"gap": 0}, "0 1 0 1 0.2689 0.7311 0.2689 0.7311"),
        ("drifting_rows", {"gap": 1000}, "1001 NaN NaN 0.2689 0.7311 0.2689 0.7311"),
        ("true_class_score", {"score": -8}, "target 1.00 probability 0.0002, loss 8.6933"),
        ("true_class_score", {"score": 8, "target": 0.5}, "loss 4.0007"),
        ("jacobian", {}, "0.082 -0.022 -0.060 -0.022 0.185"),
        ("jacobian", {"f0": -5, "f1": -5, "f2": 5}, "0.000 0.000 -1.00 0.00 1.00"),
        ("both_losses", {}, "0.00 0.50 0.00 hinge loss 0.500"),
        ("both_losses", {"scale": 0, "margin": 3}, "hinge loss 6.000"),
        ("both_losses", {"scale": 2}, "log-loss 0.315"),
        ("time_lapse", {"step": 0}, "accuracy 10.0%"),
        ("softmax_or_sigmoids", {"f1": 4}, "0.50 0.50 0.00 0.98 0.98 0.02"),
        ("mean_of_means", {"tokens": 25}, "0.20 0.80 0.50 0.50 2.40 3.00"),
        ("attention", {"length": 0}, "0.25 0.25 0.25 0.25"),
        ("attention", {"length": 8, "angle": 360}, "1.00 0.00 0.00 0.00"),
    ],
)
def test_numbers_drawn(explorers, name, settings, expected):
    explorers[name].set(**settings)
    assert expected in drawn(explorers[name])


@pytest.mark.parametrize(
    "name, key, typed, used",
    [
        ("scores_and_temperature", "temperature", 0.37, 0.37),
        ("scores_and_temperature", "temperature", -3, 0),
        ("offset_and_dtype", "offset", 87.5, 87.5),
        ("offset_and_dtype", "offset", 1e9, 1000),
        ("replay", "step", 200, 200),
        ("replay", "step", 201, 201),  # what the up arrow sends
        ("time_lapse", "step", 178.3, 178),
        ("jacobian", "label", 1.2, 1),
        ("predictions", "image", 7.4, 7),
        ("temperature_scaling", "temperature", 1.777, 1.777),
    ],
)
def test_a_box_always_shows_the_value_that_is_drawn(explorers, name, key, typed, used):
    explorer = explorers[name]
    box = live(explorer).boxes[key]
    box.value = typed
    assert box.value == explorer.settings[key] == used
    assert explorer.controls[key].reading(used) in explorer.live.marks.value


def test_a_replay_shows_the_very_step_that_was_typed(explorers):
    path, X, y, _ = replay_inputs()
    for step in 1, 137, 250:
        explorers["replay"].set(step=step)
        assert f"{np.mean((X @ path[step]).argmax(axis=1) == y):.1%}" in drawn(explorers["replay"])


def test_a_box_is_offered_only_where_its_arrows_work(explorers):
    for explorer in explorers.values():
        for name, box in live(explorer).boxes.items():
            if isinstance(box, ipywidgets.FloatText):
                for stop in explorer.controls[name].stops[:-1][:40]:
                    assert explorer.controls[name].accept(stop + 1) > stop


def test_the_losses_stay_clear_of_the_tallest_bars(explorers):
    explorer = explorers["both_losses"]
    marks, _ = explorer.draw(f0=-2.5, f1=2.5, f2=2.5, margin=3, scale=2)
    for panel, own in zip(explorer.panels, marks, strict=True):
        for text in (mark for mark in own if isinstance(mark, Text)):
            assert text.y > 1.05 if text.in_shares else text.y < 0.97 * panel.ylim[1]


def test_model_explorers_draw_the_models_numbers(explorers):
    (data, model), (scores, labels) = trained(), validation("scores")
    explorers["predictions"].set(image=1499)
    p = model.predict_proba(data.test.X)[-1, data.test.y[-1]]
    assert f"{p:.3f}" in drawn(explorers["predictions"])
    explorers["temperature_scaling"].set(temperature=0.5)
    loss = su.cross_entropy(2 * scores, labels)
    assert f"loss {loss:.3f}" in drawn(explorers["temperature_scaling"])
    accuracy = model.score(*data.validation)
    assert drawn(explorers["abstention"]) == f"100.0% answered, {accuracy:.1%} right"


def test_three_ways_to_be_greedy(explorers):
    explorer, texts = explorers["sampling"], []
    for settings in [{"temperature": 0}, {"top_k": 1}, {"top_p": 0.05}, {}]:
        explorer.set(**explorer.defaults | settings)
        texts.append(drawn(explorer))
    assert texts[0] == texts[1] == texts[2] != texts[3]


@pytest.mark.parametrize("reg, height", [(0.001, -4), (0.001, 4), (0.01, 0), (1, -4)])
def test_the_decision_regions_are_the_optima(explorers, reg, height):
    (fits,) = explorers["decision_regions"].draw.args
    X, y = su.datasets.clouds()
    X, y = np.column_stack([np.vstack([X, [1, height]]), np.ones(91)]), np.append(y, 0)
    weights = fits[:, REGS.index(reg), HEIGHTS.index(height)]
    for W, loss in zip(weights, [su.softmax_loss, su.svm_loss], strict=True):
        polished = minimize(lambda w, loss=loss: loss(w.reshape(3, 3), X, y, reg)[0], W.ravel())
        assert loss(W, X, y, reg)[0] < polished.fun + 1e-4


@pytest.mark.parametrize("seed", range(5))
def test_each_region_is_where_its_class_wins(seed):
    rng = np.random.default_rng(seed)
    W, points = rng.normal(size=(3, 3)), rng.uniform(-4.4, 4.4, (300, 2))
    for k in range(3):
        inside = Path(_region(W, k)).contains_points(points)
        assert np.array_equal(inside, (points @ W[:2] + W[2]).argmax(axis=1) == k)


def test_a_moving_mark_lands_where_matplotlib_would_put_it():
    dot = Dots(3, -1, "#FF0000")
    panels = [
        Panel((0, 1), (0, 1)),
        Panel((1, 9), (2, -4), fixed=[dot], to_scale=True, new_row=True),
    ]
    png, layout = background(panels)
    rows, columns = np.nonzero(
        (np.asarray(Image.open(io.BytesIO(png)))[..., :3] == [255, 0, 0]).all(2)
    )
    (layer,) = ElementTree.fromstring(svg(panels, [[], [dot]], layout, ""))
    (circle,) = layer.iter("circle")
    place = [float(layer.get(axis)) + float(circle.get(f"c{axis}")) for axis in "xy"]
    assert place == pytest.approx([columns.mean() / 2, rows.mean() / 2], abs=0.8)


def test_a_frame_keeps_pixels_exact_and_names_as_text():
    colours = np.random.default_rng(0).integers(0, 256, (2, 3, 3), np.uint8)
    marks, name = [Pixels(colours), Text(0, 0, '<b>"&')], '"><script>'
    frame = ElementTree.fromstring(
        svg([Panel((0, 1), (0, 1))], [marks], Layout(9, 9, [(0, 0, 9, 9)]), name)
    )
    png = base64.b64decode(next(frame.iter("image")).get("href").partition(",")[2])
    assert np.array_equal(Image.open(io.BytesIO(png)), colours)
    assert (frame.get("aria-label"), next(frame.iter("text")).text) == (name, '<b>"&')


def test_frames_need_numpy_alone():
    made = [make(name) for name in NAMES]
    code = """
import pickle, sys
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "ipywidgets", "IPython", "pooch", "tqdm"]))
from softmax_utils.marks.svg import Layout
made = pickle.load(sys.stdin.buffer)
frames = [e.frame(Layout(9, 9, [(0, 0, 9, 9)] * len(e.panels))) for e in made]
pickle.dump(frames, sys.stdout.buffer)
"""
    sent = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(made))
    frames = [e.frame(Layout(9, 9, [(0, 0, 9, 9)] * len(e.panels))) for e in made]
    assert pickle.loads(sent) == frames


@pytest.mark.parametrize("name", NAMES)
def test_a_still_shows_its_cases_and_the_sliders_start_elsewhere(explorers, name):
    explorer = explorers[name]
    still = explorer.still()
    assert [part.get_suptitle() for part in still.subfigs] == list(explorer.cases)
    for case in explorer.cases.values():
        assert explorer.draw(**explorer.defaults | case).description in still.alt
    assert any(explorer.defaults | case != explorer.defaults for case in explorer.cases.values())


def test_a_dark_style_changes_nothing():
    def pictures():
        explorer = make("both_losses")
        return explorer.still().png(), background(explorer.panels)[0]

    usual = pictures()
    with style.context("dark_background"):
        assert pictures() == usual


def test_rerunning_a_cell_leaks_nothing():
    first = make("simplex")
    data, _ = first._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG") and WIDGET_VIEW in data
    old, widgets = weakref.ref(first.live), len(ipywidgets.widgets.widget._instances)
    make("simplex")._repr_mimebundle_()
    gc.collect()
    assert old() is None and len(ipywidgets.widgets.widget._instances) == widgets
