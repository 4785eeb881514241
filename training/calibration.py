"""Scales the model's scores on the validation rows, so that confidence matches accuracy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from newsjury.reading.model.files import TONES, Calibration, Members
from newsjury.reading.model.inputs import Floats
from training.examples import Example, label_of

_DIGITS = 3
_LARGEST_FACTOR = 10
"""Without one, rows that are all answered rightly would drive the factors up without end."""


class Question(NamedTuple):
    scores: Sequence[Floats]
    """Those of each member that has a say."""
    answer: int


def calibrate(members: Members, examples: Sequence[Example], topics: Sequence[str]) -> Calibration:
    of_texts: list[Question] = []
    of_targets: list[Question] = []
    of_topics: list[Question] = []
    opinions = members.opinions([(example.text, example.spans) for example in examples])
    for example, said in zip(examples, opinions, strict=True):
        if example.topic in topics:
            scores = [said.network.topics, said.ngram_topics]
            of_topics.append(Question(scores, topics.index(example.topic)))
        for row, tone in enumerate([example.tone, *(tone for _, tone in example.targets)]):
            if tone and said.was_read[row]:
                question = Question([said.network.tones[row]], TONES.index(label_of(tone)))
                (of_targets if row else of_texts).append(question)
    (text,), (target,), (network, ngrams) = map(best_factors, (of_texts, of_targets, of_topics))
    return Calibration(text_tone=text, target_tone=target, topic=(network, ngrams))


def best_factors(asked: Sequence[Question]) -> list[float]:
    """One for each member, under which the right answers are likeliest."""
    scores = np.array([question.scores for question in asked], dtype=np.float64)
    answers = np.array([question.answer for question in asked])

    def loss(factors: NDArray[np.float64]) -> float:
        likelihoods = log_softmax(factors @ scores, axis=1)
        return -float(likelihoods[np.arange(len(answers)), answers].mean())

    members = scores.shape[1]
    best = minimize(loss, np.full(members, 0.5), bounds=[(0, _LARGEST_FACTOR)] * members)
    return [round(float(factor), _DIGITS) for factor in best.x]
