from collections.abc import Mapping, Sequence

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.picture import Picture


def score_scaling(
    widths: np.ndarray, spread: Mapping[str, np.ndarray], largest: Mapping[str, np.ndarray]
) -> Picture:
    """The standard deviation of attention scores, and the largest weight, against D.

    Args:
        widths: The numbers of components, D.
        spread: The standard deviation at each width, by the curve's name.
        largest: The mean largest weight at each width, by the same names in the same order.
    """
    alt = "Unscaled scores spread as D grows and one weight takes all; scaled scores stay level."
    picture, (left, right) = s.panels(alt, 2)
    s.curves(left, widths, spread, [c.BROKEN, c.SOFTMAX])
    s.label(left, x="components $D$", y="standard deviation of scores", xscale="log", yscale="log")
    s.curves(right, widths, largest, [c.BROKEN, c.SOFTMAX])
    s.label(right, x="components $D$", y="mean largest weight", xscale="log", ylim=(0, 1))
    s.legend(picture)
    return picture


def attention_maps(weights: Mapping[str, np.ndarray], words: Sequence[str]) -> Picture:
    """One matrix of attention weights for each mask or head.

    Args:
        weights: From 0 to 1, (queries, keys), by the panel's title.
        words: The word at each position. They name both the queries and the keys.
    """
    alt = "Attention weights, with a row for each query and a column for each key."
    picture, _ = s.panels(alt, len(weights), 2.9 if len(words) < 7 else 3.5)
    for ax, (title, values) in zip(picture.axes, weights.items(), strict=True):
        s.cells(
            ax, words, words, values, (0, 1), title=title, x="key", y=s.at_the_left(ax, "query")
        )
        if len(words) >= 7:
            for label in ax.get_xticklabels():
                label.set(rotation=45, ha="right")
    return picture


def frequencies(p: np.ndarray, counted: Mapping[str, np.ndarray]) -> Picture:
    """How often each class won under each kind of noise, beside softmax's probabilities.

    Args:
        p: Softmax's probabilities, (K,).
        counted: The share of the draws that each class won, (K,), by the name of the noise.
    """
    alt = "Counts under Gumbel noise match softmax; counts under normal noise do not."
    picture, _ = s.panels(alt, 1 + len(counted), 2.5, sharey=True)
    axes, top = picture.axes, max(0.85, 1.14 * np.max([p, *counted.values()]))
    for ax, (title, values) in zip(axes, {"Softmax": p, **counted}.items(), strict=True):
        names, y = [str(k) for k in range(len(p))], s.at_the_left(ax, "share")
        s.bars(ax, names, values, title, y, (0, top), "{:.3f}", x="class")
    return picture
