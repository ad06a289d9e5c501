"""`filtered` on GPT-2's own scores, beside the warpers of `transformers` followed by softmax."""

from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import TopKLogitsWarper, TopPLogitsWarper

from benchmarks.measure import header, row, seconds
from softmax_utils.datasets import gpt2
from softmax_utils.sampling import filtered


def peer(warper: Any, F: torch.Tensor) -> torch.Tensor:
    return warper(None, F).softmax(dim=-1)


def main() -> None:
    header("Filter", "Rows", "Ours (ms)", "Against `transformers`")
    real = np.array([*gpt2().scores.values()])
    filters: dict[str, Any] = {"top_k": (50, TopKLogitsWarper), "top_p": (0.9, TopPLogitsWarper)}
    for name, (setting, Warper) in filters.items():
        for F in real[:1], np.tile(real, (16, 1)):
            ours, theirs = seconds(
                partial(filtered, F, **{name: setting}),
                partial(peer, Warper(setting), torch.tensor(F)),
            )
            row([f"`{name}={setting}`", len(F), f"{1e3 * ours:.2g}", f"{theirs / ours:.1f}"])
