"""Scales the model's scores on the validation rows, so that confidence matches accuracy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from newsjury.reading.model.files import TONES, Calibration, Ensemble
from newsjury.reading.model.inputs import Floats
from training.examples import Example, label_of

_DIGITS = 3
_MAX_FACTOR = 10
"""Without this cap, rows that are all answered rightly would drive the factors up without end."""


class Prediction(NamedTuple):
    scores: Sequence[Floats]
    """Each ensemble member's scores for one text."""
    answer: int


def calibrate(
    ensemble: Ensemble, examples: Sequence[Example], topics: Sequence[str]
) -> Calibration:
    of_texts: list[Prediction] = []
    of_targets: list[Prediction] = []
    of_topics: list[Prediction] = []
    outputs = ensemble.scores_of([(example.text, example.spans) for example in examples])
    for example, scored in zip(examples, outputs, strict=True):
        if example.topic in topics:
            scores = [scored.network.topics, scored.ngram_topics]
            of_topics.append(Prediction(scores, topics.index(example.topic)))
        for row, tone in enumerate([example.tone, *(tone for _, tone in example.targets)]):
            if tone and scored.was_read[row]:
                prediction = Prediction([scored.network.tones[row]], TONES.index(label_of(tone)))
                (of_targets if row else of_texts).append(prediction)
    (text,), (target,), (network, ngrams) = map(best_factors, (of_texts, of_targets, of_topics))
    return Calibration(text_tone=text, target_tone=target, topic=(network, ngrams))


def best_factors(predictions: Sequence[Prediction]) -> list[float]:
    """One factor for each ensemble member, under which the right answers are likeliest."""
    scores = np.array([prediction.scores for prediction in predictions], dtype=np.float64)
    answers = np.array([prediction.answer for prediction in predictions])

    def loss(factors: NDArray[np.float64]) -> float:
        likelihoods = log_softmax(factors @ scores, axis=1)
        return -float(likelihoods[np.arange(len(answers)), answers].mean())

    members = scores.shape[1]
    best = minimize(loss, np.full(members, 0.5), bounds=[(0, _MAX_FACTOR)] * members)
    return [round(float(factor), _DIGITS) for factor in best.x]
