import pytest

from newsjury.events.facts.base import FACT_TYPES


@pytest.mark.parametrize("kind", FACT_TYPES)
def test_the_key_of_a_fact_is_made_of_its_fields(kind):
    assert set(FACT_TYPES[kind].key_fields) <= FACT_TYPES[kind].model_fields.keys()
