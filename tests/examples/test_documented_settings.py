import re
import tomllib

import pytest

from newsjury.runtime.settings import Settings
from newsjury_alerts.rules import rules_by_destination


@pytest.fixture
def blocks(pytestconfig):
    def of(page):
        text = (pytestconfig.rootpath / "docs" / page).read_text()
        return re.findall(r"```toml\n(.*?)```", text, re.DOTALL)

    return of


def test_the_documented_destinations_and_rules_are_valid(blocks):
    rules = rules_by_destination(Settings(**tomllib.loads("".join(blocks("alerts.md")))))
    assert {name: len(each) for name, each in rules.items()} == {"desk": 2, "phone": 2}


def test_the_documented_seats_are_valid(blocks):
    agent_specs = [block for block in blocks("extending.md") if "extra_agents" in block]
    settings = Settings(**tomllib.loads("".join(agent_specs)))
    assert [spec.agent_id for spec in settings.agent_specs[-2:]] == ["reversal", "warnings"]
    assert settings.external_agents == ("warnings",)
