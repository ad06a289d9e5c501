"""Figures for lesson 06: a training run and its results."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.artist import setp
from matplotlib.collections import PolyCollection

from ..training import Model
from . import style as s
from .images import draw_templates, photo, template_axes
from .picture import Picture, own_style


@own_style
def step_sizes(losses: Mapping[str, Sequence[float]]) -> Picture:
    """The loss of each minibatch, in one panel for each run."""
    alt = "Minibatch losses: a small step size crawls, a good one falls, a large one thrashes."
    picture, _ = s.panels(alt, len(losses), 2.7, sharey=True)
    axes = picture.axes
    for ax, (title, values) in zip(axes, losses.items(), strict=True):
        ax.plot(values, color=s.SOFTMAX, lw=0.8)
        ax.axhline(values[0], color=s.GREY, ls=":")
        s.label(ax, title, "step", "minibatch loss" * (ax is axes[0]), yscale="log")
    axes[0].yaxis.set_major_formatter("{x:g}")
    return picture


@own_style
def refinements(objectives: Mapping[str, Mapping[str, float]]) -> Picture:
    """The objective that each method, a row, reached on each table, a column."""
    alt = "A grid of the objective on each table, which mostly falls as methods are added."
    picture, ax = s.panels(alt, height=3.3)
    tables = list(next(iter(objectives.values())))
    J = np.array([[row[table] for table in tables] for row in objectives.values()])
    methods = [f"+ {name}" if row else name for row, name in enumerate(objectives)]
    s.grid_axes(ax, methods, tables, title="Objective $J$ at the end of the run", x="table")
    excess = J / J.min(axis=0) - 1
    s.coloured_cells(ax, J, s.SHORTFALL(excess / (excess + 0.5)), "{:,.3f}")
    return picture


@own_style
def learning_curves(model: Model) -> Picture:
    """Loss and accuracy by epoch, on the training data and any validation data."""
    if not len(model.history["loss"]):
        raise ValueError(
            "the network stopped before its first epoch: it did no better than a guess"
        )
    picture, axes = s.panels("Loss and accuracy by epoch, for training and validation images.", 2)
    for ax, measure in zip(axes, ["loss", "accuracy"], strict=True):
        keys = {"validation": f"validation_{measure}", "training": measure}
        lines = {name: model.history[key] for name, key in keys.items() if key in model.history}
        s.curves(ax, 1 + np.arange(len(lines["training"])), lines, [s.LOSS_COLOURS[model.loss]])
        if len(lines["training"]) == 1:  # a line through one point is invisible
            setp(ax.lines, marker="o")
        s.label(ax, x="epoch", y=measure)
        ax.locator_params(axis="x", integer=True)
    s.legend(picture)
    return picture


@own_style
def search(steps: Sequence[float], regs: Sequence[float], accuracy: np.ndarray) -> Picture:
    """Validation accuracy, (step sizes, regs)."""
    picture, ax = s.panels("Validation accuracy for each step size and regularization strength.")
    rows, columns = ([f"{value:g}" for value in values] for values in (steps, regs))
    s.grid_axes(ax, rows, columns, title="Validation accuracy", x="reg", y="step_size")
    best = np.max(accuracy)
    s.cells(ax, accuracy, (max(0, best - 0.08), best or 1), "{:.1%}")
    return picture


@own_style
def seeds(accuracy: Mapping[str, Sequence[float]]) -> Picture:
    """For "softmax" and "svm", one dot for each seed and a line at their mean."""
    picture, ax = s.panels("Validation accuracy of both losses, one dot for each seed.", height=2)
    for row, (loss, values) in enumerate(accuracy.items()):
        s.dots(ax, values, row + np.linspace(-0.2, 0.2, len(values)), s.LOSS_COLOURS[loss])
        ax.plot([np.mean(values)] * 2, [row - 0.35, row + 0.35], color=s.INK)
    s.label(ax, x="validation accuracy", ylim=(len(accuracy) - 0.4, -0.6))
    ax.set_yticks(range(len(accuracy)), [s.LOSS_NAMES[loss] for loss in accuracy])
    ax.xaxis.set_major_formatter("{x:.1%}")
    ax.margins(x=0.3)
    return picture


@own_style
def confusion(counts: np.ndarray, names: Sequence[str]) -> Picture:
    """Counts, (true class, predicted class)."""
    picture, ax = s.panels(
        "The confusion matrix: a strong diagonal, and mix-ups among tops.", 1, 4.3
    )
    s.grid_axes(ax, names, names, x="predicted class", y="true class")
    ax.set_xticks(range(len(names)), names, rotation=30, ha="right", parse_math=False)
    form = "{:.2f}" if np.mod(counts, 1).any() else "{:.0f}"
    s.cells(ax, counts, (0, np.max(counts) / 2 or 1), form)
    return picture


@own_style
def time_lapse(
    names: Sequence[str],
    steps: np.ndarray,
    accuracy: np.ndarray,
    frame: int,
    W: np.ndarray,
    shares: np.ndarray,
) -> Picture:
    """One moment of a run: templates, accuracy curves (frames, 2) and the confusion matrix."""
    picture = Picture("Weight templates, accuracy and confusion at one step of training.", 3.7)
    axes = picture.subplot_mosaic("TT;AC", height_ratios=[1, 2.1], width_ratios=[1.5, 1])
    template_axes(axes["T"], names, len(names))
    s.curves(
        axes["A"], steps, {"validation": accuracy[:, 1], "training": accuracy[:, 0]}, [s.SOFTMAX]
    )
    axes["A"].set_xscale("symlog", linthresh=1, linscale=0.3)
    s.label(axes["A"], x="step", y="accuracy", ylim=(0, 1), xlim=(0, steps[-1]))
    axes["A"].xaxis.set_major_formatter("{x:g}")
    axes["A"].spines[["top", "right"]].set_visible(False)
    axes["A"].legend(frameon=False, fontsize=9, loc="lower right")
    s.grid_axes(axes["C"], names, [""] * len(names), x="predicted (same order)", y="true class")
    axes["C"].tick_params(labelsize=8)

    def draw(frame: int, W: np.ndarray, shares: np.ndarray) -> None:
        draw_templates(axes["T"], W, float(np.quantile(abs(W), 0.995)) or 1)
        s.dots(axes["A"], steps[frame], accuracy[frame, 1], clip_on=False)
        s.note(axes["A"], f"validation accuracy {accuracy[frame, 1]:.1%}", 0.03, ha="left")
        s.cells(axes["C"], shares, (0, 0.8), form="")

    return picture.live(draw, frame, W, shares)


@own_style
def gallery(X: np.ndarray, captions: Sequence[str], alt: str, columns: int = 10) -> Picture:
    """Grey images, darkest at their largest pixel; the first `len(captions)` get a caption each."""
    X = np.atleast_2d(X)
    if not X.size:
        raise ValueError("there are no images to show")
    captions = [captions] if isinstance(captions, str) else [str(text) for text in captions]
    rows, lines = ceil(len(X) / columns), 1 + max((c.count("\n") for c in captions), default=0)
    height = rows * min(1, 7 / columns) + ceil(len(captions) / columns) * (0.15 * lines + 0.1)
    picture, _ = s.panels(alt, min(columns, len(X)), height, nrows=rows)
    span = float(X.min()), float(X.max())
    for index, ax in enumerate(picture.axes):
        ax.axis("off")
        if index < len(X):
            photo(ax, X[index], span)
        if index < len(captions):
            ax.set_title(captions[index], fontsize=8.5, pad=3, parse_math=False)
    return picture


@own_style
def templates(W: np.ndarray, names: Sequence[str]) -> Picture:
    """The weights of each class, (pixels, K), as an image."""
    picture, ax = s.panels("Each class's weights as an image, resembling its garment.", height=3.4)
    limit = float(np.quantile(abs(W), 0.995)) or 1
    template_axes(ax, names, 5)
    draw_templates(ax, W, limit)
    scale = ax.scatter([], [], c=[], cmap=s.SIGNED, vmin=-limit, vmax=limit)
    picture.colorbar(scale, label="weight", shrink=0.8)
    return picture


@own_style
def prediction(names: Sequence[str], pixels: np.ndarray, p: np.ndarray, label: int) -> Picture:
    """An image beside its probabilities, with the true class outlined."""
    alt = "One test image beside the probability that the model gives to each class."
    picture, (left, right) = s.panels(alt, 2, 2.8, width_ratios=[2, 3])
    left.set(aspect="equal", xticks=[], yticks=[])
    left.spines[:].set_visible(False)
    s.label(
        right,
        x="probability (the true class is outlined)",
        xlim=(0, 1.15),
        ylim=(len(p) - 0.4, -0.6),
    )
    right.set_yticks(range(len(p)), names, parse_math=False)

    def draw(pixels: np.ndarray, p: np.ndarray, label: int) -> None:
        photo(left, pixels)
        shapes = [
            [(0, k - 0.35), (w, k - 0.35), (w, k + 0.35), (0, k + 0.35)] for k, w in enumerate(p)
        ]
        right.add_collection(PolyCollection(shapes, facecolors=s.SOFTMAX), autolim=False)
        right.plot([0, 1, 1, 0], label + np.array([-0.48, -0.48, 0.48, 0.48]), color=s.INK, lw=0.8)
        for k in {label, int(p.argmax())}:
            right.text(1.02, k, f"{p[k]:.3f}", va="center", fontsize=9)

    return picture.live(draw, pixels, p, label)
