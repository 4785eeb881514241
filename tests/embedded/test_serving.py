import httpx
import pytest

from newsjury.events.facts.prices import Bar
from newsjury.runtime.settings import Settings
from newsjury_api.service import listen, url_of
from newsjury_cli.offline.dashboard import _newest
from newsjury_embedded.serving import showing
from tests.support.api import story
from tests.support.items import AS_OF
from tests.support.waiting import TIMEOUT_SECONDS


async def test_a_replays_signals_and_prices_are_served_and_labelled_as_a_replay():
    settings, padding = Settings(api_port=0), {"padding": "x" * 800_000}
    signals = [story(n, metadata=padding).encode() for n in range(60)]  # More than the log keeps.
    bar = Bar(subject="ACME", source="acme.csv", known_at=AS_OF, date=AS_OF.date(), close=5)
    with listen(settings) as listener:
        client = {"base_url": url_of(listener), "trust_env": False, "timeout": TIMEOUT_SECONDS}
        async with (
            showing(settings, listener, [bar], signals) as context,
            httpx.AsyncClient(**client) as http,
        ):
            assert len(await context.cache.listing(None, 100)) == len(signals)
            assert (await http.get("/v1/signals/s0")).content == signals[0]
            assert (await http.get("/v1/tickers/ACME/bars")).json()["source"] == "acme.csv"
            assert '<p id="banner">Replay of your files' in (await http.get("/")).text


@pytest.mark.parametrize("limit", [{"cache_max_signals": 2}, {"cache_max_megabytes": 1}])
def test_a_replay_that_overfills_the_cache_keeps_its_newest_signals(limit, capsys):
    signals = [letter.encode() * 400_000 for letter in "abcde"]
    assert _newest(iter(signals), Settings(**limit)) == signals[-2:]
    assert "newest 2 and leaves out 3" in capsys.readouterr().err
