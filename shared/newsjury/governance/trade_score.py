"""The Trade Score: one number from 0 to 100 for ranking companies."""

from newsjury.events.card import Grade, TradeScore
from newsjury.governance.evidence import Evidence
from newsjury.numbers import band, settle

WEIGHTS = {"technical": 25, "fundamental": 25, "sentiment": 20, "safety": 15, "thesis": 15}
GRADES: tuple[tuple[float, Grade], ...] = ((85, "A+"), (70, "A"), (55, "B"), (40, "C"), (25, "D"))


def trade_score(evidence: Evidence, thesis_score: int | None) -> TradeScore:
    """Needs lanes that can be rated. An absent part gets no weight."""
    known: dict[str, float] = {name: _percent(lane.score) for name, lane in evidence.lanes.items()}
    if (risk := evidence.score("risk")) is not None:
        known["safety"] = _percent(risk)  # the risk agent's score is its safety, centred
    if thesis_score is not None:
        known["thesis"] = thesis_score
    parts = {name: known[name] for name in WEIGHTS if name in known}
    total = sum(WEIGHTS[name] * part for name, part in parts.items())
    score = round(settle(total / sum(WEIGHTS[name] for name in parts)))
    return TradeScore(
        score=score,
        grade=band(score, GRADES, "F"),
        parts={name: round(part, 1) for name, part in parts.items()},
    )


def _percent(score: float) -> float:
    return 50 + 50 * score
