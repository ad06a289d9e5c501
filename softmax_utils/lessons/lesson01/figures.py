from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from ...drawing.marks import charts, colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import prepare
from ...drawing.pictures.picture import Picture
from ...drawing.pictures.wording import pairs
from ...maths.inputs import as_class_columns, as_numbers, one_per_row
from ...maths.probabilities import softmax
from ..shared.marks import plane


def confidence(cases: Mapping[str, ArrayLike], names: Sequence[str]) -> Picture:
    """One panel of probabilities for each case.

    Args:
        cases: Probabilities, (K,), by the panel's title.
        names: The name of each of the K classes.
    """
    picture, _ = s.panels("Bar charts of each case's class probabilities.", len(cases), 2.3)
    for ax, (title, p) in zip(picture.axes, cases.items(), strict=True):
        s.bars(ax, names, p, title, "probability")
    return picture


def exponential(scores: ArrayLike) -> Picture:
    """The graph of exp, with the given scores marked.

    Args:
        scores: The scores to mark, (K,). They also set the range of the graph.
    """
    picture, ax = s.panels("The exponential stays above zero and rises ever more steeply.")
    marked = np.asarray(scores, dtype=float)
    f = np.linspace(marked.min() - 0.6, marked.max() + 0.2, 200)
    ax.plot(f, np.exp(f), color=c.SOFTMAX, lw=2)
    s.dots(ax, marked, np.exp(marked), clip_on=False)
    for score in marked:
        place = score, np.exp(score)
        ax.annotate(f"{place[1]:.2f}", place, (-4, 7), textcoords="offset points", ha="right")
    s.label(ax, x="score $f$", y="$e^f$", ylim=(0, None))
    picture.tell("Marked", pairs([f"score {score:g}" for score in marked], np.exp(marked)))
    return picture


def softmax_steps(scores: ArrayLike) -> Picture:
    """Scores, their exponentials and their probabilities, side by side.

    Args:
        scores: One row of finite scores, (K,).
    """
    picture, axes = s.panels(
        "Scores, then their exponentials, then those as shares of one.", 3, 2.6
    )
    f = np.asarray(scores, dtype=float)
    if f.ndim != 1 or not f.size or not np.isfinite(f).all():
        raise ValueError(f"scores must be one row of finite numbers, but are {f}")
    # Beyond these scores the exponentials are too large or too small to write on a bar.
    top = 0 if -3 < f.max() < 10 else f.max()
    terms = np.exp(f - top)
    second = "Shift, exponentiate" if top else "Exponentiate"
    titles = ["Scores", second, f"Divide by the total, {terms.sum():.2f}"]
    names = ["$f_k$", r"$e^{f_k - \max f}$" if top else "$e^{f_k}$", "$p_k$"]
    steps = zip(titles, names, [f, terms, softmax(f)], strict=True)
    for ax, (title, y, values) in zip(axes, steps, strict=True):
        limits = min(0, 1.1 * values.min()), 1.2 * abs(values).max() or 1
        s.bars(ax, [str(k) for k in range(len(f))], values, title, y, limits, x="class $k$")
    return picture


def sigmoid(lead: np.ndarray, probabilities: np.ndarray) -> Picture:
    """Two classes' probabilities against the lead of class 0.

    Args:
        lead: The score of class 0 less that of class 1, (N,).
        probabilities: Both classes' probabilities at each lead, (N, 2).
    """
    picture, ax = s.panels("Two mirrored S-shaped curves that cross at probability one half.")
    s.curves(ax, lead, dict(zip(charts.class_names(2), probabilities.T, strict=True)), c.CLASSES)
    s.label(ax, x="lead of class 0, $f_0 - f_1$", y="probability")
    ax.grid(color="#EEEEEE")
    s.legend(picture)
    return picture


def linear_classifier(X: np.ndarray, W: np.ndarray) -> Picture:
    """The matrices that lead from features to probabilities.

    Args:
        X: Examples, (N, D).
        W: Weights, (D, K).
    """
    alt = "Four matrices: examples times weights give scores, and softmax gives probabilities."
    X, W = np.asarray(X), np.asarray(W)
    if X.ndim != 2 or W.ndim != 2 or X.shape[1] != len(W):
        raise ValueError(f"X (N, D) and W (D, K) must agree on D, but are {X.shape} and {W.shape}")
    D, K = W.shape
    picture, axes = s.panels(alt, 4, 2.6, width_ratios=[D, K, K, K])
    s.matrix(axes[0], X, "Examples $X$", "$D$ features", "$N$ examples", "{:g}")
    s.matrix(axes[1], W, "Weights $W$", "$K$ classes", "$D$ features", "{:g}")
    s.matrix(axes[2], X @ W, "Scores $F = XW$", "$K$ classes", "$N$ examples", "{:g}")
    s.matrix(
        axes[3], softmax(X @ W), "Probabilities $P$", "$K$ classes", "$N$ examples", limits=(0, 1)
    )
    return picture


def probability_maps(
    X: ArrayLike, y: ArrayLike, classifiers: Mapping[str, Callable[[np.ndarray], np.ndarray]]
) -> Picture:
    """The plane coloured by the predicted class, in one panel for each classifier.

    Args:
        X: Finite points to draw, (N, 2).
        y: Their labels, from 0 to K - 1, (N,).
        classifiers: Functions from points, (M, 2), to probabilities, (M, K), by the panel's title.
    """
    X = as_numbers(X, "X").astype(float)
    if X.shape[1:] != (2,) or not np.isfinite(X).all():
        raise ValueError(f"a map needs two finite features, but X has shape {X.shape} or gaps")
    alt = "The plane coloured by the predicted class, paler where the classifier is unsure."
    picture, _ = s.panels(alt, len(classifiers), 3.7)
    for ax, (title, probabilities) in zip(picture.axes, classifiers.items(), strict=True):
        K = as_class_columns(probabilities(X[:1]), f"the output of {title!r}").shape[1]
        prepare(ax, plane(title, X, one_per_row(np.asarray(y), len(X)), K))
        ax.set_box_aspect(1)
        spans = ax.get_xlim(), ax.get_ylim()
        grid = np.stack(np.meshgrid(*(np.linspace(*span, 240) for span in spans)), axis=-1)
        P = np.reshape(probabilities(grid.reshape(-1, 2)), (240, 240, K))
        colours = to_rgba_array(c.class_colours(K))[P.argmax(axis=2)]
        colours[..., 3] = np.clip(0.45 * (K * P.max(axis=2) - 1) / (K - 1), 0, 1)
        extent = (*spans[0], *spans[1])
        ax.imshow(colours, origin="lower", extent=extent, aspect="auto", interpolation="bilinear")
        shares = np.bincount(P.argmax(axis=2).ravel(), minlength=K) / 240**2
        picture.tell(
            f"{title}, shares of the plane", pairs(charts.class_names(K), shares, "{:.0%}")
        )
    s.legend(picture)
    return picture
