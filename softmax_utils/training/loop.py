"""Minibatch gradient descent for either loss, with or without a hidden layer."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..maths.inputs import as_setting
from .defaults import choose_loss, choose_settings, untrained, weigh_classes
from .features import principal_axes
from .history import History, progress_bar
from .model import Model
from .optimizer import Adam
from .stopping import best_epoch
from .tables import as_examples


@np.errstate(all="ignore")  # overflow is reported as divergence
def train(
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: Literal["softmax", "svm"] = "softmax",
    epochs: int | None = None,
    seed: int = 0,
    hidden: int | None = None,
    step_size: float = 1.0,
    reg: float | None = None,
    batch_size: int | None = None,
    label_smoothing: float = 0.0,
    class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    progress: bool = False,
    callback: Callable[[int, Model], object] | None = None,
) -> Model:
    """Fit a classifier to raw data.

    This is lesson 06's minibatch gradient descent, with the methods of the appendix: standardized
    columns, Adam along their principal axes, and steps that are relative to each weight. An
    ordinary array is never copied. A data frame or column-major array is copied once, as float32.

    Args:
        X: Finite numbers, (N, D): an array, nested lists, or a pandas or Arrow table.
        y: N labels of any one kind, such as integers or text.
        loss: ``"softmax"`` for cross-entropy, or ``"svm"`` for the multiclass hinge.
        epochs: Passes over the data. By default enough for 1,000 steps, and at least 5, or at least
            20 for a network. The 7,000 training images of the Fashion-MNIST sample get 36 epochs of
            28 steps. With this default, a network stops at the epoch where a trial run had its
            lowest loss on held-out rows. A number that you give is run in full.
        seed: Fixes the shuffling and the first weights.
        hidden: The width of a hidden ReLU layer, or None for a linear model.
        step_size: In a run of S steps, the first moves each rotated weight w by
            ``step_size * 0.1 * (abs(w) + 3 / S)``. Later steps fall linearly to zero.
        reg: Adds ``reg * sum(W**2)`` to the loss; biases carry no penalty. By default a linear
            softmax model gets 0.5 / N, or 1 / N for two classes, as in scikit-learn. A linear SVM
            gets 1 / N. A network gets D / (25 N), cut to at most 0.001, then raised to at least
            0.5 / N.
        batch_size: Rows per step, at most; each epoch is split evenly. By default 200,000 // D, but
            from 256 to 2,048, or from 512 for a network. If you give ``epochs``, that default is
            cut to at most N * epochs / 200, rounded up, to make about 200 steps.
        label_smoothing: As in :func:`cross_entropy`; for the softmax loss only.
        class_weight: How much each row counts, by its label, as in scikit-learn. ``"balanced"``
            gives every class the same total; a dict leaves the labels that it omits at 1. Losses
            become weighted means, N in the default ``reg`` becomes the total weight, and the
            probabilities tilt towards the heavier classes (lesson 09). By default all weigh 1.
        validation: ``(X, y)`` to measure after each epoch, for the model's ``history``. It never
            affects the weights. By default only the training data is measured.
        progress: Show a progress bar.
        callback: Called with the number of steps taken and the model, before the first step and
            after each one. Its result is ignored. By default nothing is called.

    Returns:
        The trained :class:`Model`. ``len(model.history["loss"])`` is the number of epochs run.

    Raises:
        DivergenceError: If the weights explode, or the loss ends above twice that of equal
            scores. Lower ``step_size``.

    Examples:
        >>> model = train([[150], [160], [180], [190]], ["short", "short", "tall", "tall"])
        >>> model.predict([[155], [200]]).tolist()
        ['short', 'tall']
    """
    table, classes, labels = as_examples(X, y)
    loss_of, gradient_of = choose_loss(loss, label_smoothing)
    (N, D), step_size = table.shape, as_setting(step_size, "step_size")
    counts = np.bincount(labels)
    w = weigh_classes(class_weight, classes, counts)
    totals = w * counts
    w = (w * N / totals.sum()).astype(np.float32)  # on average, a row now counts once
    model = untrained(table, classes, totals, loss, hidden, seed)
    history = History(model, loss_of, w, validation)
    stop_early = hidden and epochs is None
    epochs, batch_size, reg = choose_settings(
        model, N, float(totals.sum()), epochs, batch_size, reg
    )
    batches = ceil(N / batch_size)
    steps = epochs * batches  # an early stop does not shorten the schedule
    if stop_early:  # the same run on most of the rows shows where to stop
        same = partial(train, loss=loss, hidden=hidden, label_smoothing=label_smoothing, reg=reg)
        trial = partial(same, epochs=epochs, batch_size=batch_size, step_size=step_size, seed=seed)
        epochs = best_epoch(trial, loss_of, w, table, labels)

    rng = np.random.default_rng(seed)
    read = model.standardize.reader(table)
    axes = principal_axes(read, N, D)
    rotated = axes.T @ model.weights[0]  # Adam moves these in place, along the principal axes
    adam = Adam([rotated, *model.weights[1:], *model.biases], step_size, steps)
    if callback:
        callback(0, model)
    for epoch in progress_bar(epochs) if progress else range(epochs):
        for rows in np.array_split(rng.permutation(N), batches):
            *inputs, F = model.forward(read(rows))  # each layer's input, and the scores
            history.add_batch(F, labels[rows])
            G = gradient_of(F, labels[rows]) * w[labels[rows], None] / len(rows)
            dW, *others = model.backward(inputs, G, reg)
            adam.step([axes.T @ dW, *others])
            model.weights[0] = axes @ rotated
            if callback:
                callback(adam.taken, model)
        history.end_epoch(is_last=epoch == epochs - 1)
    return model
