import asyncio
import dataclasses
import os
from contextlib import AsyncExitStack

import pytest

from newsjury.runtime.watchlist import set_watchlist
from tests.feeds.guard import guard_clients
from tests.feeds.rig import Rig, TestClock, local_settings, running
from tests.feeds.server import serving


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """The service survives any error in a poll, so the verdict comes after the test."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("NEWSJURY_FEEDS", raising=False)
    strays = guard_clients(monkeypatch)
    yield strays
    assert not strays


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def configure(server, tmp_path_factory):
    """Gives a context of its own to stop, with every source pointed at `server`."""

    def configured(context, **values):
        data_dir = tmp_path_factory.getbasetemp() / "feeds"
        settings = local_settings(context.settings, server.url, data_dir=data_dir, **values)
        return dataclasses.replace(context, settings=settings, stop=asyncio.Event())

    return configured


@pytest.fixture
async def start(memory_context, configure):
    """Starts one source's jobs, to be stepped by hand. A second call is a restart."""
    clock = TestClock()

    async with AsyncExitStack() as stack:

        async def started(name, watch=("NVDA",), **values) -> Rig:
            context = configure(memory_context, **values)
            await set_watchlist(context, watch)
            return await stack.enter_async_context(running(context, name, clock))

        yield started
