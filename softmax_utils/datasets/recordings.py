"""Real outputs of GPT-2 and DistilGPT-2, so that the lessons need neither model."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

FILE = Path(__file__).with_name("gpt2.npz")


class Recordings(NamedTuple):
    """What :func:`gpt2` returns. The arrays are float32, and are GPT-2's unless it says otherwise.

    Attributes:
        vocabulary (list[str]): The text of each of the 50,257 tokens.
        scores (dict[str, numpy.ndarray]): The next token's scores, (50257,), after four prompts.
        sentence (list[str]): The tokens of one sentence.
        attention (numpy.ndarray): The weights on that sentence, (layer, head, query, key).
        passage (list[str]): The tokens of a paragraph that was written for the course.
        top_scores (numpy.ndarray): The largest score where each of those tokens is predicted.
        losses (dict[str, numpy.ndarray]): Each token's loss, for "GPT-2" and "DistilGPT-2".
    """

    vocabulary: list[str]
    scores: dict[str, np.ndarray]
    sentence: list[str]
    attention: np.ndarray
    passage: list[str]
    top_scores: np.ndarray
    losses: dict[str, np.ndarray]


def gpt2() -> Recordings:
    """Recorded outputs of OpenAI's GPT-2 (MIT licence) and Hugging Face's DistilGPT-2 (Apache 2.0).

    Examples:
        >>> real = gpt2()
        >>> real.vocabulary[real.scores["To be or not to"].argmax()]
        ' be'
    """
    with np.load(FILE) as file:
        texts = json.loads(file["texts"].tobytes())
        words = texts["vocabulary"]
        return Recordings(
            words,
            dict(zip(texts["prompts"], file["scores"], strict=True)),
            [words[k] for k in file["sentence"]],
            file["attention"],
            [words[k] for k in file["passage"]],
            file["top_scores"],
            dict(zip(texts["models"], file["losses"], strict=True)),
        )
