"""The stages of training. Each is kept as a checkpoint and computed only when first needed."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from safetensors.torch import load_file
from torch import nn

from newsjury.reading.model.inputs import Vocabulary, split_words
from newsjury.reading.model.ngrams import NgramModel
from training.augment import varied, with_implied_labels
from training.bases import Base
from training.batches import Batch, Batcher
from training.checkpoints import Checkpoints
from training.distillation import distilled
from training.examples import FINENTITY, Example
from training.fitting import Trainer, warmup_and_decay
from training.neighbours import neighbours
from training.ngrams import fit_ngrams
from training.pruning import prune
from training.remixing import remixed
from training.splits import words_of
from training.synthetic import Pattern, named
from training.teacher import TeacherVocabulary, teacher_network
from training.transformer import Transformer

log = logging.getLogger(__name__)

_TEACHER_RATE, _TUNED_RATE, _RECOVERY_RATE = 7e-5, 1.5e-4, 2e-4
_TUNED_PASSES, _RECOVERY_PASSES = 2, 5
_REMIXES = 2
"""How many sets of remixed texts the teacher labels."""
_SAMPLES = 2000


@dataclass(frozen=True)
class Recipe:
    examples: Sequence[Example]
    synthetic: Sequence[Pattern]
    student_base: Base
    teacher_base: Base
    checkpoints: Checkpoints

    @cached_property
    def topics(self) -> list[str]:
        return sorted({example.topic for example in self.examples if example.topic})

    def ngrams(self) -> NgramModel:
        return fit_ngrams([example for example in self.examples if example.topic], self.topics)

    def student(self) -> Transformer:
        def work(rng: random.Random) -> Transformer:
            network, numbers = self._pruned(), range(1, 1 + _RECOVERY_PASSES)
            passes = [self._labelled(rng) + self._remixes(n % _REMIXES) for n in numbers]
            _fit(network, _RECOVERY_RATE, passes, self._batcher, rng)
            return network

        return self.checkpoints.stage("student", work)

    def samples(self) -> list[Batch]:
        rng = random.Random(0)
        chosen = rng.sample(self.examples, min(_SAMPLES, len(self.examples)))
        return self._batcher.batches(chosen, rng)

    def _pruned(self) -> Transformer:
        def work(rng: random.Random) -> Transformer:
            network, examples = self._tuned(), self._labelled(rng) + self._remixes(0)
            prune(network, self._batcher.batches(varied(examples, rng), rng))
            return network

        return self.checkpoints.stage("pruned", work)

    def _tuned(self) -> Transformer:
        """The whole student learns tone first, so that pruning can tell what matters to it."""

        def work(rng: random.Random) -> Transformer:
            network = Transformer(load_file(self.student_base.weights), len(self.topics))
            _fit(network, _TUNED_RATE, [self._with_tone] * _TUNED_PASSES, self._batcher, rng)
            return network

        return self.checkpoints.stage("tuned", work)

    def _teacher(self) -> Transformer:
        def work(rng: random.Random) -> Transformer:
            network = teacher_network(self.teacher_base.weights, len(self.topics))
            passes = [self._with_tone, self._with_tone + named(self.synthetic, rng)]
            _fit(network, _TEACHER_RATE, passes, self._teacher_batcher, rng)
            return network

        return self.checkpoints.stage("teacher", work)

    def _labelled(self, rng: random.Random) -> list[Example]:
        """Every text with a label of its own. The made-up ones get new names each time."""
        return self._with_tone + named(self.synthetic, rng) + self._with_topic()

    def _with_topic(self) -> list[Example]:
        def work(rng: random.Random) -> list[Example]:
            distinct = {words_of(each.text): each for each in self.examples if each.topic}
            return distilled(self._teacher(), list(distinct.values()), self._teacher_batcher, rng)

        return self.checkpoints.stage("topical", work)

    def _remixes(self, number: int) -> list[Example]:
        def work(rng: random.Random) -> list[Example]:
            short = [with_implied_labels(e, rng) for e in self._with_tone if e.source != FINENTITY]
            alike = neighbours(self.student_base)
            texts = remixed(short + named(self.synthetic[number::_REMIXES], rng), alike, rng)
            return distilled(self._teacher(), texts, self._teacher_batcher, rng)

        return self.checkpoints.stage(f"remixes-{number}", work)

    @cached_property
    def _with_tone(self) -> list[Example]:
        return [example for example in self.examples if not example.topic]

    @cached_property
    def _batcher(self) -> Batcher:
        vocabulary = Vocabulary(self.student_base.tokenizer)
        return Batcher(lambda text: vocabulary.encode(split_words(text)), self.topics)

    @cached_property
    def _teacher_batcher(self) -> Batcher:
        return Batcher(TeacherVocabulary(self.teacher_base.tokenizer).encode, self.topics)


def _fit(
    network: nn.Module,
    rate: float,
    passes: Sequence[Sequence[Example]],
    batcher: Batcher,
    rng: random.Random,
) -> None:
    trainer = Trainer(network, rate)
    for number, examples in enumerate(passes):
        batches = batcher.batches(varied(examples, rng), rng)
        loss = trainer.fit(batches, warmup_and_decay(number, len(passes)))
        log.info("pass %d of %d: loss %.3f", number + 1, len(passes), loss)
