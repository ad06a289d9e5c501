import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import CEILING, breaks_down, shares
from ...checker.rules import NUMPY_ALONE
from ...maths.probabilities import softmax
from ..shared.cases import awkward_scores, floats, normal, ordinary_scores, shapes

WEIGHTS, SHIFTING = "09 Class weights", "09 Move the scores instead"
BINARY = "09 Binary cross-entropy"


def balanced_weights(labels: np.ndarray, K: int) -> np.ndarray:
    counts = np.bincount(labels, minlength=K)
    occurs = counts > 0
    each_total = len(labels) / occurs.sum()  # so that all the examples together weigh N
    weights = np.zeros(K)
    weights[occurs] = each_total / counts[occurs]
    return weights


def _from_counts(formula: Function) -> Function:
    """The weights when `formula(counts, N, K)` gives those of the classes that occur."""

    def answer(labels: np.ndarray, K: int) -> np.ndarray:
        counts = np.bincount(labels, minlength=K)
        return np.where(counts > 0, formula(counts, len(labels), K), 0)

    return answer


def _every_class(rng: Generator) -> list[Case]:
    drawn = [(np.append(np.arange(K), rng.geometric(0.5, N) % K), K) for N, K in shapes(rng)]
    return [(np.array([0, 0, 0, 1]), 2), *((rng.permutation(labels), K) for labels, K in drawn)]


def _absent_classes(rng: Generator) -> list[Case]:
    cases = [(np.array(labels), 3) for labels in ([0], [2, 2], [0, 0, 1], [0, 2, 2], [0, 1, 2])]
    cases += [(rng.integers(0, K, N), K + 2) for N, K in shapes(rng)]
    return [*cases, (np.repeat([0, 1], [20_000, 1]), 2)]


BALANCED_WEIGHTS = Exercise(
    solution=balanced_weights,
    explanation="The N examples should weigh N in all, shared equally among the classes that "
    "occur. A class then shares its part among its own examples. If every class occurs, this is "
    "N / (K * count).",
    hints=[
        "np.bincount(labels, minlength=K) counts each class.",
        "What should each class's examples weigh in total? Divide that by their number.",
    ],
    ordinary=_every_class,
    awkward=_absent_classes,
    mistakes=[
        Mistake(
            says="The proportions are right, but the scale is not. It is the examples' weights, "
            "weights[labels], whose mean should be 1.",
            section=WEIGHTS,
            sign=lambda e: not e.subtle and np.allclose(shares(e.got), shares(e.expected)),
        ),
        Mistake(
            says="Common classes get the larger weights. A weight goes as one over the count.",
            section=WEIGHTS,
            like=[_from_counts(lambda n, N, K: n / N), _from_counts(lambda n, N, K: n * K / N)],
        ),
        Mistake(
            says="The total is shared among all K classes. Share it among those that occur.",
            section=WEIGHTS,
            like=[_from_counts(lambda n, N, K: N / (K * n))],
        ),
        Mistake(
            says="Classes that do not occur are left out. Count with minlength=K.",
            section=WEIGHTS,
            like=[
                lambda y, K: balanced_weights(y, y.max() + 1),
                lambda y, K: balanced_weights(y, K)[np.unique(y)],
                lambda y, K: len(y) / (K * np.bincount(y)),
            ],
        ),
        Mistake(
            says="A class that never occurs should get a weight of exactly 0.",
            section=WEIGHTS,
            sign=lambda e: np.any((e.expected == 0) & (e.got != 0)),
        ),
    ],
)


def binary_loss(scores: np.ndarray, targets: np.ndarray) -> float:
    if_yes = np.logaddexp(0, -scores)  # -log sigmoid(z), with no probability formed
    if_no = np.logaddexp(0, scores)  # -log(1 - sigmoid(z))
    return np.mean(targets * if_yes + (1 - targets) * if_no)


def _binary_with_bugs(scores: np.ndarray, targets: np.ndarray) -> float:
    p = 1 / (1 + np.exp(-scores))
    return -np.mean(targets * np.log(p))


def _with_targets(rng: Generator, cases: list[Case]) -> list[Case]:
    """Hard targets that are all wrong, all right and mixed, and soft ones."""
    return [
        (F, floats(targets))
        for (F,) in cases
        for targets in (F < 0, F > 0, rng.integers(0, 2, F.shape), rng.random(F.shape).round(2))
    ]


