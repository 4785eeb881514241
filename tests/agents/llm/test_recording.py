"""Recorded exchanges: a replay repeats them with no call."""

from pathlib import Path

import pytest

from newsjury.errors import UserError
from newsjury_agents.llm.recording import Recording
from tests.feeds.server import Reply
from tests.support.newsroom import result_of

MAJOR = "Zorblat cuts its outlook as orders slow"
SAMPLE = Path(__file__).parents[2] / "fixtures" / "released" / "0.1.0" / "exchanges.jsonl"


def loaded(path):
    warnings = []
    recording = Recording(path, warnings.append)
    recording.load()
    return recording, warnings


@pytest.mark.parametrize("first_says", [None, "Sorry, I can't", Reply(status=503)])
def test_a_second_replay_makes_no_call_and_gives_the_same_bytes(model, judge, first_says):
    def fickle(asked):
        changing = {"score": -0.5 - len(model.asked) / 100, "critique": "Too mild."}
        return (asked.model == "first" and first_says) or changing

    model.say = fickle
    first = judge(MAJOR, llm_fallback_model="second")
    assert result_of(first, "signalscope").critique == "Too mild."
    calls = len(model.asked)
    assert judge(MAJOR, llm_fallback_model="second").encode() == first.encode()
    assert len(model.asked) == calls
    counts, *_, warning = judge.pipeline.notices()
    assert "0 asked" in counts
    assert "may know how the past ended" in warning


def test_a_question_that_got_no_reply_is_asked_again_unless_offline(model, judge):
    model.say = lambda asked: Reply(status=503)
    failed = judge(MAJOR)
    model.say = lambda asked: {"score": -0.9}
    assert judge(MAJOR, llm_offline=True).encode() == failed.encode()
    assert "llm_failed" not in judge(MAJOR).flags


def test_offline_a_new_question_is_flagged_and_not_asked(model, judge):
    signal = judge(MAJOR, llm_offline=True, llm_recording=SAMPLE)
    assert "does not hold" in result_of(signal, "signalscope").refinement.note
    assert not model.asked
    with pytest.raises(UserError, match="there is no recording at"):
        judge(MAJOR, llm_offline=True)


def test_another_model_is_asked_afresh(model, judge, tmp_path):
    model.say = lambda asked: {"score": -0.9}
    for name in ("one", "other"):
        signal = judge(MAJOR, llm_model=name, llm_recording=tmp_path / "both.jsonl")
        assert signal.versions["llm"] == name
    assert len(model.asked_by("signalscope")) == 2


def test_a_replay_counts_what_the_recording_says_was_spent_today(model, judge):
    model.released.clear()
    limits = {"llm_daily_tokens": 2_000, "llm_timeout_ms": 300, "disabled_agents": ["sectorscan"]}
    assert "llm_failed" in judge(MAJOR, **limits).flags
    assert "llm_over_budget" in judge(MAJOR, **limits).flags


def test_a_recording_of_the_first_format_is_still_read():
    recording, warnings = loaded(SAMPLE)
    timed_out, answered = recording.find("5f0c1d2e3a4b5c6d7e8f9a0b")
    assert (timed_out.reply, timed_out.cause) == (None, "timeout")
    assert (answered.model, answered.reply) == ("second", '{"score": -0.9}')
    assert recording.find("0a1b2c3d4e5f60718293a4b5")[0].kind == "search"
    assert (sum(recording.tokens_by_day.values()), warnings) == (1_520, [])


def test_a_line_torn_by_a_crash_is_reported_and_spoils_no_other(model, judge, tmp_path):
    path = tmp_path / "saved.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n") + b'{"kind":"mo')
    judge(MAJOR, llm_recording=path)
    calls = len(model.asked)
    judge(MAJOR, llm_recording=path)
    assert len(model.asked) == calls
    assert "saved.jsonl, line 4" in judge.pipeline.notices()[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("date,close\n", "line 1"),
        ('{"schema_version":2,"kind":"model","key":"k","agent_id":"a"}', "a later newsjury"),
    ],
)
def test_a_file_that_is_no_recording_is_refused_before_it_is_written_to(tmp_path, content, cause):
    path = tmp_path / "other"
    path.write_text(content)
    with pytest.raises(UserError, match=cause):
        loaded(path)


def test_a_recording_that_cannot_be_written_costs_a_warning_and_no_signal(judge, tmp_path):
    (tmp_path / "exchanges").symlink_to(tmp_path / "gone")
    assert judge(MAJOR).versions["llm"] == "first"
    assert sum("not being recorded" in each for each in judge.pipeline.notices()) == 1
