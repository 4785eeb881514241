"""Weighs the members and sets when the careful one is asked, on the validation rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from newsjury.reading.model_cascade import Cascade, blend
from newsjury.reading.model_files import TONES, Members, Opinions
from newsjury.reading.model_inputs import Floats
from training.examples import Example, label_of

SECOND_OPINIONS = {"text_tone": 0.2, "target_tone": 0.22, "topic": 0.13}
"""The share of validation rows that count as unsure. This trades speed for accuracy."""

_DIGITS = 3


class Question(NamedTuple):
    scores: tuple[Floats, Floats, Floats]
    """Those of the n-grams, the fast network and the careful network."""
    answer: int


def calibrate(
    members: Members, examples: Sequence[Example], topics: Sequence[str]
) -> dict[str, Cascade]:
    asked = questions(members, examples, topics)
    return {name: fit_cascade(asked[name], share) for name, share in SECOND_OPINIONS.items()}


def questions(
    members: Members, examples: Sequence[Example], topics: Sequence[str]
) -> dict[str, list[Question]]:
    asked: dict[str, list[Question]] = {name: [] for name in SECOND_OPINIONS}
    for example in examples:
        said = Opinions(members, example.text, example.spans)
        if example.topic in topics:
            scores = (said.ngram_topics, said.fast.topics, said.careful.topics)
            asked["topic"].append(Question(scores, topics.index(example.topic)))
        for row, tone in enumerate([example.tone, *(tone for _, tone in example.targets)]):
            if tone and said.was_read[row]:
                scores = (said.ngram_tone, said.fast.tones[row], said.careful.tones[row])
                question = Question(scores, TONES.index(label_of(tone)))
                asked["target_tone" if row else "text_tone"].append(question)
    return asked


def fit_cascade(asked: Sequence[Question], second_opinions: float) -> Cascade:
    scores = np.array([question.scores for question in asked], dtype=np.float64)
    answers = np.array([question.answer for question in asked])
    first, second = _weights(scores[:, :2], answers), _weights(scores, answers)
    confidences = [max(blend(first, question.scores[:2])) for question in asked]
    threshold = round(float(np.quantile(confidences, second_opinions)), _DIGITS)
    return Cascade.model_validate({"first": first, "second": second, "unsure_below": threshold})


def _weights(scores: NDArray[np.float64], answers: NDArray[np.int64]) -> list[float]:
    """The weights, none below zero, under which the right answers are likeliest."""

    def loss(weights: NDArray[np.float64]) -> float:
        likelihoods = log_softmax(weights @ scores, axis=1)
        return -float(likelihoods[np.arange(len(answers)), answers].mean())

    members = scores.shape[1]
    best = minimize(loss, np.full(members, 0.5), bounds=[(0, None)] * members)
    return [round(float(weight), _DIGITS) for weight in best.x]
