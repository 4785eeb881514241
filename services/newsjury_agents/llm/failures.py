"""Why a draft was not refined, and how a result says so."""

from typing import Literal

from newsjury.events.result import AgentResult, Refinement

Cause = Literal[
    "bad_reply",
    "timeout",
    "unreachable",
    "refused",
    "not_recorded",
    "bug",
    "busy",
    "late",
    "over_budget",
    "withheld",
]

FLAGS: dict[Cause, str] = {
    "busy": "llm_busy",
    "late": "llm_busy",
    "over_budget": "llm_over_budget",
    "withheld": "llm_withheld",
}
"""Every other cause is flagged `llm_failed`."""


class RefinementError(Exception):
    """The local reading is kept. The message holds no key, address or text from a server."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause: Cause = cause

    @property
    def flag(self) -> str:
        return FLAGS.get(self.cause, "llm_failed")


def flagged(result: AgentResult, *flags: str, note: str | None = None) -> AgentResult:
    before = result.refinement or Refinement()
    changes = {
        "flags": tuple(sorted({*before.flags, *flags})),
        "note": "; ".join(filter(None, (before.note, note))) or None,
    }
    return result.model_copy(update={"refinement": before.model_copy(update=changes)})
