"""Who answered: exactly one result for each expected agent, whatever the order of arrival."""

from collections.abc import Iterable
from typing import NamedTuple

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.roster import Seat


class Answer(NamedTuple):
    seat: Seat
    result: AgentResult


def roll_call(item: Item, results: Iterable[AgentResult]) -> list[Answer]:
    """In the order of the item's seats. An agent's first result counts; strangers' do not."""
    first: dict[str, AgentResult] = {}
    for result in results:
        if result.item_id == item.id:
            first.setdefault(result.agent_id, result)
    return [Answer(seat, _answer(item, seat, first.get(seat.agent_id))) for seat in item.expected]


def lost_agents(answers: Iterable[Answer]) -> tuple[str, ...]:
    """Those whose view is unknown. An agent that abstained has given its view."""
    return tuple(
        seat.agent_id for seat, result in answers if result.status in ("failed", "timed_out")
    )


def _answer(item: Item, seat: Seat, result: AgentResult | None) -> AgentResult:
    if result is None:
        return AgentResult(
            agent_id=seat.agent_id,
            item_id=item.id,
            status="timed_out",
            error="No answer before the deadline.",
        )
    if result.item_offset is None:
        return result
    return result.model_copy(update={"item_offset": None})
