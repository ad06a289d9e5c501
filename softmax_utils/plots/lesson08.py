"""Figures for lesson 08: softmax as a way to mix and to choose."""

from collections.abc import Mapping, Sequence

import numpy as np

from . import style as s
from .picture import Picture, own_style


@own_style
def query_and_keys(
    keys: np.ndarray, values: np.ndarray, query: np.ndarray, weights: np.ndarray
) -> Picture:
    """A query among keys in the plane, its weights, and the mix of values that results."""
    alt = "A query among four keys, the weights that it gives them, and the mix of their values."
    picture, (left, middle, right) = s.panels(alt, 3, 2.7)
    s.label(
        left, "Keys and query", "component 0", "component 1", xlim=(-2.2, 2.2), ylim=(-2.2, 2.2)
    )
    s.label(
        right, "Values and output", "component 0", "component 1", xlim=(-2.2, 2.2), ylim=(-2.2, 2.2)
    )
    colours = s.class_colours(len(keys))
    for ax, points in [(left, keys), (right, values)]:
        ax.set_aspect("equal")
        for k, point in enumerate(points):
            s.dots(ax, point[0], point[1], colours[k], marker=s.MARKERS[k % len(s.MARKERS)])
            ax.annotate(str(k), point, (6, 4), textcoords="offset points", fontsize=9)
    s.bar_axes(middle, [str(k) for k in range(len(keys))], "Weights")
    middle.set_xlabel("position")

    def draw(query: np.ndarray, weights: np.ndarray) -> None:
        if query.any():
            tip = 1.2 * query / np.hypot(*query)
            left.arrow(
                0, 0, *tip, width=0.04, head_width=0.2, color=s.INK, length_includes_head=True
            )
        s.bars(middle, weights)
        output = weights @ values
        for k, value in enumerate(values):
            right.plot(*np.transpose([value, output]), color=colours[k], lw=0.3 + 5 * weights[k])
        s.dots(right, *output, marker="*", ms=13, mec="white")

    return picture.live(draw, query, weights)


@own_style
def score_scaling(
    widths: np.ndarray, spread: Mapping[str, np.ndarray], largest: Mapping[str, np.ndarray]
) -> Picture:
    """The standard deviation of attention scores, and the largest weight, against d."""
    alt = "Unscaled scores spread as d grows and one weight takes all; scaled scores stay level."
    picture, (left, right) = s.panels(alt, 2)
    s.curves(left, widths, spread, [s.BROKEN, s.SOFTMAX])
    s.label(left, x="components $d$", y="standard deviation of scores", xscale="log", yscale="log")
    s.curves(right, widths, largest, [s.BROKEN, s.SOFTMAX])
    s.label(right, x="components $d$", y="mean largest weight", xscale="log", ylim=(0, 1))
    s.legend(picture)
    return picture


@own_style
def attention_maps(weights: Mapping[str, np.ndarray], words: Sequence[str]) -> Picture:
    """One matrix of weights, (queries, keys), for each kind of mask."""
    picture, _ = s.panels("Attention weights under each mask; masked ones are zero.", len(weights))
    axes = picture.axes
    for ax, (title, values) in zip(axes, weights.items(), strict=True):
        s.grid_axes(ax, words, words, title=title, x="key", y="query" * (ax is axes[0]))
        s.cells(ax, values, (0, 1))
    return picture


@own_style
def next_character(
    characters: Sequence[str], p: np.ndarray, kept: np.ndarray, text: str
) -> Picture:
    """Probabilities in falling order, before and after filtering, above a sampled text."""
    alt = "Next-character probabilities before and after filtering, and text sampled that way."
    picture, (ax, strip) = s.panels(alt, height=3.1, nrows=2, height_ratios=[8, 1])
    s.bar_axes(ax, [c.replace(" ", "␣") for c in characters], "", "probability", (0, 1.04))
    ax.set_xlabel("next character")
    ax.step(
        np.arange(len(p) + 1) - 0.5,
        [*p, p[-1]],
        where="post",
        color=s.GREY,
        lw=1,
        label="the model",
    )
    ax.fill([], [], color=s.SOFTMAX, label="what is sampled from")
    ax.legend(frameon=False, fontsize=9)
    strip.axis("off")

    def draw(kept: np.ndarray, text: str) -> None:
        s.bars(ax, kept, "", s.SOFTMAX)
        s.note(strip, text, y=0.8, family="monospace", fontsize=10)

    return picture.live(draw, kept, text)


@own_style
def frequencies(p: np.ndarray, counted: Mapping[str, np.ndarray]) -> Picture:
    """How often each class won under each kind of noise, beside softmax's probabilities."""
    alt = "Counts under Gumbel noise match softmax; counts under normal noise do not."
    picture, _ = s.panels(alt, 1 + len(counted), 2.5, sharey=True)
    axes, top = picture.axes, max(0.85, 1.14 * np.max([p, *counted.values()]))
    for ax, (title, values) in zip(axes, {"Softmax": p, **counted}.items(), strict=True):
        s.bar_axes(ax, [str(k) for k in range(len(p))], title, "share" * (ax is axes[0]), (0, top))
        ax.set_xlabel("class")
        s.bars(ax, values, "{:.3f}")
    return picture
