import pytest

from newsjury.events.assessment import Citation, Finding, Value
from newsjury.events.result import LinkedTicker
from newsjury.events.signal import Signal
from newsjury.governance.truncate import truncate
from tests.support.items import AS_OF
from tests.support.jury import BULLISH, answer, assessment, jury_item, news_answer, signal_of

LIMIT = 100_000
LONG = "语" * LIMIT


def wordy(**fields):
    return answer("technical", assessment("technical", 0.4, **fields))


OVERSIZED = {
    "text": news_answer("signalscope", 0.5, summary_en=LONG, summary_zh=LONG, reasoning=LONG),
    "error": answer("macromind", status="failed", error=LONG),
    "links": news_answer(
        "sectorscan",
        0.5,
        tickers_linked=[
            LinkedTicker(ticker=f"T{n}", impact_score=0.1, direction=1, via=("A",) * 99)
            for n in range(999)
        ],
    ),
    "tables": wordy(tables={f"{n}": [dict.fromkeys("abcdefgh", "x" * 70)] * 40 for n in range(40)}),
    "keys": wordy(tables={LONG: [{LONG: 1}]}),
    "values": wordy(values=[Value(name="n", value=10**999)] * 999),
    "findings": wordy(findings=[Finding(text=LONG, theme="chart", direction=1)] * 3),
    "citations": wordy(citations=[Citation(kind="k", subject="s", source=LONG, known_at=AS_OF)]),
    "half a surrogate pair": answer("macromind").model_copy(update={"reasoning": "\ud83d"}),
}


def test_a_signal_that_fits_is_untouched():
    signal = signal_of(**BULLISH)
    assert truncate(signal, len(signal.encode())) == (signal, signal.encode())


@pytest.mark.parametrize("kind", OVERSIZED)
def test_whatever_an_agent_sends_is_cut_and_no_decision_changes(kind):
    signal = signal_of(OVERSIZED[kind], **BULLISH)
    cut, encoded = truncate(signal, LIMIT)
    assert len(encoded) <= LIMIT
    assert Signal.model_validate_json(encoded) == cut
    assert "truncated" in cut.flags
    before, after = signal.cards[0], cut.cards[0]
    assert (after.momentum, after.verdict.size_pct) == (before.momentum, before.verdict.size_pct)
    assert after.thesis.entry_exit_levels == before.thesis.entry_exit_levels
    for was, now in zip(signal.agents_breakdown, cut.agents_breakdown, strict=True):
        assert now == was or was.agent_id == OVERSIZED[kind].agent_id


def test_large_metadata_is_cut_before_any_agents_answer():
    signal = signal_of(item=jury_item(metadata={"rows": [[LONG]], "desk": "A"}), **BULLISH)
    cut, _ = truncate(signal, LIMIT)
    assert cut.item.metadata["desk"] == "A"
    assert (cut.agents_breakdown, cut.cards) == (signal.agents_breakdown, signal.cards)


def test_a_limit_too_small_for_any_signal_is_an_error():
    with pytest.raises(ValueError, match="cannot be cut to 500 bytes"):
        truncate(signal_of(**BULLISH), 500)
