"""The investment lens as a card shows it: what the shares are worth, why, and when to leave."""

from newsjury.events.card import InvestmentLens
from newsjury.governance.evidence import Evidence
from newsjury.governance.lenses.judge import Rated
from newsjury.governance.lenses.scoring import SELL_FROM
from newsjury.governance.thesis.cases import POINT_FROM
from newsjury.governance.thesis.exit_conditions import exit_conditions
from newsjury.governance.thesis.plan import Plan
from newsjury.governance.wording import price_text
from newsjury.text import listed

NOTABLE_LANE = 0.05
MAX_FAIR_VALUE_RATIO = 2.0
"""A fair value beyond this multiple of the price, or its inverse, is called no price target."""


def investment_lens(lens: Rated, evidence: Evidence, plan: Plan | None = None) -> InvestmentLens:
    return InvestmentLens(
        **lens._asdict(),
        fair_value_note=_fair_value_note(evidence),
        thesis=_thesis(lens, evidence),
        exit_conditions=_exit_conditions(lens, evidence, plan),
    )


def _fair_value_note(evidence: Evidence) -> str:
    valuation, prices, fair_value = evidence.valuation, evidence.prices, evidence.fair_value
    pairs = (
        {"P/E": (valuation.pe, valuation.peer_pe), "P/B": (valuation.pb, valuation.peer_pb)}
        if valuation
        else {}
    )
    multiples = ", ".join(
        f"{name} {own:.1f}" + (f" against peers' {peers:.1f}" if peers else "")
        for name, (own, peers) in pairs.items()
        if own
    )
    if not fair_value:
        if not multiples:
            return "No fair value: the company's multiples are not known."
        lacking = "a current price" if prices is None else "a P/E for both it and its peers"
        return f"{multiples}. A fair value needs {lacking}."
    note = f"At peers' multiples the price would be {price_text(fair_value)}"
    if prices:
        gap = fair_value / prices.close - 1
        note += f", {abs(gap):.0%} {'above' if gap > 0 else 'below'} the last close"
    note += f" ({multiples})." if multiples else "."
    if prices and not 1 / MAX_FAIR_VALUE_RATIO <= fair_value / prices.close <= MAX_FAIR_VALUE_RATIO:
        note += " A gap this wide is not a price target."
    return note


def _thesis(lens: Rated, evidence: Evidence) -> str:
    """The lanes for and against the stock, starting with the side that the score is on."""
    sides = (+1, -1) if lens.score >= 0 else (-1, +1)
    text = " ".join(filter(None, (_side(side, lens, evidence) for side in sides)))
    return text or "No lane leans either way."


def _side(side: int, lens: Rated, evidence: Evidence) -> str:
    """The lanes on one side, and the strongest finding of the heaviest lane that has one."""
    ordered = sorted(lens.contributions, key=lambda name: -side * lens.contributions[name])
    lanes = [name for name in ordered if side * evidence.lanes[name].score >= NOTABLE_LANE]
    if not lanes:
        return ""
    names = listed([f"{name} ({evidence.lanes[name].score:+.2f})" for name in lanes])
    findings = (
        f" {each.text}"
        for name in lanes
        for each in evidence.findings
        if each.agent_id in evidence.lanes[name].agents and side * each.direction >= POINT_FROM
    )
    return f"{'Supported' if side > 0 else 'Held back'} by {names}.{next(findings, '')}"


def _exit_conditions(lens: Rated, evidence: Evidence, plan: Plan | None) -> tuple[str, ...]:
    if lens.rating == "sell":
        return (f"Met already: the score of {lens.score:+.2f} is at or below {SELL_FROM}.",)
    conditions = [f"{clause[0].upper()}{clause[1:]}." for clause in exit_conditions(evidence)]
    if plan:
        floor = price_text(plan.bear.price)
        conditions.append(f"A close under the bear floor of {floor} (-{plan.downside:.0%}).")
    if lens.score > SELL_FROM:
        conditions.append(f"The score, now {lens.score:+.2f}, falls to {SELL_FROM}.")
    else:
        conditions.append(f"The score stays at {lens.score:+.2f} and no rule holds the sell back.")
    return tuple(conditions)
