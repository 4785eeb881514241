"""Both lenses from lane scores that the user brings."""

from typing import Annotated

from pydantic import Field, StrictBool, StringConstraints, field_validator

from newsjury.events.base import Fraction, Lane, Model, Score, Time
from newsjury.events.card import Card, LaneScore
from newsjury.events.item import TradingState
from newsjury.governance.evidence import Evidence
from newsjury.governance.lanes import DEFAULT_CONFIDENCE, LANES
from newsjury.governance.lenses.judge import rate_lenses
from newsjury.governance.lenses.scoring import can_be_rated
from newsjury.governance.narrative.investment import investment_lens
from newsjury.governance.narrative.momentum import momentum_lens
from newsjury.numbers import settle


class GivenLane(Model):
    """Strict, so that `true` or "0.5" is refused rather than read as a number."""

    score: Annotated[Score, Field(strict=True)]
    confidence: Annotated[Fraction, Field(strict=True)] | None = None


class GivenTradingState(TradingState):
    halted: StrictBool = False
    floor_price: StrictBool = False


class SynthesisRequest(Model):
    """Validation refuses a bad request and names the field: see `errors.describe`."""

    ticker: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64)]
    as_of: Time | None = None
    agents: dict[Lane, GivenLane | None]
    """By lane. A null lane is absent."""
    microstructure: GivenTradingState | None = None

    @field_validator("agents")
    @classmethod
    def _enough_to_rate(cls, agents: dict[Lane, GivenLane | None]) -> dict[Lane, GivenLane | None]:
        if not can_be_rated([lane for lane, given in agents.items() if given]):
            raise ValueError("needs a score for technical or fundamental")
        return agents


def synthesize(request: SynthesisRequest) -> Card:
    """A card without verdict, thesis or Trade Score, which need the agents' evidence."""
    lanes = {lane: _lane(given) for lane in LANES if (given := request.agents.get(lane))}
    evidence = Evidence(request.ticker, lanes, request.microstructure or TradingState())
    lenses = rate_lenses(evidence)
    return Card(
        ticker=request.ticker,
        as_of=request.as_of,
        lanes=lanes,
        investment=investment_lens(lenses.investment, evidence),
        momentum=momentum_lens(lenses.momentum, evidence),
        flags=tuple(sorted(lenses.flags)),
    )


def _lane(given: GivenLane) -> LaneScore:
    confidence = DEFAULT_CONFIDENCE if given.confidence is None else given.confidence
    return LaneScore(score=settle(given.score), confidence=settle(confidence))
