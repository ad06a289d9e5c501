from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...calibration import Reliability
from ...drawing.marks import charts, colours as c
from ...drawing.marks.kinds import Panel, Text
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint, prepare
from ...drawing.pictures.picture import Picture, is_narrow
from ...drawing.pictures.wording import pairs, table
from ..shared.marks import reliability_bins, reliability_panel


def reliability(tables: Mapping[str, Reliability]) -> Picture:
    """One reliability diagram for each model. A dot's area grows with its share of the images.

    Args:
        tables: Each model's :class:`~softmax_utils.calibration.Reliability`, by the panel's title.
    """
    alt = "Reliability diagrams: accuracy against confidence, with the ideal diagonal."
    picture, _ = s.panels(alt, len(tables))
    for ax, (title, bins) in zip(picture.axes, tables.items(), strict=True):
        prepare(ax, reliability_panel(title))
        paint(ax, reliability_bins(bins, c.SVM if "SVM" in title else c.SOFTMAX))
        at = [f"at confidence {confidence:.2f}" for confidence in bins.confidence]
        picture.tell(title, f"ECE {bins.error:.3f}. Accuracy {pairs(at, bins.accuracy)}")
    return picture


def relu(marked: ArrayLike) -> Picture:
    """The graph of ReLU, with the given inputs marked.

    Args:
        marked: The inputs to mark, (N,). They also set the range of the graph.
    """
    picture, ax = s.panels("ReLU is flat at zero for negative inputs, then rises.", height=2.1)
    inputs = np.asarray(marked, dtype=float)
    reach = 1 + abs(inputs).max()
    ax.plot([-reach, 0, reach], [0, 0, reach], color=c.SOFTMAX, lw=2)
    s.dots(ax, inputs, np.maximum(0, inputs))
    s.label(ax, x="input $A$", y=r"output $\max(0, A)$")
    picture.tell("Marked inputs", charts.listed(inputs))
    return picture


def network(
    W1: np.ndarray, W2: np.ndarray, layers: Mapping[str, ArrayLike], backwards: bool = False
) -> Picture:
    """One example in a small network, with H hidden units.

    Args:
        W1: The first layer's weights, (D, H).
        W2: The second layer's weights, (H, K).
        layers: x (D,), A (H,), ReLU of A (H,) and the scores (K,), or their gradients, by title.
        backwards: Point the arrows from the scores to the input, for gradients.
    """
    values = [np.ravel(layer) for layer in layers.values()]
    said = "; ".join(f"{name} {charts.listed(layer)}" for name, layer in layers.items())
    most = max(map(len, values))
    picture, ax = s.panels(f"A network with one hidden layer: {said}.", height=1.3 * most)
    prepare(ax, Panel((-0.3, 3.3), (-most / 2, most / 2 + 0.25), look="bare"))
    heights = [(len(layer) - 1) / 2 - np.arange(len(layer)) for layer in values]

    diameter = 30 if is_narrow() else 40  # points
    gap = diameter / 2 + 2

    def link(column: int, start: int, end: int, words: str, share: float) -> None:
        ends = np.array([[column, heights[column][start]], [column + 1, heights[column + 1][end]]])
        arrow = {"arrowstyle": "<|-" if backwards else "-|>", "shrinkA": gap, "shrinkB": gap}
        ax.annotate("", ends[1], ends[0], arrowprops=arrow | {"color": c.GREY})
        x, y = ends[0] + share * (ends[1] - ends[0])
        backing = {"color": "white", "pad": 1}
        ax.text(x, y, words, ha="center", va="center", size=9.5, bbox=backing)

    for column, W, which in (0, W1, "First"), (2, W2, "Second"):
        picture.tell(f"{which} weights", table([""] * len(W), [], W, "{:g}"))
        for (start, end), weight in np.ndenumerate(W):
            link(
                column,
                start,
                end,
                "× " + charts.number(weight, "{:g}"),
                0.4 if is_narrow() else 0.33,
            )
    for unit in range(len(values[1])):
        link(1, unit, unit, "× slope" if backwards else "ReLU", 0.5)
    for column, (name, layer) in enumerate(zip(layers, values, strict=True)):
        ax.text(column, most / 2 + 0.05, name, ha="center", size=10.5, parse_math=False)
        for value, height in zip(layer, heights[column], strict=True):
            s.dots(ax, column, height, c.USABLE if value else c.PALE, ms=diameter)
            paint(ax, [Text(column, height, charts.number(round(value, 2), "{:g}"), size=10.5)])
    return picture
