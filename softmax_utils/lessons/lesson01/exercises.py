import numpy as np
from numpy.random import Generator

from ...checker.exercise import Case, Exercise, Mistake
from ...maths.probabilities import softmax
from ..shared.cases import floats, normal, shapes, small_shapes

DIFFERENCES, TEMPERATURE = "01 Only differences matter", "01 Temperature"
CLASSIFIER, FORMULA = "01 Where softmax sits in a classifier", "01 The formula"


def odds(scores: np.ndarray, a: int, b: int, temperature: float) -> float:
    # The denominators cancel, and e^u / e^v = e^(u - v).
    return np.exp((scores[a] - scores[b]) / temperature)


def _ordinary_odds(rng: Generator) -> list[Case]:
    return [
        (normal(rng, K), *rng.permutation(K)[:2].tolist(), T)
        for _, K in shapes(rng)
        for T in (1.0, 0.5, round(rng.uniform(1.1, 5), 1))
    ]


def _awkward_odds(rng: Generator) -> list[Case]:
    rows = [[-20, 20], [0, 0], [20, 19, -20], *rng.uniform(-20, 20, (3, 4)).round(1)]
    pairs = [(0, 1), (1, 0), (1, 1)]
    return [(floats(f), a, b, T) for f in rows for a, b in pairs for T in (1.0, 0.1, 1000.0)]


ODDS = Exercise(
    solution=odds,
    explanation="Both probabilities have the same denominator, so it cancels, and a ratio of "
    "exponentials is the exponential of a difference. No other class's score matters.",
    hints=[
        "Write p_a / p_b out in full. What cancels?",
        "e^u / e^v = e^(u - v), and each score is divided by the temperature first.",
    ],
    ordinary=_ordinary_odds,
    awkward=_awkward_odds,
    floor=0,
    mistakes=[
        Mistake(
            says="The scores are multiplied by the temperature, not divided.",
            section=TEMPERATURE,
            like=[lambda f, a, b, T: odds(f, a, b, 1 / T)],
        ),
        Mistake(
            says="The temperature has no effect. It divides the scores before exp.",
            section=TEMPERATURE,
            like=[lambda f, a, b, T: odds(f, a, b, 1)],
        ),
        Mistake(
            says="The temperature divides the result of exp. It belongs inside, on the scores.",
            section=TEMPERATURE,
            like=[lambda f, a, b, T: odds(f, a, b, 1) / T],
        ),
        Mistake(
            says="Only one of the two scores is divided by the temperature. Check your brackets.",
            section=TEMPERATURE,
            like=[
                lambda f, a, b, T: np.exp(f[a] - f[b] / T),
                lambda f, a, b, T: np.exp(f[a] / T - f[b]),
            ],
        ),
        Mistake(
            says="The scores are divided by each other. The ratio of the probabilities depends on "
            "their difference.",
            section=DIFFERENCES,
            like=[
                lambda f, a, b, T: f[a] / f[b],
                lambda f, a, b, T: np.exp(f[a] / f[b]),
                lambda f, a, b, T: np.exp(f[a] / f[b] / T),
            ],
        ),
        Mistake(
            says="The ratio is upside down.",
            section=DIFFERENCES,
            like=[lambda f, a, b, T: odds(f, b, a, T)],
        ),
        Mistake(
            says="This is the logarithm of the ratio: exp is missing.",
            section=DIFFERENCES,
            like=[lambda f, a, b, T: (f[a] - f[b]) / T],
        ),
        Mistake(
            says="The gap has lost its sign. If a has the lower score, the ratio is below 1.",
            section=DIFFERENCES,
            like=[lambda f, a, b, T: np.exp(abs(f[a] - f[b]) / T)],
        ),
        Mistake(
            says="This is a difference, where the task asks for the ratio p_a / p_b.",
            section=DIFFERENCES,
            like=[
                lambda f, a, b, T: np.exp(f[a] / T) - np.exp(f[b] / T),
                lambda f, a, b, T: softmax(f / T)[a] - softmax(f / T)[b],
            ],
        ),
        Mistake(
            says="This is a probability, or a's odds against all the rest. The task compares a "
            "with b alone: p_a / p_b.",
            section=DIFFERENCES,
            like=[
                lambda f, a, b, T: softmax(f[[a, b]] / T)[0],
                lambda f, a, b, T: softmax(f / T)[a],
                lambda f, a, b, T: softmax(f / T)[a] / (1 - softmax(f / T)[a]),
            ],
        ),
        Mistake(
            says="a and b are positions in `scores`, not the scores themselves.",
            section=DIFFERENCES,
            like=[lambda f, a, b, T: np.exp((a - b) / T)],
        ),
        Mistake(
            says="A tiny probability is spoiled, by an epsilon or by being taken as 1 less the "
            "other. Cancel the denominators, and neither probability is needed.",
            section=DIFFERENCES,
            sign=lambda e: e.subtle and not 1e-3 < e.expected < 1e3,
        ),
    ],
)


