"""Who answered: exactly one result for each expected agent, whatever the order of arrival."""

from collections.abc import Iterable
from typing import NamedTuple

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.events.roster import AgentSpec


class Answer(NamedTuple):
    spec: AgentSpec
    result: AgentResult


def collect_results(item: Item, results: Iterable[AgentResult]) -> list[Answer]:
    """In the order of `item.expected`. An agent's first result counts; other agents' do not."""
    first: dict[str, AgentResult] = {}
    for result in results:
        if result.item_id == item.id:
            first.setdefault(result.agent_id, result)
    return [Answer(spec, _answer(item, spec, first.get(spec.agent_id))) for spec in item.expected]


def lost_agents(answers: Iterable[Answer]) -> tuple[str, ...]:
    """The agents that failed or timed out. One that abstained is not lost."""
    return tuple(
        spec.agent_id for spec, result in answers if result.status in ("failed", "timed_out")
    )


def _answer(item: Item, spec: AgentSpec, result: AgentResult | None) -> AgentResult:
    if result is None:
        return AgentResult(
            agent_id=spec.agent_id,
            item_id=item.id,
            status="timed_out",
            error="No answer before the deadline.",
        )
    return result.stamped(item_offset=None)
