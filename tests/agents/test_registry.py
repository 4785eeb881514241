"""Seating plug-ins, and what a user is told when one cannot be loaded."""

import sys

import pytest
from pydantic import ValidationError

from newsjury.errors import UserError
from newsjury.events.roster import ROSTER, AgentSpec
from newsjury.runtime.settings import Settings
from newsjury_agents.registry import load_agent

SPEC = AgentSpec(agent_id="mine", role="snapshot")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves what an installer leaves of a package that offers the agent `mine`."""

    def install(module, code):
        (tmp_path / f"{module}.py").write_text(code)
        record = tmp_path / f"{module}-1.0.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {module}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[newsjury.agents]\nmine = {module}:analyze\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    sys.modules.pop("plug", None)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import absent_library", "cannot be loaded: ModuleNotFoundError"),
        ("def analyze(:", "cannot be loaded: SyntaxError"),
        ("raise SystemExit(3)", "cannot be loaded: SystemExit"),
        ("def analyse(item, snapshots): ...", "cannot be loaded: AttributeError"),
        ("analyze = 5", "must be a plain function"),
        ("def analyze(item): ...", "must be a plain function"),
        ("async def analyze(item, snapshots): ...", "must be a plain function"),
    ],
)
def test_a_broken_plug_in_is_named_with_the_cause(install, code, cause):
    install("plug", code)
    with pytest.raises(UserError, match=rf"mine \(plug:analyze\) {cause}"):
        load_agent(SPEC)


def test_a_missing_plug_in_is_named_with_those_that_are_installed(install):
    install("plug", "")
    with pytest.raises(UserError, match=r"the agent mien .*installed: mine.*external = true"):
        load_agent(AgentSpec(agent_id="mien", role="snapshot"))


def test_two_packages_cannot_offer_one_agent(install):
    install("plug", "")
    install("rival", "")
    with pytest.raises(UserError, match="plug:analyze, rival:analyze"):
        load_agent(SPEC)


def test_extra_agents_sit_after_the_others_with_their_own_terms(monkeypatch):
    monkeypatch.setenv("NEWSJURY_EXTRA_AGENTS__MINE__WEIGHT", "2.5")
    extra = {"mine": {"lane": "macro", "role": "news"}, "far": {"external": True, "deadline_ms": 9}}
    settings = Settings(
        extra_agents=extra | {"off": {}}, disabled_agents="off", agent_deadline_ms=70
    )
    far, mine = settings.agent_specs[len(ROSTER) :]
    assert far == AgentSpec(agent_id="far", role="snapshot", deadline_ms=9)
    assert mine == AgentSpec(agent_id="mine", role="news", lane="macro", weight=2.5, deadline_ms=70)
    assert settings.without_external_agents().agent_specs[len(ROSTER) :] == (mine,)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"risk": {}}, "risk is a built-in agent"),
        ({"My agent": {}}, "is no agent id"),
        ({"mine": {"lane": "fast"}}, "mine.lane"),
        ({"mine": {"wieght": 2}}, "mine.wieght"),
        ({"mine": {"weight": "nan"}}, "mine.weight"),
    ],
)
def test_a_wrong_extra_agent_is_refused(extra, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(extra_agents=extra)
