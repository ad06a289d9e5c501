from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.artist import setp
from matplotlib.colors import LinearSegmentedColormap

from ...drawing.marks import charts, colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint, prepare
from ...drawing.pictures.picture import Picture, is_narrow
from ...training import Model


def step_sizes(losses: Mapping[str, Sequence[float]]) -> Picture:
    """The loss of each minibatch, in one panel for each run.

    Args:
        losses: A run's loss at each step, by the panel's title.
    """
    alt = "Minibatch losses: a small step size crawls, a good one falls, a large one thrashes."
    picture, _ = s.panels(alt, len(losses), 2.7, sharey=True)
    axes = picture.axes
    for ax, (title, values) in zip(axes, losses.items(), strict=True):
        ax.plot(values, color=c.SOFTMAX, lw=0.8)
        ax.axhline(values[0], color=c.GREY, ls=":")
        s.label(ax, title, "step", "minibatch objective", shared=True, yscale="log")
    axes[0].yaxis.set_major_formatter("{x:g}")
    return picture


def learning_curves(model: Model | Mapping[str, Sequence[float]]) -> Picture:
    """Loss and accuracy by epoch, on the training data and any validation data.

    Args:
        model: A :class:`~softmax_utils.Model`, or a dict like its ``history``.
    """
    history, loss = (
        (model, "softmax") if isinstance(model, Mapping) else (model.history, model.loss)
    )
    picture, axes = s.panels("Loss and accuracy by epoch, for training and validation images.", 2)
    for ax, measure in zip(axes, ["loss", "accuracy"], strict=True):
        keys = {"validation": f"validation_{measure}", "training": measure}
        lines = {name: history[key] for name, key in keys.items() if key in history}
        s.curves(ax, 1 + np.arange(len(lines["training"])), lines, [s.LOSS_COLOURS[loss]])
        if len(lines["training"]) == 1:  # a line through one point is invisible
            setp(ax.lines, marker="o")
        s.label(ax, x="epoch", y=measure)
        ax.locator_params(axis="x", integer=True)
    s.legend(picture)
    return picture


def search(steps: Sequence[float], regs: Sequence[float], accuracy: np.ndarray) -> Picture:
    """Validation accuracy for each step size and strength of the penalty.

    Args:
        steps: The step sizes, one for each row.
        regs: The strengths of the penalty, one for each column.
        accuracy: From 0 to 1, shape ``(len(steps), len(regs))``.
    """
    picture, ax = s.panels("Validation accuracy for each step size and regularization strength.")
    rows, columns = ([f"{value:g}" for value in values] for values in (steps, regs))
    best, labels = np.max(accuracy), {"title": "Validation accuracy", "x": "reg", "y": "step_size"}
    s.cells(ax, rows, columns, accuracy, (max(0, best - 0.08), best or 1), "{:.1%}", **labels)
    return picture


def seeds(accuracy: Mapping[str, Sequence[float]]) -> Picture:
    """For each loss, one dot for each seed and a line at their mean.

    Args:
        accuracy: Each seed's accuracy, from 0 to 1, by ``"softmax"`` or ``"svm"``.
    """
    picture, ax = s.panels("Validation accuracy of both losses, one dot for each seed.", height=2)
    for row, (loss, values) in enumerate(accuracy.items()):
        s.dots(ax, values, row + np.linspace(-0.2, 0.2, len(values)), s.LOSS_COLOURS[loss])
        ax.vlines(np.mean(values), row - 0.35, row + 0.35, color=c.INK)
        picture.tell(s.LOSS_NAMES[loss], charts.listed(values, "{:.1%}"))
    s.label(ax, x="validation accuracy", ylim=(len(accuracy) - 0.4, -0.6))
    ax.set_yticks(range(len(accuracy)), [s.LOSS_NAMES[loss] for loss in accuracy])
    ax.xaxis.set_major_formatter("{x:.1%}")
    ax.margins(x=0.3)
    ax.locator_params(axis="x", nbins=4 if is_narrow() else 9)
    return picture


def confusion(counts: np.ndarray, names: Sequence[str]) -> Picture:
    """The confusion matrix.

    Args:
        counts: Shape (K, K), with a row for each true class and a column for each predicted one.
        names: The name of each of the K classes.
    """
    picture, ax = s.panels(
        "The confusion matrix: a strong diagonal, and mix-ups among tops.", 1, 4.3
    )
    form = "{:.2f}" if np.mod(counts, 1).any() else "{:.0f}"
    limits = 0, np.max(counts) / 2 or 1
    s.cells(ax, names, names, counts, limits, form, x="predicted class", y="true class")
    setp(ax.get_xticklabels(), rotation=45 if is_narrow() else 30, ha="right")
    return picture


def gallery(
    X: np.ndarray, captions: Sequence[str] = (), alt: str = "Grey images.", columns: int = 10
) -> Picture:
    """Grey images on one scale, darkest at the largest pixel.

    Args:
        X: Square images as rows, (N, pixels), or any images as (N, height, width).
        captions: One for each of the first images. The others get none.
        alt: What the images show, for the alt text.
        columns: How many images go in a row.
    """
    X = np.atleast_2d(X)
    if not X.size:
        raise ValueError("there are no images to show")
    captions = [captions] if isinstance(captions, str) else [str(text) for text in captions]
    places = np.arange(ceil(len(X) / columns) * columns).reshape(-1, columns)[:, : len(X)]
    if is_narrow() and places.shape[1] > 3:  # the right half goes under the left
        even = np.pad(places, [(0, 0), (0, places.shape[1] % 2)], constant_values=len(X))
        places = np.vstack(np.hsplit(even, 2))
    (rows, across), captioned = places.shape, (places < len(captions)).any(axis=1).sum()
    lines = 1 + max((text.count("\n") for text in captions), default=0)
    height = rows * min(1, 7 / columns) + captioned * (0.15 * lines + 0.1)
    picture, _ = s.panels(alt, across, height, nrows=rows)
    if captions:
        picture.tell("The captions", "; ".join(captions))
    span = float(X.min()), float(X.max())
    for index, ax in zip(places.flat, picture.axes, strict=True):
        ax.set(xticks=[], yticks=[], visible=index < len(X))
        ax.spines[:].set(visible=True, color=c.PALE)
        if index < len(X):
            photo = charts.photo(X[index], span)
            ax.set_box_aspect(len(photo.colours) / photo.colours.shape[1])
            paint(ax, [photo])
        if index < len(captions):
            ax.set_title(captions[index], fontsize=8.5, pad=3, y=1, parse_math=False)
    return picture


def templates(W: np.ndarray, names: Sequence[str]) -> Picture:
    """The weights of each class as an image.

    Args:
        W: Weights, (pixels, K), for square images.
        names: The name of each of the K classes.
    """
    picture, ax = s.panels("Each class's weights as an image, resembling its garment.", height=3.4)
    limit = float(np.quantile(abs(W), 0.995)) or 1
    across = 4 if is_narrow() else 5
    tiles = charts.templates(W, names, across, limit)
    prepare(ax, charts.template_panel(len(names), across, fixed=tiles))
    picture.tell("", f"The colours run from blue at −{limit:.2g} to red at {limit:.2g}")
    colours = LinearSegmentedColormap.from_list("signed", c.SIGNED)
    scale = ax.scatter([], [], c=[], cmap=colours, vmin=-limit, vmax=limit)
    picture.colorbar(scale, label="weight", shrink=0.8)
    return picture
