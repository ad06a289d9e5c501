"""Record what the lessons show of GPT-2 and DistilGPT-2. Needs the "torch" extra."""

import json
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from softmax_utils.datasets.recordings import FILE

MODELS = {  # each with its revision
    "GPT-2": ("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e"),
    "DistilGPT-2": ("distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa"),
}
PROMPTS = [
    "The capital of France is",
    "To be or not to",
    "My favourite animal is the",
    "She opened the door and saw a",
]
SENTENCE = "The cat sat down because it was tired"
PASSAGE = (
    "The baker opened her shop at six, long before the sun came up. She sold bread in the morning "
    "and cakes in the afternoon, and by five there was nothing left on the shelves. One day a man "
    "came in and asked for a loaf made of turnips. She had never heard of such a thing, but she "
    "told him to come back on Friday. On Friday the man came back, and there on the counter was a "
    "loaf made of turnips."
)


def load(name: str) -> Any:
    repository, revision = MODELS[name]
    return AutoModelForCausalLM.from_pretrained(
        repository, revision=revision, attn_implementation="eager", dtype=torch.float32
    )


@torch.no_grad()
def record() -> dict[str, Any]:
    repository, revision = MODELS["GPT-2"]
    tokenizer: Any = AutoTokenizer.from_pretrained(repository, revision=revision)
    gpt2, student = load("GPT-2"), load("DistilGPT-2")

    def tokens_of(text: str) -> torch.Tensor:
        return torch.tensor([tokenizer.encode(text)])

    # The mark for "a text starts here" comes first, so that every token is predicted.
    passage, sentence = tokens_of(tokenizer.bos_token + PASSAGE), tokens_of(SENTENCE)
    scores = [model(passage).logits[0, :-1] for model in (gpt2, student)]
    losses = [
        torch.nn.functional.cross_entropy(F, passage[0, 1:], reduction="none") for F in scores
    ]
    texts = {
        "models": MODELS,
        "prompts": PROMPTS,
        "vocabulary": [tokenizer.decode([k]) for k in range(len(tokenizer))],
    }
    return {
        "texts": np.frombuffer(json.dumps(texts).encode(), np.uint8),
        "scores": np.array([gpt2(tokens_of(prompt)).logits[0, -1].numpy() for prompt in PROMPTS]),
        "sentence": sentence[0].numpy(),
        "attention": torch.cat(gpt2(sentence, output_attentions=True).attentions).numpy(),
        "passage": passage[0, 1:].numpy(),
        "top_scores": scores[0].max(dim=1).values.numpy(),
        "losses": torch.stack(losses).numpy(),
    }


if __name__ == "__main__":
    np.savez_compressed(FILE, **record())
