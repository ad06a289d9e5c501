"""Early stopping: find out how long a network can train before it overfits."""

from collections.abc import Callable
from functools import partial
from math import ceil

import numpy as np

from .model import Model
from .tables import Table


def best_epoch(
    trial: partial[Model],
    loss: Callable[..., np.ndarray],
    w: np.ndarray,
    table: Table,
    labels: np.ndarray,
) -> int:
    """Run the trial without a fifth of each class, and pick the epoch that does best on those."""
    order = np.random.default_rng(trial.keywords["seed"]).permutation(len(labels))
    shuffled = labels[order]
    by_class = (order[shuffled == k] for k in range(labels.max() + 1))
    held = np.sort(np.concatenate([rows[: len(rows) // 5] for rows in by_class]))
    if len(held) < 2:
        return trial.keywords["epochs"]
    kept, losses = np.delete(np.arange(len(labels)), held), []

    def measure(step: int, model: Model) -> None:
        if step % ceil(len(kept) / trial.keywords["batch_size"]) == 0:
            losses.append(loss(model.scores(table.subset(held)), labels[held], reduction="none"))

    trial(table.subset(kept), labels[kept], class_weight=dict(enumerate(w)), callback=measure)
    # Count only the gain over guessing that is more than two standard errors, and so not luck.
    gains = (w[labels[held]] * (losses[0] - later) for later in losses)
    return int(np.argmax([g.mean() - 2 * g.std(ddof=1) / len(g) ** 0.5 for g in gains]))