def predict(X: np.ndarray, W: np.ndarray) -> np.ndarray:
    scores = X @ W  # (N, K)
    return scores.argmax(axis=1)  # along each row


def _predict_with_bug(X: np.ndarray, W: np.ndarray) -> np.intp:
    scores = X @ W
    return np.argmax(scores)


def _ordinary_predictions(rng: Generator) -> list[Case]:
    drawn = [(normal(rng, N, D), normal(rng, D, K)) for N, K in shapes(rng) for D in (1, 3)]
    clear = [(X, W) for X, W in drawn if np.diff(np.sort(X @ W))[:, -1].min() > 1e-9]
    return [(np.diag([1.0, 2.0]), np.eye(2)), *clear]


def _awkward_predictions(rng: Generator) -> list[Case]:
    """Ties, near ties and scores that are all negative. Overflow is the next lesson's subject."""
    rows = [[1, 1], [0, 2, 2], [-3, -1, -2], [1, 1 + 1e-9], [100, 300, 200], [-300, -100, -200]]
    tables = [floats([row]) for row in rows]
    tables += [floats(rng.integers(-2, 1, shape)) for shape in small_shapes(rng)]
    tables += [floats([[-500, -499], [499, 500]]), floats([range(400)]) / 100]
    return [(np.eye(len(F)), F) for F in tables]


PREDICT = Exercise(
    solution=predict,
    starter=_predict_with_bug,
    explanation="Each row is one example, so argmax must run along axis 1, the classes. Softmax "
    "keeps the order of the scores, so there is no need to apply it.",
    hints=[
        "What shape should the result have for N examples? What shape does it have?",
        "Without an axis, np.argmax searches the whole matrix as one long list.",
    ],
    ordinary=_ordinary_predictions,
    awkward=_awkward_predictions,
    mistakes=[
        Mistake(
            says="argmax has no axis, so it finds one position in the whole matrix.",
            section=CLASSIFIER,
            like=[_predict_with_bug],
        ),
        Mistake(
            says="argmax runs along the wrong axis: it picks an example for each class.",
            section=CLASSIFIER,
            like=[lambda X, W: (X @ W).argmax(axis=0)],
        ),
        Mistake(
            says="max gives the highest score; argmax gives its class.",
            section="01 A soft argmax",
            like=[lambda X, W: (X @ W).max(axis=1), lambda X, W: softmax(X @ W).max(axis=1)],
        ),
        Mistake(
            says="This picks the class with the lowest score, not the highest.",
            section=CLASSIFIER,
            like=[lambda X, W: (X @ W).argmin(axis=1)],
        ),
        Mistake(
            says="Negative scores are mishandled, or the scores are rescaled in a way that changes "
            "their order within a row. Compare them as they are.",
            section=CLASSIFIER,
            like=[
                lambda X, W: abs(X @ W).argmax(axis=1),
                lambda X, W: np.maximum(0, X @ W).argmax(axis=1),
                lambda X, W: softmax(X @ W, axis=0).argmax(axis=1),
                lambda X, W: (X @ W / (X @ W).sum(axis=1, keepdims=True)).argmax(axis=1),
            ],
        ),
        Mistake(
            says="A tie should give one class, the first, as np.argmax does.",
            section="01 A soft argmax",
            like=[
                lambda X, W: W.shape[1] - 1 - (X @ W)[:, ::-1].argmax(axis=1),
                lambda X, W: np.nonzero((X @ W).max(axis=1, keepdims=True) == (X @ W))[1],
            ],
        ),
        Mistake(
            says="Different scores have rounded to the same number, through exp, a sigmoid or "
            "rounding. Softmax keeps their order, so take the argmax of the scores themselves.",
            section="01 A soft argmax",
            sign=lambda e: e.subtle and np.all(e.got <= e.expected),
        ),
        Mistake(
            says="The likeliest class need not have a probability above 0.5.",
            section="01 A soft argmax",
            like=[lambda X, W: (softmax(X @ W) > 0.5).argmax(axis=1)],
        ),
    ],
)


