from functools import partial

import numpy as np
from numpy.random import Generator

import softmax_utils as su

from ...checker.exercise import Case, Exercise, Function, Mistake
from ...checker.mistakes import SHIFT, breaks_down, shares
from ..shared.cases import HUGE, floats, normal, shapes, small_shapes

MASKS, ONLINE, SAMPLING = "08 Masks", "08 Softmax one block at a time", "08 Sampling"
ROOT_D, AVERAGE = "08 Why divide by the square root of D", "08 Attention is a weighted average"


def min_p(p: np.ndarray, ratio: float) -> np.ndarray:
    cutoff = ratio * p.max()
    kept = np.where(p >= cutoff, p, 0)  # a new array, so p is left alone
    return kept / kept.sum()


def _awkward_filters(rng: Generator) -> list[Case]:
    """Powers of two put a probability exactly on the cut-off."""
    rows = [[0.5, 0.5], [0, 1], [0.5, 0.25, 0.25], [0.125, 0.5, 0.125, 0.25], [0.25, 0, 0.75]]
    cases = [(floats(p), ratio) for p in rows for ratio in (0.5, 1.0, 0.0)]
    cases.append((floats([0.5, 0.25 - 1e-10, 0.25 + 1e-10]), 0.5))
    return cases + [(su.softmax(10 * normal(rng, 6)), ratio) for ratio in (0.0, 1e-12, 1e-4, 1.0)]


MIN_P = Exercise(
    solution=min_p,
    explanation="The cut-off scales with the largest probability, so it is strict when the model "
    "is sure and lenient when it is not. What survives is divided by its sum.",
    hints=["The cut-off is ratio * p.max().", "Does your result sum to 1?"],
    ordinary=lambda rng: (
        [(floats([0.3, 0.6, 0.1]), 0.4)]
        + [
            (su.softmax(normal(rng, K) / 2), ratio)
            for _, K in shapes(rng)
            for ratio in (0.1, round(rng.uniform(0.2, 0.9), 2))
        ]
    ),
    awkward=_awkward_filters,
    floor=1e-300,
    mistakes=[
        Mistake(
            says="The survivors are not rescaled. Divide them by their own sum.",
            section=SAMPLING,
            like=[
                lambda p, r: p * (p >= r * p.max()),
                lambda p, r: p * (p >= r * p.max()) / p.max(),
            ],
        ),
        Mistake(
            says="A class exactly on the cut-off is kept: use >=.",
            section=SAMPLING,
            like=[lambda p, r: shares(p * (p > r * p.max()))],
        ),
        Mistake(
            says="The cut-off is not ratio times the largest probability, p.max().",
            section=SAMPLING,
            like=[
                lambda p, r: shares(p * (p >= r)),
                lambda p, r: shares(p * (p >= r * p.mean())),
                lambda p, r: shares(p * (p >= r * p[0])),
                lambda p, r: shares(p * (p >= r * p.min())),
                lambda p, r: shares(p * (p >= r * p.argmax())),
                lambda p, r: min_p(p, 1 - r),
            ],
        ),
        Mistake(
            says="The wrong side of the cut-off is kept.",
            section=SAMPLING,
            like=[lambda p, r: shares(p * (p < r * p.max()))],
        ),
        Mistake(
            says="The dropped classes are removed. Leave a 0 in their places.",
            section=SAMPLING,
            like=[lambda p, r: shares(p[p >= r * p.max()])],
        ),
        Mistake(
            says="The classes come out sorted. Keep them in their places.",
            section=SAMPLING,
            like=[lambda p, r: np.sort(min_p(p, r))[::-1], lambda p, r: np.sort(min_p(p, r))],
        ),
        Mistake(
            says="The survivors lose their proportions. They are probabilities already, so just "
            "divide them by their sum, with no softmax.",
            section=SAMPLING,
            like=[
                lambda p, r: su.softmax(p * (p >= r * p.max())),
                lambda p, r: su.softmax(p, where=p >= r * p.max()),
                lambda p, r: shares(p >= r * p.max()),
            ],
        ),
        Mistake(
            says="The comparison with the cut-off is not exactly >=. Keep every class on it, and "
            "none below it, however close.",
            section=SAMPLING,
            sign=lambda e: e.subtle and np.any((e.got > 0) != (e.expected > 0)),
        ),
    ],
)


