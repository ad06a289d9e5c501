"""Exercises on attention and sampling."""

from functools import partial

import numpy as np

import softmax_utils as su

from .cases import SHAPES, floats, normal
from .exercise import Case, Exercise, Mistake


def min_p(p: np.ndarray, ratio: float) -> np.ndarray:
    kept = np.where(p >= ratio * p.max(), p, 0)
    return kept / kept.sum()


def causal_attention(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(np.where(allowed, scores, -np.inf)) @ values


def _attention_with_bug(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tri(len(keys), dtype=bool)
    return su.softmax(scores * allowed) @ values


def _masked_with(
    constant: float, queries: np.ndarray, keys: np.ndarray, values: np.ndarray
) -> np.ndarray:
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    return su.softmax(scores + constant * (1 - np.tri(len(keys)))) @ values


def merge(
    lse_a: float, output_a: np.ndarray, lse_b: float, output_b: np.ndarray
) -> tuple[float, np.ndarray]:
    lse = np.logaddexp(lse_a, lse_b)
    return lse, np.exp(lse_a - lse) * output_a + np.exp(lse_b - lse) * output_b


def _merge_unshifted(
    lse_a: float, a: np.ndarray, lse_b: float, b: np.ndarray
) -> tuple[float, np.ndarray]:
    total = np.exp(lse_a) + np.exp(lse_b)
    return np.log(total), (np.exp(lse_a) * a + np.exp(lse_b) * b) / total


def _merge_cases(rng: np.random.Generator) -> list[Case]:
    pairs = [*normal(rng, 6, 2).tolist(), [1000.0, 1001.0], [-1000.0, -1002.0], [0.0, 900.0]]
    return [(a, normal(rng, 2), b, normal(rng, 2)) for a, b in pairs]


MASKS, ONLINE, SAMPLING = "08 Masks", "08 Softmax one block at a time", "08 Sampling"
EXERCISES = [
    Exercise(
        min_p,
        "The cut-off scales with the largest probability, so it is "
        "strict when the model is sure and "
        "lenient when it is not. What survives is divided by its sum.",
        ["The cut-off is ratio * p.max().", "Does your result sum to 1?"],
        lambda rng: (
            [(floats([0.5, 0.25, 0.125, 0.125]), 0.5)]
            + [(su.softmax(normal(rng, K)), r) for _, K in SHAPES for r in (0.1, 0.4)]
        ),
        [
            Mistake(
                "The survivors are not renormalized.", SAMPLING, lambda p, r: p * (p >= r * p.max())
            )
        ],
    ),
    Exercise(
        causal_attention,
        "A score of 0 is an ordinary score, with exp(0) = 1. Only -inf has an exponential of 0.",
        [
            "The first position may see only itself. What should its output be?",
            "What weight does a score of 0 get?",
        ],
        lambda rng: (
            [(normal(rng, n, d), normal(rng, n, d), normal(rng, n, 2)) for n, d in SHAPES]
            + [(floats([[size], [1]]), floats([[-size], [size]]), np.eye(2)) for size in (100, 1e5)]
        ),
        [
            Mistake(
                "Masked scores are set to 0, which still earns weight. They should be -inf.",
                MASKS,
                _attention_with_bug,
            ),
            Mistake(
                "A finite constant hides a key only while the scores are smaller. Use -inf.",
                MASKS,
                *(partial(_masked_with, constant) for constant in (-1e4, -1e9)),
            ),
            Mistake(
                "The weights are masked after softmax, so they no longer sum to 1.",
                MASKS,
                lambda Q, K, V: np.tril(su.softmax(Q @ K.T / np.sqrt(K.shape[1]))) @ V,
            ),
            Mistake(
                "The scores are not divided by sqrt(d).",
                "08 Why divide by the square root of d",
                lambda Q, K, V: causal_attention(Q * np.sqrt(K.shape[1]), K, V),
            ),
        ],
        starter=_attention_with_bug,
    ),
    Exercise(
        merge,
        "exp(lse) is a block's total, so the totals add, and each "
        "output counts by its block's share. "
        "Those two shares are the softmax of the two log-sum-exps.",
        [
            "A block's sum of exponentials is exp(lse). What share of "
            "the whole does each block hold?",
            "The shares are su.softmax([lse_a, lse_b]).",
        ],
        _merge_cases,
        [
            Mistake("There is no shift, so exp overflows.", "02 Log-sum-exp", _merge_unshifted),
            Mistake(
                "The outputs are averaged equally, but the blocks differ in weight.",
                ONLINE,
                lambda u, a, v, b: (np.logaddexp(u, v), (a + b) / 2),
            ),
        ],
    ),
]
