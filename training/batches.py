"""Turns examples into tensors. A batch holds texts of one length, so nothing is padded."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from newsjury.reading.model.files import TONES
from newsjury.reading.model.inputs import Encoded
from training.examples import Example

BATCH_SIZE = 32
NO_TOPIC = -100


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example]
    ids: Tensor
    pooling: Tensor
    tones: Tensor
    """The label of each row of `pooling`; zeros where there is none."""
    topics: Tensor


@dataclass(frozen=True)
class Batcher:
    encode: Callable[[str], Encoded]
    topics: Sequence[str]

    def batches(self, examples: Iterable[Example], rng: random.Random) -> list[Batch]:
        by_length: defaultdict[int, list[tuple[Example, Encoded]]] = defaultdict(list)
        for example in examples:
            encoded = self.encode(example.text)
            by_length[len(encoded.ids)].append((example, encoded))
        batches = []
        for group in by_length.values():
            rng.shuffle(group)
            count = -(-len(group) // BATCH_SIZE)
            batches += [self._batch(group[i::count]) for i in range(count)]
        rng.shuffle(batches)
        return batches

    def _batch(self, pairs: Sequence[tuple[Example, Encoded]]) -> Batch:
        examples = [example for example, _ in pairs]
        ids = torch.tensor([encoded.ids for _, encoded in pairs])
        rows = 1 + max(len(example.targets) for example in examples)
        pooling = torch.zeros(len(pairs), rows, ids.shape[1])
        tones = torch.zeros(len(pairs), rows, len(TONES))
        for i, (example, encoded) in enumerate(pairs):
            labels = [example.tone or (0.0,) * len(TONES), *(tone for _, tone in example.targets)]
            pooling[i, : len(labels)] = torch.from_numpy(encoded.pooling(example.spans))
            tones[i, : len(labels)] = torch.tensor(labels)
        tones *= pooling.any(dim=-1, keepdim=True)
        topics = [self.topics.index(e.topic) if e.topic else NO_TOPIC for e in examples]
        return Batch(examples, ids, pooling, tones, torch.tensor(topics))