def causal_attention(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    masked = np.where(allowed, scores, -np.inf)  # exp(-inf) is 0, whereas exp(0) is 1
    return su.softmax(masked) @ values


def _attention_with_bug(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(scores * allowed) @ values


def _attention(weights: Function) -> Function:
    """Attention when `weights(scores, allowed)` gives the weights."""
    return lambda Q, K, V: weights(Q @ K.T / np.sqrt(K.shape[1]), np.tri(len(K), dtype=bool)) @ V


def _masked(scores: np.ndarray, allowed: np.ndarray, axis: int = 1) -> np.ndarray:
    kept = np.where(allowed, scores, -np.inf)
    return shares(np.exp(kept - kept.max(axis, keepdims=True)), axis)


def _sequences(rng: Generator, scale: float = 0.5) -> list[Case]:
    return [
        (scale * normal(rng, n, d - 1), normal(rng, n, d - 1), normal(rng, n, 1 + n % 3))
        for n, d in small_shapes(rng)
    ]


def _awkward_sequences(rng: Generator) -> list[Case]:
    """A hidden key far above the others, then scores of 0, and large ones."""
    cases = [
        (floats([[1], [1]]), floats([[first], [second]]), floats([[1], [2]]))
        for size in (1000, *HUGE)
        for first, second in [(-size, 1), (1, size)]
    ]
    return [*cases, *_sequences(rng, 0)[::2], *_sequences(rng, 300)]


CAUSAL_ATTENTION = Exercise(
    solution=causal_attention,
    starter=_attention_with_bug,
    explanation="A score of 0 is an ordinary score, with exp(0) = 1. Only -inf has an exponential "
    "of 0 whatever the other scores are.",
    hints=[
        "The first position may see only itself. What should its output be?",
        "What weight does a score of 0 get?",
    ],
    ordinary=_sequences,
    awkward=_awkward_sequences,
    mistakes=[
        Mistake(
            says="Masked scores are set to 0, which still earns weight. They should be -inf.",
            section=MASKS,
            like=[_attention_with_bug],
        ),
        Mistake(
            says="The weights are masked after softmax, so they no longer sum to 1.",
            section=MASKS,
            like=[_attention(lambda F, allowed: su.softmax(F) * allowed)],
        ),
        Mistake(
            says="Masking after exp is too late: a hidden key with a large score makes the others "
            "underflow, or overflows itself. Set its score to -inf first.",
            section=MASKS,
            like=[
                _attention(lambda F, allowed: shares(su.softmax(F) * allowed)),
                _attention(lambda F, allowed: shares(np.exp(F) * allowed)),
            ],
        ),
        Mistake(
            says="The wrong keys are hidden. A position sees itself and all earlier ones.",
            section=MASKS,
            like=[
                _attention(lambda F, allowed: _masked(F, allowed.T)),
                _attention(lambda F, allowed: _masked(F, ~allowed)),
                _attention(lambda F, allowed: _masked(F, ~allowed.T)),
                _attention(lambda F, allowed: _masked(F, np.tri(len(F), k=1))),
                _attention(lambda F, allowed: su.softmax(F)),
            ],
        ),
        Mistake(
            says="Softmax runs down the columns. Each query's row of weights should sum to 1.",
            section=AVERAGE,
            like=[_attention(partial(_masked, axis=0))],
        ),
        Mistake(
            says="The scores are not divided by sqrt(D), where D is keys.shape[1].",
            section=ROOT_D,
            like=[
                lambda Q, K, V: causal_attention(Q * np.sqrt(K.shape[1]), K, V),
                lambda Q, K, V: causal_attention(Q / np.sqrt(K.shape[1]), K, V),
                lambda Q, K, V: causal_attention(Q * np.sqrt(K.shape[1] / len(K)), K, V),
                lambda Q, K, V: causal_attention(Q * np.sqrt(K.shape[1] / V.shape[1]), K, V),
            ],
        ),
        Mistake(
            says="Multiplying by -inf gives NaN, since 0 * inf is NaN. Use np.where.",
            section=MASKS,
            like=[_attention(lambda F, allowed: su.softmax(F + ~allowed * -np.inf))],
        ),
        Mistake(
            says="A score that happens to be 0 is hidden too. Mask by position, not by value.",
            section=MASKS,
            sign=lambda e: e.subtle and not np.any(e.arguments[0]),
            like=[
                _attention(lambda F, allowed: _masked(F, allowed & (F != 0))),
            ],
        ),
        Mistake(
            says="With large scores, exp overflows or underflows. Mask with -inf, and then "
            "subtract each row's maximum, as su.softmax does.",
            section=SHIFT,
            sign=lambda e: breaks_down(e) and np.any(e.arguments[0]),
        ),
        Mistake(
            says="A finite constant hides a key only while the scores are smaller. Use -inf.",
            section="08 Why not a large negative number?",
            sign=lambda e: e.subtle and abs(e.arguments[1]).max() > 999,
        ),
    ],
)


def merge(
    lse_a: float, output_a: np.ndarray, lse_b: float, output_b: np.ndarray
) -> tuple[float, np.ndarray]:
    lse = np.logaddexp(lse_a, lse_b)  # log(e^a + e^b), without overflow
    share_a, share_b = su.softmax([lse_a, lse_b])  # each block's part of the whole sum
    return lse, share_a * output_a + share_b * output_b


def _merged(
    weights: Function = lambda u, v: su.softmax([u, v]), lse: Function = np.logaddexp
) -> Function:
    return lambda u, a, v, b: (lse(u, v), np.array(weights(u, v)) @ [a, b])


def _merges(rng: Generator, pairs: list[list[float]]) -> list[Case]:
    sizes = [1, *rng.integers(1, 5, len(pairs) - 1)]
    return [
        (float(u), normal(rng, size), float(v), normal(rng, size))
        for (u, v), size in zip(pairs, sizes, strict=True)
    ]


def _awkward_merges(rng: Generator) -> list[Case]:
    pairs: list[list[float]] = [
        [1000, 1001],
        [-1000, -1002],
        [0, 0],
        [5, 5],
        [1e5, 1e5],
        [-1e5, 1 - 1e5],
        [0, 15],
    ]
    for size in (900, 2000, *HUGE):
        pairs += [[size, 0], [0, size], [-size, 0], [-size, -2 * size]]
    return _merges(rng, pairs)


MERGE = Exercise(
    solution=merge,
    explanation="exp(lse) is a block's total, so the totals add, and each output counts by its "
    "block's share. Those two shares are the softmax of the two log-sum-exps.",
    hints=[
        "A block's sum of exponentials is exp(lse). What share of the whole does each block hold?",
        "The shares are su.softmax([lse_a, lse_b]).",
    ],
    ordinary=lambda rng: _merges(rng, normal(rng, 12, 2).tolist()),
    awkward=_awkward_merges,
    mistakes=[
        Mistake(
            says="The outputs are added or averaged equally, but the blocks differ in weight.",
            section=ONLINE,
            like=[_merged(lambda u, v: [0.5, 0.5]), _merged(lambda u, v: [1, 1])],
        ),
        Mistake(
            says="The two shares are swapped.",
            section=ONLINE,
            like=[_merged(lambda u, v: su.softmax([v, u]))],
        ),
        Mistake(
            says="The outputs are weighted by the log-sum-exps themselves. A block's weight is "
            "the exponential of that.",
            section=ONLINE,
            like=[_merged(lambda u, v: shares(floats([u, v])))],
        ),
        Mistake(
            says="The two weights do not sum to 1. Divide by their total.",
            section=ONLINE,
            like=[
                _merged(lambda u, v: np.exp([u, v])),
                _merged(lambda u, v: np.exp(floats([u, v]) - max(u, v))),
            ],
        ),
        Mistake(
            says="The log-sum-exps are combined wrongly. It is their exponentials that add: "
            "log(exp(lse_a) + exp(lse_b)).",
            section=ONLINE,
            like=[_merged(lse=np.add), _merged(lse=max), _merged(lse=lambda u, v: (u + v) / 2)],
        ),
        Mistake(
            says="The maximum is subtracted but not added back to the log-sum-exp.",
            section="02 Log-sum-exp",
            like=[_merged(lse=lambda u, v: np.logaddexp(u, v) - max(u, v))],
        ),
        Mistake(
            says="The results are in the wrong order: return the log-sum-exp, then the output.",
            section=ONLINE,
            like=[lambda *case: merge(*case)[::-1]],
        ),
        Mistake(
            says="exp overflows or underflows, because it is not shifted by the larger of the two "
            "log-sum-exps. np.logaddexp and su.softmax do that for you.",
            section="02 Log-sum-exp",
            sign=breaks_down,
        ),
    ],
)
