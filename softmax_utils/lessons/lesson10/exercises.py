import numpy as np
from numpy.random import Generator

import softmax_utils as su

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import CEILING, OUT_OF_RANGE
from ..shared.cases import HUGE, awkward_scores, floats, normal, ordinary_scores, small_shapes

MEANS, BITS, PADDING = "10 The mean of means", "10 Perplexity and bits", "10 Padding"
AXES, TEACHER = "10 Three axes", "10 Learning from a teacher"


def perplexity(mean_losses: np.ndarray, counts: np.ndarray) -> float:
    has_tokens = counts > 0  # 0 * nan is nan, so leave the empty batches out
    total = np.sum(mean_losses[has_tokens] * counts[has_tokens])
    return np.exp(total / counts.sum())


def _reports(rng: Generator, scale: float, empty: int) -> list[Case]:
    cases = []
    for N, _ in small_shapes(rng):
        losses = np.append((scale * rng.random(N + 1)).round(2), [np.nan] * empty)
        counts, order = (
            np.append(rng.integers(1, 60, N + 1), [0] * empty),
            rng.permutation(len(losses)),
        )
        cases.append((losses[order], counts[order].astype(int)))
    return cases


PERPLEXITY = Exercise(
    solution=perplexity,
    explanation="A mean times its count is a batch's total. Add the totals, divide by the number "
    "of tokens, and only then exponentiate.",
    hints=["Recover each batch's total loss first.", "What does NumPy make of 0 * nan?"],
    ordinary=lambda rng: [(floats([1, 3]), np.array([3, 1])), *_reports(rng, 5, empty=0)],
    awkward=lambda rng: [
        (floats([2]), np.array([1])),
        (floats([0, 2]), np.array([1, 1])),
        (floats([500, 400]), np.array([10**4, 3])),
        (floats([2, np.nan]), np.array([3, 0])),
        *_reports(rng, 5, empty=2),
        *_reports(rng, 500, empty=1),
    ],
    mistakes=[
        Mistake(
            says="This is the mean of the means. Weigh each batch by its number of tokens.",
            section=MEANS,
            like=[lambda L, n: np.exp(L.mean()), lambda L, n: np.exp(L.sum() / n.sum())],
        ),
        Mistake(
            says="The batches' perplexities are averaged. Average the losses, then exponentiate.",
            section=BITS,
            like=[lambda L, n: np.exp(L) @ n / n.sum(), lambda L, n: np.exp(L).mean()],
        ),
        Mistake(
            says="The losses are in nats, so the perplexity is e to the mean loss.",
            section=BITS,
            like=[
                lambda L, n: L @ n / n.sum(),
                lambda L, n: 2 ** (L @ n / n.sum()),
                lambda L, n: 1 / perplexity(L, n),
            ],
        ),
        Mistake(
            says="The total loss is divided by the number of batches, not of tokens.",
            section=MEANS,
            like=[lambda L, n: np.exp(L @ n / len(n))],
        ),
        Mistake(
            says="A batch that is all padding spoils the result. Leave it out, by its count of 0.",
            section=PADDING,
            sign=lambda e: e.subtle and np.any(e.arguments[1] == 0),
        ),
        Mistake(
            says="A product of exponentials overflows. Stay with the losses until the last step.",
            section=BITS,
            sign=lambda e: bool(np.isinf(e.got)),
        ),
    ],
)


def next_token_loss(scores: np.ndarray, tokens: np.ndarray, pad: int) -> np.ndarray:
    predictions, labels = scores[:, :-1], tokens[:, 1:]  # each position rates the next token
    counted = (tokens[:, :-1] != pad) & (labels != pad)
    return su.cross_entropy(predictions[counted], labels[counted])


def _next_token_with_bugs(scores: np.ndarray, tokens: np.ndarray, pad: int) -> np.ndarray:
    return su.cross_entropy(scores.reshape(-1, scores.shape[2]), tokens.ravel())


