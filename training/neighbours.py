"""Finds the words that the base model takes to be alike. Opposites are often among them."""

import json
import re

from safetensors.torch import load_file
from torch.nn import functional

from training.bases import Base

_WHOLE_WORD = re.compile(r"[a-z]{4,}")  # Shorter ones mostly hold a sentence together.
_NEIGHBOURS = 8
_CHUNK = 1000


def neighbours(base: Base) -> dict[str, list[str]]:
    vocabulary = json.loads(base.tokenizer.read_text(encoding="utf-8"))["model"]["vocab"]
    words = [word for word in vocabulary if _WHOLE_WORD.fullmatch(word)]
    embeddings = load_file(base.weights)["embeddings.word_embeddings.weight"]
    vectors = embeddings[[vocabulary[word] for word in words]]
    vectors = functional.normalize(vectors - vectors.mean(dim=0))
    nearest = (
        row
        for chunk in vectors.split(_CHUNK)
        for row in (chunk @ vectors.T).topk(1 + _NEIGHBOURS).indices[:, 1:].tolist()
    )
    return {word: [words[i] for i in row] for word, row in zip(words, nearest, strict=True)}
