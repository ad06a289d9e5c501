import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import (
    OUT_OF_RANGE,
    ROWS,
    SHIFT,
    TIED_MAXIMA,
    breaks_down,
    row_max,
    shares,
    shift_mistakes,
)
from ..shared.cases import HUGE, awkward_scores, floats, normal, ordinary_scores

LOG_SUM_EXP, CONFIDENT = "02 Log-sum-exp", "02 Confident predictions"


def softmax(scores: np.ndarray) -> np.ndarray:
    top = scores.max(axis=1, keepdims=True)  # (N, 1): one maximum for each row
    terms = np.exp(scores - top)
    return terms / terms.sum(axis=1, keepdims=True)


def _softmax_with_bugs(scores: np.ndarray) -> np.ndarray:
    terms = np.exp(scores - np.max(scores))
    return terms / np.sum(terms, axis=1)


SOFTMAX = Exercise(
    solution=softmax,
    starter=_softmax_with_bugs,
    explanation="Each row needs its own maximum, so that its largest term is 1 and its sum cannot "
    "be 0. keepdims leaves both reductions as (N, 1) columns, which broadcast along the rows.",
    hints=[
        "There is one bug in each line. Try [[0, 1], [1000, 1001]], then a batch of shape (2, 3).",
        "Both the maximum and the sum should have shape (N, 1).",
    ],
    ordinary=ordinary_scores,
    awkward=awkward_scores,
    floor=1e-300,
    mistakes=[
        *shift_mistakes(
            lambda top: lambda F: shares(np.exp(F - top(F))),
            lambda top: lambda F: np.nan_to_num(shares(np.exp(F - top(F)))),
        ),
        Mistake(
            says="It normalizes along the wrong axis. Each row should sum to 1.",
            section=ROWS,
            like=[
                lambda F: softmax(F.T).T,
                lambda F: shares(np.exp(F), None),
                lambda F: shares(np.exp(F - row_max(F)), 0),
                lambda F: shares(np.exp(F - row_max(F)), None),
            ],
        ),
        Mistake(
            says="keepdims=True is missing, so one value per row is broadcast across the columns.",
            section=ROWS,
            like=[
                _softmax_with_bugs,
                lambda F: shares(np.exp(F - F.max(1)), 1, keepdims=False),
                lambda F: shares(np.exp(F - row_max(F)), 1, keepdims=False),
                lambda F: shares(np.exp(F - F.max(1))),
            ],
        ),
        Mistake(
            says="Each column's maximum is subtracted, which changes the gaps within a row.",
            section=ROWS,
            like=[lambda F: softmax(F - F.max(0))],
        ),
        Mistake(
            says="The scores are divided by their maximum, which changes their gaps. Subtract it.",
            section=SHIFT,
            like=[lambda F: softmax(F / row_max(F)), lambda F: softmax(F / row_max(abs(F)))],
        ),
        OUT_OF_RANGE,
    ],
)


def log_mean_exp(scores: np.ndarray) -> np.ndarray:
    top = scores.max(axis=1, keepdims=True)
    mean = np.exp(scores - top).mean(axis=1)  # between 1/K and 1
    return top[:, 0] + np.log(mean)  # put back what the shift took out


def _log_mean_exp_after(top: Function) -> Function:
    return lambda F: (top(F) + np.log(np.exp(F - top(F)).mean(1, keepdims=True)))[:, 0]


LOG_MEAN_EXP = Exercise(
    solution=log_mean_exp,
    explanation="Take each row's maximum m out of the mean as a factor e^m. Its logarithm is m, "
    "and what is left lies between 1/K and 1. This equals log-sum-exp less log K.",
    hints=[
        "Shift each row by its own maximum.",
        "Unlike softmax, this changes under a shift. Put back what you took out.",
    ],
    ordinary=ordinary_scores,
    awkward=awkward_scores,
    mistakes=[
        *shift_mistakes(_log_mean_exp_after),
        Mistake(
            says="The maximum is subtracted but not added back.",
            section=LOG_SUM_EXP,
            like=[lambda F: log_mean_exp(F) - F.max(1), lambda F: log_mean_exp(F) - 2 * F.max(1)],
        ),
        Mistake(
            says="This is the sum, not the mean.",
            section=LOG_SUM_EXP,
            like=[lambda F: log_mean_exp(F) + np.log(F.shape[1])],
        ),
        Mistake(
            says="The factor 1/K belongs inside the logarithm. Outside, it becomes - log K.",
            section=LOG_SUM_EXP,
            like=[
                lambda F: (log_mean_exp(F) + np.log(F.shape[1])) / F.shape[1],
                lambda F: F.max(1) + np.log(np.exp(F - row_max(F)).sum(1)) / F.shape[1],
                lambda F: log_mean_exp(F) + 2 * np.log(F.shape[1]),
                lambda F: log_mean_exp(F) + np.log(F.shape[1]) - F.shape[1],
            ],
        ),
        Mistake(
            says="The sum is divided by the wrong count. It has K terms, and K is scores.shape[1].",
            section=LOG_SUM_EXP,
            like=[
                lambda F: log_mean_exp(F) + np.log(F.shape[1] / len(F)),
                lambda F: log_mean_exp(F) - np.log(len(F)),
            ],
        ),
        Mistake(
            says="This is the mean of the scores. The mean must come between exp and log.",
            section=LOG_SUM_EXP,
            like=[lambda F: F.mean(1)],
        ),
        Mistake(
            says="It runs down the columns. Each row should give one number: use axis=1.",
            section=ROWS,
            like=[lambda F: log_mean_exp(F.T)],
        ),
        Mistake(
            says="The maxima are still an (N, 1) column when they are added back, so broadcasting "
            "gives (N, N). Flatten them first.",
            section=ROWS,
            like=[lambda F: row_max(F) + (log_mean_exp(F) - F.max(1))],
        ),
        Mistake(
            says="keepdims=True is missing, so each row's maximum is broadcast across the columns.",
            section=ROWS,
            like=[lambda F: F.max(1) + np.log(np.exp(F - F.max(1)).mean(1))],
        ),
        Mistake(
            says="The sum has an extra term, exp(0) = 1. The log of an empty sum is -inf.",
            section=LOG_SUM_EXP,
            like=[lambda F: np.logaddexp(log_mean_exp(F), -np.log(F.shape[1]))],
        ),
        OUT_OF_RANGE,
        TIED_MAXIMA,
    ],
)


