"""The stages of training. Each is kept as a checkpoint and computed only when first needed."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from safetensors.torch import load_file
from torch import nn

from newsjury.reading.model_ngrams import NgramModel
from training.augment import shortened, varied, with_implied_labels
from training.batches import Batcher
from training.checkpoints import Checkpoints
from training.examples import Example
from training.fitting import Fitter, rise_and_fall
from training.networks import CarefulNetwork, FastNetwork
from training.ngrams import fit_ngrams
from training.pruning import prune
from training.splits import words_of
from training.teaching import taught

log = logging.getLogger(__name__)

# The passes over the data, and the peak learning rate, of each network.
_TEACHER = (2, 1.5e-4)
_CAREFUL = (3, 1.6e-4)
_FAST = (6, 3e-3)


@dataclass(frozen=True)
class Recipe:
    examples: Sequence[Example]
    base_weights: Path
    batcher: Batcher
    checkpoints: Checkpoints

    def ngrams(self) -> NgramModel:
        def work(rng: random.Random) -> NgramModel:
            examples = [with_implied_labels(example, rng) for example in self.examples]
            return fit_ngrams(examples, self.batcher.topics)

        return self.checkpoints.stage("ngrams", work)

    def fast(self) -> FastNetwork:
        def work(rng: random.Random) -> FastNetwork:
            examples = [*self._toned(), *self._taught()]
            embeddings = load_file(self.base_weights)["embeddings.word_embeddings.weight"]
            network = FastNetwork(embeddings, len(self.batcher.topics))
            self._fit(network, examples, rng, *_FAST)
            network.fold_embeddings()
            return network

        return self.checkpoints.stage("fast", work)

    def careful(self) -> CarefulNetwork:
        def work(rng: random.Random) -> CarefulNetwork:
            network = self._pruned()
            self._fit(network, [*self._toned(), *self._taught()], rng, *_CAREFUL)
            return network

        return self.checkpoints.stage("careful", work)

    def _teacher(self) -> CarefulNetwork:
        def work(rng: random.Random) -> CarefulNetwork:
            network = CarefulNetwork(load_file(self.base_weights), len(self.batcher.topics))
            self._fit(network, self._toned(), rng, *_TEACHER)
            return network

        return self.checkpoints.stage("teacher", work)

    def _pruned(self) -> CarefulNetwork:
        def work(rng: random.Random) -> CarefulNetwork:
            network = self._teacher()
            examples = [*self._toned(), *self._topical()[::2]]
            prune(network, self.batcher.batches(varied(examples, rng), rng))
            return network

        return self.checkpoints.stage("pruned", work)

    def _taught(self) -> list[Example]:
        return self.checkpoints.stage(
            "taught", lambda rng: taught(self._teacher(), self._topical(), self.batcher, rng)
        )

    def _toned(self) -> list[Example]:
        return [example for example in self.examples if not example.topic]

    def _topical(self) -> list[Example]:
        openings = (shortened(example) for example in self.examples if example.topic)
        return list({words_of(example.text): example for example in openings}.values())

    def _fit(
        self,
        network: nn.Module,
        examples: Sequence[Example],
        rng: random.Random,
        epochs: int,
        rate: float,
    ) -> None:
        fitter = Fitter(network, rate)
        for epoch in range(epochs):
            batches = self.batcher.batches(varied(examples, rng), rng)
            loss = fitter.fit(batches, rise_and_fall(epoch, epochs))
            log.info("pass %d of %d: loss %.3f", epoch + 1, epochs, loss)
