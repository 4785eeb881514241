"""Which agents sit on the jury."""

from pydantic import field_validator

from newsjury.events.roster import ROSTER, Seat
from newsjury.runtime.settings.base import Names, Positive, Section


class AgentSettings(Section):
    disabled_agents: Names = ()
    agent_deadline_ms: Positive = 5_000

    @field_validator("disabled_agents")
    @classmethod
    def _known_agents(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        known = [seat.agent_id for seat in ROSTER]
        if unknown := [name for name in value if name not in known]:
            raise ValueError(f"no agent is called {unknown[0]}; there are {', '.join(known)}")
        return value

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The agents that items expect."""
        return tuple(
            seat.model_copy(update={"deadline_ms": self.agent_deadline_ms})
            for seat in ROSTER
            if seat.agent_id not in self.disabled_agents
        )
