from collections.abc import Sequence
from functools import partial

import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import bar_panel, bars, listed, row_bars, row_panel
from ...drawing.sliders.controls import score_sliders, slider
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.inputs import as_class_weights
from ...maths.probabilities import softmax

SHARES = 0, 1.2


def correcting_shares(
    scores: np.ndarray, labels: np.ndarray, shares: np.ndarray, names: Sequence[str]
) -> Explorer:
    """Take some of the logarithms of the training shares off fixed scores.

    Control: ``strength`` (0 to 3, at first 0), which multiplies those logarithms.

    Args:
        scores: A model's scores, (N, K).
        labels: The true classes, from 0 to K - 1, (N,). Each class must occur.
        shares: Each class's share of the training data, (K,). They are above 0 and sum to 1.
        names: The name of each of the K classes.
    """
    mixes = ["long\ntail", "balanced"]
    shares = as_class_weights(shares, len(names), "shares")
    return Explorer(
        about="The recall of each class, and the accuracy on long-tailed and on balanced data.",
        controls={"strength": slider("Factor", 0, 0, 3, 0.1)},
        panels=[
            row_panel(names, "Recall", width=1.5, height=2.9),
            bar_panel(mixes, "Accuracy", limits=SHARES, height=2),
        ],
        draw=partial(_corrected, np.asarray(scores), np.asarray(labels), shares),
        compared=[0, 1],
        cases={
            "Factor 0": {},
            "Factor 1": {"strength": 1},
            "Factor 3": {"strength": 3},
        },
    )


def _corrected(
    scores: np.ndarray, labels: np.ndarray, shares: np.ndarray, strength: float
) -> Frame:
    found = (scores - strength * np.log(shares)).argmax(axis=1) == labels
    recall = np.bincount(labels, found, len(shares)) / np.bincount(labels, None, len(shares))
    accuracy = shares @ recall, recall.mean()
    return Frame(
        [row_bars(recall, "{:.0%}"), bars(accuracy, SHARES, "{:.1%}", c.GREY)],
        "Accuracy {:.1%} on long-tailed data and {:.1%} on balanced data. ".format(*accuracy)
        + f"Recalls {listed(recall, '{:.0%}')}.",
    )


def softmax_or_sigmoids() -> Explorer:
    """The same three scores through one softmax, and through a sigmoid each.

    Controls: the scores ``f0``, ``f1`` and ``f2`` (-5 to 5, at first 4, -4 and -4).
    """
    names, titles = ["coat", "bag", "boot"], ["One softmax", "A sigmoid for each"]
    return Explorer(
        about="Three scores as competing probabilities, and as three separate ones.",
        controls=score_sliders(4, -4, -4, of=names),
        panels=[bar_panel(names, title, "probability", height=2.3) for title in titles],
        draw=_both_ways,
        cases={
            "A coat: 4, −4, −4": {},
            "A coat and a bag: 4, 4, −4": {"f1": 4},
            "Nothing: −4, −4, −4": {"f0": -4},
        },
        compared=[0, 1],
    )


def _both_ways(f0: float, f1: float, f2: float) -> Frame:
    f = np.array([f0, f1, f2], float)
    together, apart = softmax(f), softmax(np.outer(f, [1, 0]))[:, 0]
    said = f"Softmax gives {listed(together)}, and the sigmoids {listed(apart)}."
    return Frame([bars(together, (0, 1.14)), bars(apart, (0, 1.14))], said)
