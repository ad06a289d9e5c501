"""Explorers for lesson 08: attention and sampling."""

from typing import Any

import numpy as np

from ..plots import lesson08 as plots
from ..probabilities import softmax
from ..sampling import filtered
from .base import Explorer
from .controls import TEMPERATURES, ladder, slider


def attention(keys: np.ndarray, values: np.ndarray) -> Explorer:
    """Turn and stretch a query among four keys, (4, 2), with their values, (4, 2)."""

    def compute(angle: float, length: float) -> tuple[np.ndarray, ...]:
        query = length * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        return query, softmax(keys @ query)

    angle, length = slider("Query's angle", 30, 0, 360, 5), slider("Query's length", 1, 0, 8, 0.1)
    return Explorer(plots.query_and_keys, compute, keys, values, angle=angle, length=length)


def sampling(scores: np.ndarray, alphabet: str, start: str) -> Explorer:
    """Continue two characters. `scores[a, b]`, (K, K, K), rates what follows a and b.

    The alphabet begins with the space.
    """
    opening = [alphabet.index(character) for character in start]
    first = scores[opening[0], opening[1]]
    order = np.argsort(-first)
    chances = np.random.default_rng(0).random(56)  # fixed, so that only the sliders change the text

    def compute(temperature: float, top_k: float, top_p: float) -> tuple[Any, ...]:
        P = filtered(scores, temperature, round(top_k), min(top_p, 1))
        totals, text = P.cumsum(axis=-1), list(opening)
        for chance in chances:
            before = text[-2] if text[-1] else 0  # a space starts a new word afresh
            text.append(int(np.searchsorted(totals[before, text[-1]], chance)))
        return P[opening[0], opening[1], order], "".join(alphabet[k] for k in text)

    return Explorer(
        plots.next_character,
        compute,
        [alphabet[k] for k in order],
        softmax(first)[order],
        temperature=ladder("Temperature", 1, TEMPERATURES),
        top_k=slider("Top-k", len(alphabet), 1, len(alphabet), 1),
        top_p=slider("Top-p", 0.9, 0.05, 1, 0.05),
    )