BINARY_LOSS = Exercise(
    solution=binary_loss,
    starter=_binary_with_bugs,
    explanation="A target of 0 must cost something too, or answering yes to everything is free. "
    "Each term is a log-sum-exp of two numbers, so np.logaddexp computes it from the score.",
    hints=[
        "What does the loss make of a score of 10 whose target is 0?",
        "-log(sigmoid(z)) is log(1 + exp(-z)). What happens to it at z = -800?",
    ],
    ordinary=lambda rng: _with_targets(rng, ordinary_scores(rng)),
    awkward=lambda rng: _with_targets(rng, awkward_scores(rng)),
    rules=[NUMPY_ALONE],
    mistakes=[
        Mistake(
            says="Only the yes term is there. Add the no term, (1 - targets) * -log(1 - p).",
            section=BINARY,
            like=[_binary_with_bugs],
        ),
        Mistake(
            says="The yes and no terms are swapped.",
            section=BINARY,
            like=[lambda F, t: binary_loss(-F, t)],
        ),
        Mistake(
            says="The labels' losses are summed. The task asks for the mean over all the entries.",
            section=BINARY,
            like=[
                lambda F, t: F.shape[1] * binary_loss(F, t),
                lambda F, t: F.size * binary_loss(F, t),
            ],
        ),
        Mistake(
            says="Targets are treated as 0 or 1, but may lie between. Weigh the two terms by "
            "targets and 1 - targets.",
            section=BINARY,
            like=[
                lambda F, t: binary_loss(F, floats(t == 1)),
                lambda F, t: binary_loss(F, floats(t > 0.5)),
                lambda F, t: binary_loss(F, floats(t > 0)),
                lambda F, t: np.logaddexp(0, (1 - 2 * t) * F).mean(),
            ],
        ),
        CEILING,
        Mistake(
            says="exp overflows, or the sigmoid rounds to 0 or 1 before the log. "
            "np.logaddexp(0, z) gives log(1 + exp(z)) safely.",
            section=BINARY,
            sign=breaks_down,
        ),
    ],
)


def change_shares(P: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    weighted = P * (new / old)  # divide out the old prior, and multiply in the new
    return weighted / weighted.sum(axis=1, keepdims=True)


def _moves(rng: Generator, batches: list[Case], spread: float) -> list[Case]:
    return [(softmax(F), *softmax(rng.uniform(-spread, 0, (2, F.shape[1])))) for (F,) in batches]


def _awkward_moves(rng: Generator) -> list[Case]:
    rare, even = floats([1e-20, 1]), floats([0.5, 0.5])
    pairs = [(rare, even), (even, rare), (even, even), (rare[::-1], rare)]
    cases = [
        (floats([p]), old, new) for p in ([1, 0], [0.5, 0.5], [1e-30, 1]) for old, new in pairs
    ]
    return cases + _moves(rng, awkward_scores(rng), 40)


CHANGE_SHARES = Exercise(
    solution=change_shares,
    explanation="By Bayes' rule a probability is proportional to its class's share, and the rest "
    "does not depend on the shares. So multiply by new / old, and make each row sum to 1 again. "
    "In scores, that is adding log(new) - log(old).",
    hints=["Which factor of Bayes' rule changes?", "Do your rows still sum to 1?"],
    ordinary=lambda rng: (
        [(floats([[0.5, 0.5]]), floats([0.8, 0.2]), floats([0.4, 0.6]))]
        + _moves(rng, [(normal(rng, *shape) / 2,) for shape in shapes(rng)], 2)
    ),
    awkward=_awkward_moves,
    floor=1e-250,
    mistakes=[
        Mistake(
            says="The rows no longer sum to 1. Divide each by its own sum, with keepdims=True.",
            section=SHIFTING,
            like=[
                lambda P, old, new: P * new / old,
                lambda P, old, new: shares(P * new / old, 0),
                lambda P, old, new: shares(P * new / old, None),
                lambda P, old, new: shares(P * new / old, 1, keepdims=False),
            ],
        ),
        Mistake(
            says="The old and the new shares are swapped.",
            section=SHIFTING,
            like=[lambda P, old, new: change_shares(P, new, old)],
        ),
        Mistake(
            says="Only one set of shares is used. Divide by the old, and multiply by the new.",
            section=SHIFTING,
            like=[lambda P, old, new: shares(P * new), lambda P, old, new: shares(P / old)],
        ),
        Mistake(
            says="The correction is added to probabilities. It is added to scores, as a logarithm, "
            "or multiplies probabilities.",
            section=SHIFTING,
            like=[
                lambda P, old, new: softmax(P + np.log(new / old)),
                lambda P, old, new: P + new - old,
                lambda P, old, new: softmax(P * new / old),
            ],
        ),
        Mistake(
            says="An epsilon or a clip changes a zero, a tiny probability or a tiny share. "
            "Multiplying and dividing need neither.",
            section=SHIFTING,
            sign=lambda e: e.subtle and np.isfinite(e.got).all(),
        ),
    ],
)
