from typing import Any

import numpy as np

from ...datasets import Dataset
from ...drawing.sliders.explorer import Explorer
from ...training import Model, train
from ..lesson06.explorers import replay


def time_lapse(data: Dataset, **settings: Any) -> Explorer:
    """Train a linear model with :func:`~softmax_utils.train`, and :func:`replay` the run.

    Control: ``step`` (0 to the last step, at first 0).

    Args:
        data: A :class:`~softmax_utils.datasets.Dataset` of square images. Its test split is unused.
        **settings: Passed to :func:`~softmax_utils.train`. Do not give ``hidden`` or ``callback``.
    """
    path = []

    def keep(step: int, model: Model) -> None:
        path.append(np.vstack([model.weights[0], model.biases[0]]))

    Z = train(*data.train, callback=keep, **settings).standardize(data.validation.X)
    return replay(path, np.column_stack([Z, np.ones(len(Z))]), data.validation.y, data.class_names)
