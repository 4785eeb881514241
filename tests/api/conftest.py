import pytest

from tests.support.api import running_api


@pytest.fixture
async def api(memory_context):
    async with running_api(memory_context) as running:
        yield running
