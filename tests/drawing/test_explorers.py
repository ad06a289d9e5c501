import base64
import gc
import io
import pickle
import subprocess
import sys
import weakref
from dataclasses import replace
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pytest
from matplotlib import style
from PIL import Image

import softmax_utils as su
from softmax_utils import explorers
from softmax_utils.drawing.marks.kinds import Dots, Panel, Pixels, Text
from softmax_utils.drawing.marks.svg import Layout, svg
from softmax_utils.drawing.pictures.scenes import background
from softmax_utils.launcher.save_hook import WIDGET_VIEW
from tests.helpers.examples import trained, validation
from tests.helpers.lessons import drawn, gathered, live, make

NAMES = [name for name in explorers.__all__ if name != "Explorer"]
FRAMES = [frame for frames in gathered("FRAMES") for frame in frames]


@pytest.mark.parametrize("name", NAMES)
def test_every_control_at_its_extremes_and_reset(name):
    explorer = make(name)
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


@pytest.mark.parametrize("name, settings, expected", FRAMES)
def test_numbers_drawn(name, settings, expected):
    explorer = make(name)
    explorer.set(**settings)
    assert expected in drawn(explorer)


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
def test_a_box_always_shows_the_value_that_is_drawn(name, key, typed, used):
    explorer = make(name)
    box = live(explorer).boxes[key]
    box.value = typed
    assert box.value == explorer.settings[key] == used
    assert explorer.controls[key].reading(used) in explorer.live.marks.value


def test_a_box_is_offered_only_where_its_arrows_work():
    for explorer in map(make, NAMES):
        for name, box in live(explorer).boxes.items():
            if isinstance(box, ipywidgets.FloatText):
                for stop in explorer.controls[name].stops[:-1][:40]:
                    assert explorer.controls[name].accept(stop + 1) > stop


def test_model_explorers_draw_the_models_numbers():
    (data, model), (scores, labels) = trained(), validation("scores")
    (explorer := make("predictions")).set(image=1499)
    p = model.predict_proba(data.test.X)[-1, data.test.y[-1]]
    assert f"{p:.3f}" in drawn(explorer)
    (explorer := make("temperature_scaling")).set(temperature=0.5)
    loss = su.cross_entropy(2 * scores, labels)
    assert f"loss {loss:.3f}" in drawn(explorer)
    accuracy = model.score(*data.validation)
    assert drawn(make("abstention")) == f"100.0% answered, {accuracy:.1%} right"


@pytest.mark.parametrize("ylim", [(-4, 2), (2, -4)])
def test_a_moving_mark_lands_where_matplotlib_would_put_it(ylim):
    dot = Dots(3, -2.5, "#FF0000")
    panels = [
        Panel((0, 1), (0, 1)),
        Panel((1, 9), ylim, fixed=[dot], to_scale=True, new_row=True),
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
    made = [replace(make(name)) for name in NAMES]  # without their widgets
    code = """
import pickle, sys
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "ipywidgets", "IPython", "pooch", "tqdm"]))
from softmax_utils.drawing.marks.svg import Layout
made = pickle.load(sys.stdin.buffer)
frames = [e.frame(Layout(9, 9, [(0, 0, 9, 9)] * len(e.panels))) for e in made]
pickle.dump(frames, sys.stdout.buffer)
"""
    sent = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(made))
    frames = [e.frame(Layout(9, 9, [(0, 0, 9, 9)] * len(e.panels))) for e in made]
    assert pickle.loads(sent) == frames


@pytest.mark.parametrize("name", NAMES)
def test_a_still_shows_its_cases_and_the_sliders_start_elsewhere(name):
    explorer = make(name)
    still = explorer.still()
    assert [part.get_suptitle() for part in still.subfigs] == list(explorer.cases)
    for case in explorer.cases.values():
        assert explorer.draw(**explorer.defaults | case).description in still.alt
    assert any(explorer.defaults | case != explorer.defaults for case in explorer.cases.values())


def test_a_dark_style_changes_nothing():
    def pictures():
        explorer = explorers.both_losses()
        return explorer.still().png(), background(explorer.panels)[0]

    usual = pictures()
    with style.context("dark_background"):
        assert pictures() == usual


def test_rerunning_a_cell_leaks_nothing():
    first = explorers.simplex()
    data, _ = first._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG") and WIDGET_VIEW in data
    old, widgets = weakref.ref(first.live), len(ipywidgets.widgets.widget._instances)
    explorers.simplex()._repr_mimebundle_()
    gc.collect()
    assert old() is None and len(ipywidgets.widgets.widget._instances) == widgets
