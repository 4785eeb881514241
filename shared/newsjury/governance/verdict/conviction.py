"""Conviction from 1 to 5: how large the score is, less how much the agents disagree."""

from newsjury.governance.tally import Tally
from newsjury.numbers import band

CONVICTIONS = ((0.50, 5), (0.35, 4), (0.25, 3), (0.10, 2))
WIDE_SPREAD = 0.4
MAX_IN_CONFLICT = 3


def conviction(votes: Tally, in_conflict: bool) -> tuple[int, str]:
    """The conviction, and a sentence on how it came about."""
    level = band(abs(votes.score), CONVICTIONS, 1)
    steps = [f"The score earns conviction {level}"]
    if votes.spread > WIDE_SPREAD and level > 1:
        level -= 1
        steps.append(f"the agents' spread of {votes.spread:.2f} lowers it to {level}")
    if in_conflict and level > MAX_IN_CONFLICT:
        level = MAX_IN_CONFLICT
        steps.append(f"the conflict caps it at {level}")
    return level, f"{'; '.join(steps)}."