def scores_for(p: np.ndarray) -> np.ndarray:
    scores = np.log(p)  # these already have the right softmax
    return scores - scores.mean()  # and a shift keeps it


def _awkward_probabilities(rng: Generator) -> list[Case]:
    rows = [[0, 0], [0, -69], [-69, 0], [0, 0, -30], [0] + [-68] * 12, *rng.uniform(-65, 0, (6, 5))]
    return [(softmax(floats(row)),) for row in rows]


SCORES_FOR = Exercise(
    solution=scores_for,
    explanation="exp undoes log, and p already sums to 1, so softmax(log p) = p. Adding a constant "
    "changes no probability, so subtracting the mean is free and makes the sum 0.",
    hints=[
        "Which function undoes exp?",
        "log(p) has the right softmax. What may you do to scores without changing their softmax?",
        "Subtract the same number from each, chosen to make the sum 0.",
    ],
    ordinary=lambda rng: (
        [(floats([0.25, 0.75]),)] + [(softmax(normal(rng, K) / 2),) for _, K in small_shapes(rng)]
    ),
    awkward=_awkward_probabilities,
    mistakes=[
        Mistake(
            says="Probabilities are treated as scores; a logarithm is missing.",
            section=FORMULA,
            like=[lambda p: p - p.mean(), lambda p: np.exp(p) - np.exp(p).mean()],
        ),
        Mistake(
            says="The logarithm has the wrong base. Only the natural one, np.log, undoes exp.",
            section=FORMULA,
            like=[lambda p: scores_for(p) / np.log(2), lambda p: scores_for(p) / np.log(10)],
        ),
        Mistake(
            says="log(p / (1 - p)) undoes the sigmoid, not softmax.",
            section="01 Two classes: the sigmoid",
            like=[lambda p: scores_for(p / (1 - p)), lambda p: np.log(p / (1 - p))],
        ),
        Mistake(
            says="A product of many small probabilities rounds to 0. Take the logs first, and "
            "average those.",
            section=FORMULA,
            like=[lambda p: np.log(p / np.prod(p) ** (1 / len(p)))],
        ),
        Mistake(
            says="These scores have the right softmax, but do not sum to 0. Subtract their mean.",
            section=DIFFERENCES,
            sign=lambda e: np.ptp(e.got - e.expected) < 1e-6 < abs(e.got.sum()),
        ),
        Mistake(
            says="An epsilon or a clip hides the smallest probabilities. None is 0, so np.log is "
            "safe as it is.",
            section=FORMULA,
            sign=lambda e: e.subtle and np.ptp(e.got) < np.ptp(e.expected) - 1e-3,
        ),
        Mistake(
            says="The sum is made 0 in a way that changes the gaps between the scores, and so "
            "their softmax. Only a shift of them all is free.",
            section=DIFFERENCES,
            like=[
                lambda p: scores_for(p) / np.log(p).std(),
                lambda p: np.append(np.log(p[:-1]), -np.log(p[:-1]).sum()),
                lambda p: np.log(p) / np.log(p).sum(),
            ],
        ),
    ],
)
