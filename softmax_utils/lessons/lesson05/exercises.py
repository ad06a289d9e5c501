import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import linear_mistakes, one_hot, picked
from ...checker.rules import NO_LOOP
from ..shared.cases import (
    HUGE,
    awkward_labelled,
    awkward_linear,
    floats,
    normal,
    ordinary_labelled,
    ordinary_linear,
    small_shapes,
)

HINGE, SUBGRADIENT = "05 The hinge loss", "05 Its subgradient"
VECTORIZE = "05 Vectorize, one step at a time"


def _gaps(F: np.ndarray, y: np.ndarray, at_true_class: float = -np.inf) -> np.ndarray:
    """How far each class is ahead of the true one."""
    return np.where(one_hot(F, y), at_true_class, F - picked(F, y)[:, None])


def _best_rival(F: np.ndarray, y: np.ndarray, at_true_class: float = -np.inf) -> np.ndarray:
    return np.where(one_hot(F, y), at_true_class, F).max(axis=1)


def worst_violation(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    rows = np.arange(len(labels))
    violations = np.maximum(0, scores - scores[rows, labels][:, None] + 1)
    violations[rows, labels] = 0  # the true class is no rival of its own
    return violations.max(axis=1)


WORST_VIOLATION = Exercise(
    solution=worst_violation,
    explanation="Broadcasting the true scores as a column gives every violation at once. The true "
    "class would always show 1, so it is zeroed before each row's maximum is taken.",
    hints=[
        "Build the (N, K) matrix of violations first.",
        "What does that matrix hold at the true class?",
    ],
    ordinary=lambda rng: [(floats([[5, 0, 0]]), np.array([0])), *ordinary_labelled(rng)],
    awkward=awkward_labelled,
    rules=[NO_LOOP],
    mistakes=[
        Mistake(
            says="The true class is counted, so no result is below the margin, 1.",
            section=HINGE,
            like=[lambda F, y: _gaps(F, y, 0).max(1) + 1],
        ),
        Mistake(
            says="This is the sum of the violations, not the largest.",
            section=HINGE,
            like=[lambda F, y: np.maximum(0, _gaps(F, y) + 1).sum(1)],
        ),
        Mistake(
            says="A violation is never negative: the max(0, ...) is missing.",
            section=HINGE,
            like=[lambda F, y: _gaps(F, y).max(1) + 1],
        ),
        Mistake(
            says="The margin is missing or has the wrong sign. A violation is f_j - f_y + 1.",
            section=HINGE,
            like=[
                lambda F, y: np.maximum(0, _gaps(F, y).max(1)),
                lambda F, y: np.maximum(0, _gaps(F, y).max(1) - 1),
            ],
        ),
        Mistake(
            says="The gap is the wrong way round. A violation is the rival's score less the true "
            "one, plus 1.",
            section=HINGE,
            like=[lambda F, y: worst_violation(-F, y)],
        ),
        Mistake(
            says="The true score is replaced by 0, which then beats any negative rival. Use "
            "-np.inf, or zero its violation instead.",
            section=HINGE,
            like=[lambda F, y: np.maximum(0, _best_rival(F, y, 0) - picked(F, y) + 1)],
        ),
        Mistake(
            says="The second-highest score is the best rival only when the true class is highest.",
            section=HINGE,
            like=[lambda F, y: np.maximum(0, np.sort(F)[:, -2] - picked(F, y) + 1)],
        ),
        Mistake(
            says="The true scores are broadcast across the columns. Make them a column, [:, None].",
            section=VECTORIZE,
            like=[lambda F, y: (np.maximum(0, F - picked(F, y) + 1) * (1 - one_hot(F, y))).max(1)],
        ),
        Mistake(
            says="The maximum runs down the columns. Each row should give one number: use axis=1.",
            section=VECTORIZE,
            like=[lambda F, y: np.maximum(0, _gaps(F, y) + 1).max(0)],
        ),
        Mistake(
            says="A rival that ties with the true class is taken for it. Pick the true class by "
            "its label, not by its value.",
            section=VECTORIZE,
            sign=lambda e: e.subtle and np.any((e.expected == 1) & (e.got < 1)),
        ),
        Mistake(
            says="A finite constant hides the true class only while the scores are smaller than "
            "it. Use -np.inf.",
            section=VECTORIZE,
            sign=lambda e: (
                e.subtle and abs(e.arguments[0]).max() > 999 and np.all(e.got >= e.expected)
            ),
        ),
    ],
)


def svm_loss(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    violations[rows, y] = 0  # first bug: the true class was counted
    G = (violations > 0).astype(float)
    G[rows, y] = -G.sum(axis=1)
    loss = violations.sum() / len(y) + reg * np.sum(W**2)
    return loss, X.T @ G / len(y) + 2 * reg * W  # second bug: the 2 was missing


def _svm_with_bugs(
    W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float
) -> tuple[float, np.ndarray]:
    scores, rows = X @ W, np.arange(len(y))
    violations = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    G = (violations > 0).astype(float)
    G[rows, y] -= G.sum(axis=1)
    loss = violations.sum() / len(y) + reg * np.sum(W**2)
    return loss, X.T @ G / len(y) + reg * W


def _svm_from(
    pull: Function = lambda count: -count, margin: float = 1, push: Function = np.sign
) -> Function:
    """`pull` gives the true class's gradient from the sum of its rivals' `push`."""

    def answer(W: np.ndarray, X: np.ndarray, y: np.ndarray, reg: float) -> tuple[float, np.ndarray]:
        violations = np.maximum(0, _gaps(X @ W, y) + margin)
        G = push(violations)
        G = np.where(one_hot(G, y), pull(G.sum(axis=1, keepdims=True)), G)
        return violations.sum() / len(y) + reg * np.sum(W**2), X.T @ G / len(y) + 2 * reg * W

    return answer


def _off_the_kinks(cases: list[Case]) -> list[Case]:
    """On a kink several gradients are right."""
    return [case for case in cases if abs(_gaps(case[1] @ case[0], case[2]) + 1).min() > 1e-6]


SVM_LOSS = Exercise(
    solution=svm_loss,
    starter=_svm_with_bugs,
    explanation="The true class is no rival of its own, so its violation is set to 0. The penalty "
    "reg * sum(W**2) has the gradient 2 * reg * W.",
    hints=[
        "Test the loss on a classifier that is right by a wide margin. It should be 0.",
        "Test the gradient with X = 0 and a large reg, so that only the penalty is left.",
    ],
    ordinary=lambda rng: _off_the_kinks(ordinary_linear(rng)),
    awkward=lambda rng: _off_the_kinks(awkward_linear(rng, largest=1e6)),
    floor=1e-8,
    mistakes=[
        *linear_mistakes(svm_loss),
        Mistake(
            says="The true class is counted in the hinge; it always adds the margin, 1.",
            section=HINGE,
            like=[
                lambda W, X, y, reg: (svm_loss(W, X, y, reg)[0] + 1, svm_loss(W, X, y, reg)[1]),
                lambda W, X, y, reg: (
                    svm_loss(W, X, y, reg)[0] + 1 - 1 / len(y),
                    svm_loss(W, X, y, reg)[1],
                ),
            ],
        ),
        Mistake(
            says="The true class's gradient is wrong. It is minus the number of rivals that "
            "violate the margin, not counting itself.",
            section=SUBGRADIENT,
            like=[
                _svm_from(pull=lambda count: -count - 1),
                _svm_from(pull=lambda count: 1 - count),
                _svm_from(pull=lambda count: count),
                _svm_from(pull=lambda count: 0),
                _svm_from(pull=lambda count: -1),
                _svm_from(pull=lambda count: -np.sign(count)),
            ],
        ),
        Mistake(
            says="A rival's gradient is 1 if its violation is above 0, and 0 otherwise, whatever "
            "the violation's size.",
            section=SUBGRADIENT,
            like=[
                _svm_from(push=np.array),
                _svm_from(push=np.ones_like, pull=lambda count: 1 - count),
            ],
        ),
        Mistake(
            says="The margin is missing. A violation is f_j - f_y + 1.",
            section=HINGE,
            like=[_svm_from(margin=0)],
        ),
        Mistake(
            says="A rival that ties with the true class is taken for it. Pick the true class by "
            "its label, not by its value.",
            section=VECTORIZE,
            sign=lambda e: (
                np.any(_gaps(e.arguments[1] @ e.arguments[0], e.arguments[2]) == 0)
                and e.got.ndim == 0
                and e.got < e.expected
            ),
        ),
    ],
)


def scale_to_satisfy(scores: np.ndarray, labels: np.ndarray) -> float:
    is_true = np.arange(scores.shape[1]) == labels[:, None]
    best_rivals = np.where(is_true, -np.inf, scores).max(axis=1)
    smallest_lead = np.min(scores[is_true] - best_rivals)
    return 1 / smallest_lead if smallest_lead > 0 else np.inf  # no c rescues a tie or a mistake


def _separated(rng: Generator, scale: float = 1) -> list[Case]:
    """Batches in which every row is right."""
    batches = [normal(rng, *shape) for shape in [*small_shapes(rng), (40, 3), (3, 40)]]
    clear = [F for F in batches if _gaps(F, F.argmax(1)).max() < 0]
    return [(scale * F, F.argmax(axis=1)) for F in clear]


def _ordinary_scalings(rng: Generator) -> list[Case]:
    rows = [[2, 0], [-1, -3], [1, 3], [0.5, 0, -4]]
    cases = [(floats([row]), np.array([0])) for row in rows]
    cases.append((floats([[2, 0], [0, 2]]), np.array([0, 0])))
    for F, y in _separated(rng):
        spoiled = y.copy()
        spoiled[rng.integers(len(y))] += 1
        cases += [(F, y), (F, spoiled % F.shape[1])]
    return cases


def _awkward_scalings(rng: Generator) -> list[Case]:
    scaled = [case for scale in (1e-12, 1e-100, *HUGE) for case in _separated(rng, scale)[::4]]
    return [*awkward_labelled(rng), *scaled]


def _from_leads(formula: Function, at_true_class: float = -np.inf) -> Function:
    return lambda F, y: formula(picked(F, y) - _best_rival(F, y, at_true_class))


def _inverse(lead: float) -> float:
    return 1 / lead if lead > 0 else np.inf


SCALE_TO_SATISFY = Exercise(
    solution=scale_to_satisfy,
    explanation="Scaling the scores by c scales every lead by c. All are at least 1 as soon as the "
    "smallest is, so c = 1 / smallest lead. A lead of 0 or less cannot be rescued.",
    hints=[
        "The hinge is 0 when each true score leads its best rival by at least 1.",
        "Find the smallest lead in the batch. What does multiplying by c do to it?",
    ],
    ordinary=_ordinary_scalings,
    awkward=_awkward_scalings,
    floor=0,
    mistakes=[
        Mistake(
            says="The true class is taken for its own rival, so every lead is 0.",
            section=HINGE,
            like=[lambda F, y: np.inf],
        ),
        Mistake(
            says="This is the smallest lead itself. c must stretch that lead to 1.",
            section=HINGE,
            like=[_from_leads(lambda leads: leads.min() if leads.min() > 0 else np.inf)],
        ),
        Mistake(
            says="Every row must reach the margin, so the smallest lead decides, not the largest "
            "or the mean.",
            section=HINGE,
            like=[
                _from_leads(lambda leads: 1 / leads.max() if leads.min() > 0 else np.inf),
                _from_leads(lambda leads: 1 / leads.mean() if leads.min() > 0 else np.inf),
                _from_leads(lambda leads: _inverse(leads.max())),
            ],
        ),
        Mistake(
            says="c may be less than 1: if every lead is above the margin, the scores can shrink.",
            section=HINGE,
            like=[_from_leads(lambda leads: max(1, _inverse(leads.min())))],
        ),
        Mistake(
            says="The true score is replaced by 0, which beats any negative rival. Use -np.inf.",
            section=HINGE,
            like=[_from_leads(lambda leads: _inverse(leads.min()), at_true_class=0)],
        ),
        Mistake(
            says="A tie is no lead: scaling leaves it at 0, so the result is np.inf.",
            section=HINGE,
            sign=lambda e: e.subtle and _gaps(*e.arguments).max() == 0,
        ),
        Mistake(
            says="If even one row's true class trails a rival, no positive c helps, and the result "
            "is np.inf. Test the smallest lead before you divide.",
            section=HINGE,
            sign=lambda e: np.isinf(e.expected),
        ),
        Mistake(
            says="A tiny lead is still a lead, and a huge one needs a tiny c. An epsilon, a "
            "tolerance or a finite constant for the true class spoils one or the other.",
            section=HINGE,
            sign=lambda e: e.subtle,
        ),
    ],
)