def log_sigmoid(x: np.ndarray) -> np.ndarray:
    other = np.exp(-np.abs(x))  # at most 1, so it cannot overflow
    return np.minimum(x, 0) - np.log1p(other)  # log1p keeps the digits of a tiny term


def _awkward_sigmoids(rng: Generator) -> list[Case]:
    sizes = [40, 800, 20, 200, 600, 1e-9, *HUGE]
    alone = [floats([sign * size]) for size in sizes for sign in (1, -1)]
    together = [floats([-800, 40]), np.linspace(-50, 50, 101), 100 * normal(rng, 3, 4)]
    return [(x,) for x in [floats([0]), *alone, *together]]


LOG_SIGMOID = Exercise(
    solution=log_sigmoid,
    explanation="It is the log-softmax of the pair (x, 0). The maximum is max(x, 0), which leaves "
    "a shifted score of min(x, 0) and one other term, exp(-|x|). That term cannot overflow, and "
    "log1p keeps its digits.",
    hints=[
        "sigmoid(x) is the first entry of softmax([x, 0]).",
        "Treat x > 0 and x < 0 apart, so that exp only sees negative numbers.",
        "For x > 0 it is -log1p(exp(-x)). For x < 0 it is x - log1p(exp(x)).",
    ],
    ordinary=lambda rng: (
        [(floats([1]),), (floats([-2]),), (floats([-1, 3]),)]
        + [(normal(rng, *shape),) for shape in [(9,), (2, 3), (3, 3), (2, 2, 3)]]
    ),
    awkward=_awkward_sigmoids,
    floor=1e-300,
    mistakes=[
        Mistake(
            says="exp(-x) overflows when x is very negative. There, use x - log1p(exp(x)).",
            section=SHIFT,
            like=[lambda x: -np.log1p(np.exp(-x))],
        ),
        Mistake(
            says="The sigmoid is computed first, and rounds to 0 or to 1 before the log is taken.",
            section=LOG_SUM_EXP,
            like=[lambda x: np.log(np.exp(log_sigmoid(x)))],
        ),
        Mistake(
            says="x - log(1 + exp(x)) suits negative x only. For large x its terms cancel, and "
            "exp overflows.",
            section=CONFIDENT,
            like=[lambda x: x - np.log1p(np.exp(x))],
        ),
        Mistake(
            says="This is log sigmoid(-x): the sign of x is flipped.",
            section=LOG_SUM_EXP,
            like=[lambda x: log_sigmoid(-x), lambda x: -log_sigmoid(-x)],
        ),
        Mistake(
            says="The shifted score is wrong or missing. It is min(x, 0): x itself for negative "
            "x, and 0 otherwise.",
            section=LOG_SUM_EXP,
            like=[
                lambda x: log_sigmoid(abs(x)),
                lambda x: log_sigmoid(abs(x)) + np.maximum(x, 0),
                lambda x: log_sigmoid(abs(x)) - np.minimum(x, 0),
                lambda x: log_sigmoid(abs(x)) + x,
            ],
        ),
        Mistake(
            says="x = 0 belongs to neither branch, or to both. There the result is -log 2.",
            section=LOG_SUM_EXP,
            sign=lambda e: e.subtle and np.all(e.arguments[0] == 0),
        ),
        Mistake(
            says="exp overflows, or the log gets a 0. Give exp only -|x|, which is never positive.",
            section=SHIFT,
            sign=breaks_down,
        ),
        Mistake(
            says="A clip or an epsilon puts a floor under the result, which should follow x down.",
            section=LOG_SUM_EXP,
            sign=lambda e: e.subtle and np.any((e.expected < -10) & (e.got > 0.999 * e.expected)),
        ),
        Mistake(
            says="For large x the result is about -exp(-x), and its digits are lost: 1 + tiny "
            "rounds to 1, or two large terms cancel. Use log1p(exp(-x)), with no cut-off.",
            section=CONFIDENT,
            sign=lambda e: e.subtle and np.all(e.arguments[0] > 10),
        ),
    ],
)
