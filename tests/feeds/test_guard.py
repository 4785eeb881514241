"""The guard that keeps these tests on this machine, tried on the local server alone."""

import pytest

from tests.feeds import guard


def test_only_loopback_addresses_are_accepted():
    assert all(map(guard.is_loopback, ["http://127.0.0.1:80/x", "ws://[::1]:1"]))
    assert not any(map(guard.is_loopback, ["https://a.example", "http://127.0.0.1.example", "/x"]))


@pytest.mark.parametrize("source", ["rss", "alpaca_stream", "yfinance"])
async def test_each_client_is_stopped_before_it_connects(
    server, start, monkeypatch, only_loopback, source
):
    monkeypatch.setattr(guard, "is_loopback", lambda url: False)
    await (await start(source)).poll()
    assert only_loopback
    assert server.requests == []
    only_loopback.clear()