def _texts(rng: Generator, scale: float = 1, padding: str = "right") -> list[Case]:
    cases = []
    for B, T, V in [(1, 3, 2), (2, 3, 3), (3, 3, 3), (2, 5, 4), (4, 6, 3), (5, 4, 7), (3, 9, 5)]:
        pad = int(rng.integers(V))
        tokens = (pad + rng.integers(1, V, (B, T))) % V
        lengths = np.append(2, rng.integers(1 if padding == "left" else 2, T + 1, B - 1))[:, None]
        starts = {"left": T - lengths, "both": (T - lengths) // 2}.get(padding, 0)
        if padding != "none":
            tokens[(np.arange(T) < starts) | (np.arange(T) >= starts + lengths)] = pad
        scores = normal(rng, B, T, V) if scale == 1 else scale * rng.normal(size=(B, T, V))
        cases.append((scores, tokens, pad))
    return cases


def _averaged(mean: Function) -> Function:
    """The loss when `mean(losses, kept)` averages them. Those of the padding are still there."""
    return lambda F, tokens, pad: mean(
        su.cross_entropy(F[:, :-1], tokens[:, 1:], reduction="none"), tokens[:, 1:] != pad
    )


NEXT_TOKEN_LOSS = Exercise(
    solution=next_token_loss,
    starter=_next_token_with_bugs,
    explanation="Without the shift, a model is scored on repeating the token that it has just "
    "been given. Padding must leave both the sum and the count. A prediction counts only if "
    "both its input and its label are real, so a text scores the same wherever it is padded.",
    hints=[
        "Which token do the scores at position 0 rate?",
        "Drop the scores' last position and the first token. Then see to the padding.",
        "With padding on the left, what is a text's first token predicted from?",
    ],
    ordinary=lambda rng: _texts(rng) + _texts(rng),
    awkward=lambda rng: [
        *_texts(rng, padding="left"),
        *_texts(rng, padding="both"),
        *_texts(rng, padding="none"),
        *(case for scale in (0, 1000, *HUGE) for case in _texts(rng, scale)[::2]),
    ],
    mistakes=[
        Mistake(
            says="There is no shift, or it goes the wrong way. scores[:, :-1] rate tokens[:, 1:].",
            section=AXES,
            like=[
                _next_token_with_bugs,
                lambda F, tokens, pad: su.cross_entropy(F, tokens, ignore_index=pad),
                lambda F, tokens, pad: su.cross_entropy(F[:, 1:], tokens[:, :-1], ignore_index=pad),
            ],
        ),
        Mistake(
            says="The shift wraps round, or runs into the next text. Cut each row instead.",
            section=AXES,
            like=[
                lambda F, tokens, pad: su.cross_entropy(
                    F, np.roll(tokens, -1, 1), ignore_index=pad
                ),
                lambda F, tokens, pad: next_token_loss(
                    F.reshape(1, tokens.size, -1), tokens.reshape(1, -1), pad
                ),
            ],
        ),
        Mistake(
            says="The padding is scored like any other label.",
            section=PADDING,
            like=[_averaged(lambda losses, kept: losses.mean())],
        ),
        Mistake(
            says="The padding's losses are zeroed, but it still counts in the divisor.",
            section=PADDING,
            like=[_averaged(lambda losses, kept: (losses * kept).mean())],
        ),
        Mistake(
            says="This is the mean of each text's mean. Every token should count the same.",
            section=MEANS,
            like=[_averaged(lambda losses, kept: np.mean((losses * kept).sum(1) / kept.sum(1)))],
        ),
        Mistake(
            says="The mask looks only at the input, so padding after a text is scored as a label.",
            section=PADDING,
            like=[
                lambda F, tokens, pad: _averaged(lambda L, kept: L[tokens[:, :-1] != pad].mean())(
                    F, tokens, pad
                )
            ],
        ),
        Mistake(
            says="The mask looks only at the label, so a prediction made from padding on the left "
            "is counted. The same text padded on the right has no such prediction.",
            section=PADDING,
            like=[_averaged(lambda losses, kept: losses[kept].mean())],
        ),
        OUT_OF_RANGE,
        CEILING,
    ],
)


def distillation_loss(student: np.ndarray, teacher: np.ndarray, T: float) -> float:
    log_p = su.log_softmax(student / T)
    log_q = su.log_softmax(teacher / T)  # finite even where q itself rounds to 0
    divergences = np.sum(np.exp(log_q) * (log_q - log_p), axis=1)
    return T**2 * divergences.mean()


def _pairs(rng: Generator, batches: list[Case], temperatures: list[float]) -> list[Case]:
    """Each batch as the student, as the teacher and as both, its classes reversed."""
    pairs = [(F, normal(rng, *F.shape)) for (F,) in batches]
    pairs += [pair[::-1] for pair in pairs] + [(F, F[:, ::-1].copy()) for (F,) in batches]
    return [(*pair, float(rng.choice(temperatures))) for pair in pairs]


DISTILLATION_LOSS = Exercise(
    solution=distillation_loss,
    explanation="Both logarithms come straight from scores, so neither is ever -inf. The "
    "divergence has the same gradient as the cross-entropy, but is 0 when the student agrees.",
    hints=[
        "KL(q || p) is the sum of q * (log q - log p), and q is the teacher's.",
        "Get both logarithms from su.log_softmax, after dividing the scores by T.",
    ],
    ordinary=lambda rng: _pairs(rng, ordinary_scores(rng), [1.5, 2, 4]),
    awkward=lambda rng: _pairs(rng, awkward_scores(rng), [0.5, 1, 20]),
    floor=1e-8,
    mistakes=[
        Mistake(
            says="The factor is not T squared.",
            section=TEACHER,
            like=[
                lambda s, t, T: distillation_loss(s, t, T) / T**2,
                lambda s, t, T: distillation_loss(s, t, T) / T,
                lambda s, t, T: distillation_loss(s, t, T) / T**4,
            ],
        ),
        Mistake(
            says="The student and the teacher are swapped. The teacher is the target, q.",
            section=TEACHER,
            like=[lambda s, t, T: distillation_loss(t, s, T)],
        ),
        Mistake(
            says="Both sets of scores must be divided by T, before softmax.",
            section=TEACHER,
            like=[
                lambda s, t, T: distillation_loss(s * T, t, T),
                lambda s, t, T: distillation_loss(s, t * T, T),
                lambda s, t, T: distillation_loss(s * T, t * T, T),
                lambda s, t, T: distillation_loss(s * T**2, t * T**2, T),
            ],
        ),
        Mistake(
            says="This is the cross-entropy. Subtract the teacher's entropy to get the divergence.",
            section=TEACHER,
            like=[lambda s, t, T: T**2 * su.cross_entropy(s / T, su.softmax(t / T))],
        ),
        Mistake(
            says="Sum over the classes, and average over the examples only.",
            section=TEACHER,
            like=[
                lambda s, t, T: distillation_loss(s, t, T) / s.shape[1],
                lambda s, t, T: distillation_loss(s, t, T) * len(s),
            ],
        ),
        OUT_OF_RANGE,
        CEILING,
    ],
)
