"""Whether a central bank leans toward higher rates (hawkish) or lower ones (dovish)."""

from collections.abc import Iterable
from functools import cache

from newsjury.events.reading import Happening
from newsjury.numbers import clamp
from newsjury.reading.text.phrases import PhraseBook, load_table, word_set
from newsjury.reading.text.words import words_of

CLEAR_STANCE = 0.2
DECISIONS = {"rate_hike": 1, "rate_cut": -1}
DECISION_WEIGHT = 0.65
"""What a bank does outweighs all that it says."""
_UNDECIDED = 2
"""Added to the count of phrases, so that one alone makes no strong stance."""
_NEGATED_WITHIN = 4


@cache
def _book() -> PhraseBook[int]:
    table = load_table("stance")
    return PhraseBook({1: table["hawkish"], -1: table["dovish"]})


def stance_of(text: str, happenings: Iterable[Happening] = ()) -> float | None:
    """From -1, dovish, to 1, hawkish. None where the text gives no sign."""
    tokens, against = words_of(text).tokens, word_set("AGAINST")
    sides = {
        match.end: match.key
        * (
            1
            if against.isdisjoint(tokens[max(0, match.start - _NEGATED_WITHIN) : match.end])
            else -1
        )
        for match in reversed(_book().find(tokens))
    }
    said = sum(sides.values()) / (len(sides) + _UNDECIDED)
    done = next(
        (DECISIONS[e.name] for e in happenings if e.name in DECISIONS and e.stage == "done"), 0
    )
    if not (done or sides):
        return None
    return clamp(DECISION_WEIGHT * done + (1 - DECISION_WEIGHT) * said if done else said)
