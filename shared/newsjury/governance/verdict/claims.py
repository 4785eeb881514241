"""The few cited sentences that explain a verdict."""

from collections.abc import Sequence

from newsjury.events.verdict import Claim
from newsjury.governance.findings import Quotable
from newsjury.governance.verdict.tally import Tally

MAX_CLAIMS = 5


def claims(findings: Sequence[Quotable], votes: Tally) -> tuple[Claim, ...]:
    """Each voter's main reason, by how far it moved the score; then their other findings."""
    by_voters = [each for each in findings if each.agent_id in votes.scores]
    main: dict[str, Quotable] = {}
    for each in by_voters:
        if each.finding.direction * votes.scores[each.agent_id] > 0:
            main.setdefault(each.agent_id, each)
    order = sorted(main, key=lambda agent: -abs(votes.weights[agent] * votes.scores[agent]))
    others = [each for each in by_voters if main.get(each.agent_id) is not each]
    return tuple(
        Claim(
            text=each.finding.text,
            agent_id=each.agent_id,
            direction=each.finding.direction,
            citations=each.citations,
        )
        for each in [*map(main.__getitem__, order), *others][:MAX_CLAIMS]
    )
