"""Every figure, with inputs that all differ, and what must appear under each of its labels.

A key is a panel's number, then words from its title or axis labels, then one of the marks that
`test_figures.marks` finds: a name from the legend, a text, or a kind such as "numbers" or "dots".
"""

from types import SimpleNamespace

import numpy as np

from softmax_utils import softmax
from softmax_utils.calibration import Reliability

x = np.array([1.0, 2.0, 3.0])
a, b, c = np.array([[0.1, 0.2, 0.7], [0.5, 0.3, 0.2], [0.25, 0.6, 0.15]])
A, B, C = np.array([[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]], [[0.5, 0.5], [1, 0]]])
POINTS, IMAGES = np.array([[-3.0, 0], [0, 3], [3, -1]]), np.array([[255, 0, 0, 0], [0, 9, 9, 0]])
BINS = Reliability(np.array([0.6, 0.9]), np.array([0.5, 1.0]), np.array([0.25, 0.75]))
HISTORY = {"loss": a, "accuracy": b, "validation_loss": c, "validation_accuracy": x}


def xy(xs, ys):
    return np.column_stack([xs, ys])


FIGURES = {
    "confidence": (({"sure": a, "torn": b}, "uvw"), {"0 sure|numbers": a, "1 torn|numbers": b}),
    "exponential": (
        ([0, 1],),
        {"0 $e^f$|dots": xy([0, 1], [1, np.e]), "0 score|texts": "1.00 2.72"},
    ),
    "softmax_steps": (
        (x,),
        {"0 Scores|numbers": x, "1 Exponentiate|numbers": np.exp(x), "2 30.19|numbers": softmax(x)},
    ),
    "sigmoid": ((x, xy(a, b)), {"0 lead|class 0": xy(x, a), "0 probability|class 1": xy(x, b)}),
    "linear_classifier": (
        ([[1, 2]], [[1, 0], [-1, 0]]),
        {
            "0 Examples|numbers": [1, 2],
            "1 Weights|numbers": [1, 0, -1, 0],
            "2 Scores|numbers": [-1, 0],
            "3 Probabilities|numbers": [0.27, 0.73],
        },
    ),
    "probability_maps": (
        (POINTS, [2, 0, 1], {"mine": lambda X: softmax(X @ POINTS[[1, 2, 0]].T)}),
        {"0 mine|class 2": POINTS[:1], "0 feature 0|class 0": POINTS[1:2]},
    ),
    "exp_ranges": (
        ({"float16": (-17.3, 11.1)},),
        {"0 score|−17.30": [-29.3, 0], "0 |11.10": [23.1, 0]},
    ),
    "smooth_maximum": (
        (x - 2, a),
        {"0 score|LSE$(f_0, 0)$": xy(x - 2, a), "0 value|max$(f_0, 0)$": xy(x - 2, [0, 0, 1])},
    ),
    "log_softmax_errors": (
        (x, {"one": xy(a, b), "two": xy(c, a)}),
        {"0 Leading|one": xy(x, a), "0 error|two": xy(x, c), "1 Trailing|one": xy(x, b)},
    ),
    "negative_log": (
        ([0.5],),
        {
            r"0 $p_y$|$-\log p_y$": lambda p: -np.log(p),
            r"0 value|$\log p_y$": np.log,
            "0 |dots": [[0.5, np.log(2)]],
        },
    ),
    "likelihood": (
        (x, a, b),
        {"0 likelihood|line": xy(x, a), "1 mean loss|line": xy(x, b), "1 |dots": [[3, 0.2]]},
    ),
    "entropy_and_divergence": (
        (a, x, 0.5),
        {
            "0 nats|cross-entropy H$(q, p)$": xy(a, x),
            "0 |KL divergence": [0.5, 3],
            "0 |entropy H$(q)$": [0, 0.5],
        },
    ),
    "epsilon_ceiling": (
        (x, a, b),
        {"0 loss|from scores": xy(x, a), "0 |with an epsilon": xy(x, b)},
    ),
    "penalty": (
        (x, b, a),
        {"0 factor|objective $J$": xy(x, a + b), "0 |mean loss": xy(x, b), "0 |penalty": xy(x, a)},
    ),
    "weight_gradient": (
        ([[1, 2]], [[0.5, -1]]),
        {"0 $X^|numbers": [1, 2], "1 P - Y|numbers": [0.5, -1], "2 dW|numbers": [0.5, -1, 1, -2]},
    ),
    "difference_errors": ((x, {"u": a, "v": b}), {"0 step|u": xy(x, a), "0 error|v": xy(x, b)}),
    "learning_speed": (
        (x, {"u": a, "v": b}, {"u": c, "v": a}),
        {"0 slope|u": xy(x, a), "0 lead|v": xy(x, b), "1 probability|u": xy(x - 1, c)},
    ),
    "loss_shapes": ((x, a, b), {"0 lead|log-loss": xy(x, a), "0 loss|hinge": xy(x, b)}),
    "timings": (
        (x, {"softmax": {"u": a, "v": b}, "svm": {"u": c}}),
        {"0 Softmax|u": xy(x, a), "0 seconds|v": xy(x, b), "1 SVM|u": xy(x, c)},
    ),
    "memory_layout": ((x, {"u": a, "v": b}), {"0 classes|u": xy(x, a), "0 nano|v": xy(x, b)}),
    "step_sizes": (({"u": a, "v": b},), {"0 u|line": xy(x - 1, a), "1 v|line": xy(x - 1, b)}),
    "refinements": (
        ({"plain": {"u": 1, "v": 2}, "better": {"u": 3, "v": 4}},),
        {"0 Objective|numbers": [1, 2, 3, 4], "0 table|ticks": "u v plain + better"},
    ),
    "principal_axes": (
        (POINTS, np.array([[0.0, 1], [1, 0]])),
        {"0 As given x=column 0|dots": POINTS, "1 Turned x=axis 0|dots": POINTS[:, ::-1]},
    ),
    "learning_curves": (
        (SimpleNamespace(history=HISTORY, loss="svm"),),
        {
            "0 loss|training": xy(x, a),
            "0 epoch|validation": xy(x, c),
            "1 accuracy|training": xy(x, b),
            "1 |validation": xy(x, x),
        },
    ),
    "search": (
        ([1, 2], [3, 4], A),
        {"0 accuracy|numbers": 100 * A, "0 x=reg y=step_size|ticks": "3 4 1 2"},
    ),
    "seeds": (
        ({"svm": [0.8]},),
        {"0 x=validation accuracy|dots": [[0.8, -0.2]], "0 |y ticks": "SVM"},
    ),
    "confusion": (
        (np.array([[5, 1], [0, 3]]), "uv"),
        {"0 x=predicted class y=true class|numbers": [5, 1, 0, 3]},
    ),
    "gallery": ((IMAGES, ["u", "v"], "alt text"), {"0 u|shades": [0, 255, 255, 255]}),
    "templates": ((IMAGES.T, "uv"), {"0 |u": [0.5, 0.16], "0 |v": [1.5, 0.16]}),
    "reliability": (
        ({"mine": BINS},),
        {"0 mine x=confidence y=accuracy|dots": xy([0.6, 0.9], [0.5, 1]), "0 |texts": "ECE 0.100"},
    ),
    "relu": (([-1, 2],), {"0 input|dots": [[-1, 0], [2, 2]], "0 |line": lambda A: A * (A > 0)}),
    "network": (
        ([[1, 2]], [[3], [4]], {"x": [5], "A": [6, 7], "H": [8, 9], "F": [10]}),
        {"0 |× 2": [0.33, -0.165], "0 |× 4": [2.33, -0.335], "0 |7": [1, -0.5], "0 |8": [2, 0.5]},
    ),
    "class_sizes": (("uv", [9, 2]), {"0 images|numbers": [9, 2]}),
    "recalls": (
        ("uvw", {"one": a, "two": b}),
        {"0 Recall|numbers": 100 * np.array([a, b]), "0 |y ticks": "one two"},
    ),
    "token_losses": ((["uv", "w"], A), {"0 x=time y=batch|texts": "u 0.10 v 0.90 w 0.20 pad 0.80"}),
    "students": (
        (x, {"u": a, "v": b}, 0.4),
        {
            "0 temperature|u": xy(x, a),
            "0 accuracy|v": xy(x, b),
            "0 |from the labels": xy([0, 1], [0.4, 0.4]),
        },
    ),
    "score_scaling": (
        (x, {"u": a, "v": b}, {"u": c}),
        {"0 deviation|u": xy(x, a), "0 |v": xy(x, b), "1 largest|u": xy(x, c)},
    ),
    "attention_maps": (
        ({"u": A, "v": B}, "pq"),
        {"0 u x=key y=query|numbers": A, "1 v|numbers": B},
    ),
    "frequencies": ((a, {"u": b}), {"0 Softmax|numbers": a, "1 u|numbers": b}),
}
