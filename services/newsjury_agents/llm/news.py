"""`refine` for the news agents: ask, look again if borderline, and keep what is grounded."""

from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.governance.news.critique import IN_FIELD
from newsjury.market.companies.directory import directory
from newsjury.market.prices import price_history
from newsjury.market.snapshots.table import SnapshotView
from newsjury_agents.llm.blend import ShiftCap, blended, local_scores
from newsjury_agents.llm.failures import RefinementError, flagged
from newsjury_agents.llm.grounding import Evidence
from newsjury_agents.llm.opinion import Opinion
from newsjury_agents.llm.prompt_injection import has_prompt_injection
from newsjury_agents.llm.prompts import question
from newsjury_agents.llm.tools import Reply, Tools, refinement_of
from newsjury_agents.llm.triggers import is_borderline

BODY_CHARS = 1_500
NO_CRITIQUE = "It gave no critique that the story supports."


async def refine(item: Item, draft: AgentResult, tools: Tools) -> AgentResult:
    body = item.body[:BODY_CHARS]
    if has_prompt_injection(item.headline, body):
        raise RefinementError("withheld", "the story looks like a prompt injection")
    companies = [_company(tools.snapshots, draft, ticker) for ticker in local_scores(draft)]
    facts = _facts(item, draft)
    record = {"headline": item.headline, "body": body, "companies": companies, "facts": facts}
    evidence = Evidence([item.headline, body, *companies, *facts])

    others = list(local_scores(draft))[1:]
    first = await tools.ask(question(draft.agent_id, record, others))
    if not _deserves_second_look(draft, first.opinion, tools):
        return _result(draft, first, evidence, tools)
    try:
        second = await tools.ask(question(draft.agent_id, record, others, first.opinion))
    except RefinementError as failure:
        result = _result(draft, first, evidence, tools)
        return flagged(result, "llm_unreviewed", note=f"no second look: {failure}")
    scores = [*_numbers(first.opinion), *_numbers(second.opinion)]
    review = {
        "draft_impact_score": first.opinion.strength,
        "critique": evidence.supported(second.opinion.critique, scores) or NO_CRITIQUE,
    }
    # What the revision leaves out stays as in the first answer, but for the numbers that follow
    # from its score.
    kept = first.opinion.model_dump(exclude={"impact", "tickers"})
    revised = Opinion(**kept | second.opinion.model_dump(exclude_defaults=True))
    result = _result(draft, second._replace(opinion=revised), evidence, tools)
    return result.model_copy(update=review)


def _company(view: SnapshotView, draft: AgentResult, ticker: str) -> str:
    parts = [f"{ticker}: {directory(view).name(ticker)}"]
    link = next((each for each in draft.tickers_linked if each.ticker == ticker), None)
    if link and link.via:
        parts.append(
            f"{'peer' if link.link_type == 'sector' else link.link_type} of {link.via[-1]}"
        )
    if prices := price_history(view, ticker):
        parts.append(f"last close {round(float(prices.close[-1]), 4)}")
    return ", ".join(parts)


def _facts(item: Item, draft: AgentResult) -> list[str]:
    """The agent's findings, without its scores: the model's should be a second opinion."""
    figures = item.reading.figures if item.reading else ()
    findings = (f"{a.ticker}: {f.text}" for a in draft.assessments for f in a.findings[:2])
    return [*(f"{f.name} {f.value:.15g} {f.unit}" for f in figures), *findings]


def _deserves_second_look(draft: AgentResult, opinion: Opinion, tools: Tools) -> bool:
    trial = blended(draft, opinion, ShiftCap(tools.max_shift))
    local_score = next(iter(local_scores(draft).values()), 0.0)
    in_field = (trial.relevance or 0.0) >= IN_FIELD
    return in_field and is_borderline(opinion.strength, opinion.score, local_score)


def _numbers(opinion: Opinion) -> list[float]:
    return [opinion.score, opinion.strength, opinion.confidence or 0.0, *opinion.tickers.values()]


def _result(draft: AgentResult, reply: Reply, evidence: Evidence, tools: Tools) -> AgentResult:
    opinion, cap = reply.opinion, ShiftCap(tools.max_shift)
    result = blended(draft, opinion, cap)
    evidence.dropped += len(opinion.tickers.keys() - local_scores(draft).keys())
    unexplained = f"Scored by a language model. The local reading: {draft.reasoning or 'nothing.'}"
    words = {
        "summary_en": evidence.english(opinion.summary_en) or draft.summary_en,
        "summary_zh": evidence.chinese(opinion.summary_zh) or draft.summary_zh,
        "reasoning": evidence.supported(opinion.reasoning) or unexplained,
    }
    refinement = refinement_of(draft, reply, evidence, cap)
    return result.model_copy(update={**words, "refinement": refinement})
