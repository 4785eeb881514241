"""The news agents' joint verdict on a story: how much it matters and how urgent it is."""

from collections.abc import Iterable, Mapping

from newsjury.events.base import Urgency
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.roster import BUILT_IN
from newsjury.events.signal import TopSignal
from newsjury.governance.collect_results import Answer
from newsjury.governance.lanes import DEFAULT_CONFIDENCE
from newsjury.governance.news.critique import critique
from newsjury.numbers import band, rounded, settle, shares

URGENCIES: tuple[tuple[float, Urgency], ...] = ((0.85, "FLASH"), (0.60, "ALERT"), (0.35, "DIGEST"))
RELEVANCE_FLOOR = 0.05
ANCHOR = "signalscope"
"""No agent gets more weight than this one, so one wrong agent moves the verdict at most halfway."""
FLASH_SPECIALISTS = [name for name, row in BUILT_IN.items() if row.lane == "macro"]
FLASH_EVENTS = ("policy_change", "macro_event", "geopolitical")
AT_MOST_DIGEST = {
    "stale_news": "the story was old when it arrived",
    "copy": "it adds nothing to a story already seen",
}


def urgency_of(impact: float) -> Urgency:
    return band(impact, URGENCIES, "FYI")


def news_verdict(item: Item, answers: Iterable[Answer]) -> TopSignal | None:
    """None for a review, or when no news agent gave an impact."""
    voters = {
        spec.agent_id: result
        for spec, result in answers
        if spec.role == "news" and result.status == "ok" and result.impact_score is not None
    }
    if item.kind == "review" or not voters:
        return None
    weights = _weights(voters)
    impact = settle(sum(weights[name] * _impact(result) for name, result in voters.items()))
    confidence = sum(weights[name] * _confidence(result) for name, result in voters.items())
    leader = max(voters.values(), key=_impact)
    urgency, urgency_note = _urgency(item, impact, voters)
    return TopSignal(
        headline=leader.summary_en or item.headline,
        summary_zh=leader.summary_zh,
        signal_type=leader.signal_type or "routine_news",
        urgency=urgency,
        impact_score=impact,
        confidence_score=settle(confidence),
        reasoning="\n".join(
            f"{name}: {result.reasoning}" for name, result in voters.items() if result.reasoning
        ),
        critique=critique(list(voters.values())),
        weights=rounded(weights),
        urgency_note=urgency_note,
    )


def _weights(voters: Mapping[str, AgentResult]) -> dict[str, float]:
    weights = {
        name: _confidence(result) * max(result.relevance or 0.0, RELEVANCE_FLOOR)
        for name, result in voters.items()
    }
    cap = weights.get(ANCHOR, 1.0)
    return shares({name: min(weight, cap) for name, weight in weights.items()})


def _urgency(
    item: Item, impact: float, voters: Mapping[str, AgentResult]
) -> tuple[Urgency, str | None]:
    urgency, note = urgency_of(impact), None
    if urgency != "FLASH" and (specialist := _confirmed_flash(voters)):
        urgency = "FLASH"
        note = f"The FLASH from {specialist} stands: {ANCHOR} also sees an event in its field."
    for flag, why in AT_MOST_DIGEST.items():
        if flag in item.flags and urgency in ("FLASH", "ALERT"):
            return "DIGEST", f"Lowered from {urgency}: {why} ({flag})."
    return urgency, note


def _confirmed_flash(voters: Mapping[str, AgentResult]) -> str | None:
    if ANCHOR not in voters or voters[ANCHOR].signal_type not in FLASH_EVENTS:
        return None
    for name in reversed(FLASH_SPECIALISTS):  # Of several, the note names the last in the roster.
        result = voters.get(name)
        if result and (result.urgency or urgency_of(_impact(result))) == "FLASH":
            return name
    return None


def _impact(result: AgentResult) -> float:
    return result.impact_score or 0.0


def _confidence(result: AgentResult) -> float:
    return DEFAULT_CONFIDENCE if result.confidence_score is None else result.confidence_score
