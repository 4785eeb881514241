import datetime as dt

from newsjury.events.signal import Signal
from newsjury.runtime.settings import Settings
from newsjury_embedded.replay import BATCH, Replay
from newsjury_embedded.synthetic import dated_news, generate_market

END = dt.datetime(2025, 6, 13, 22, tzinfo=dt.UTC)


def test_stories_taken_together_give_what_they_give_one_by_one():
    market = generate_market(END)
    news = dated_news(market, BATCH + 20, END - dt.timedelta(days=3))
    stories = [(each, each.published_at) for each in news]
    alone, together = (Replay(Settings(), market.facts()) for _ in range(2))
    expected = [next(alone.outcomes([story])) for story in stories]
    assert sum(isinstance(each, Signal) for each in expected) > BATCH / 2
    assert list(together.outcomes(stories)) == expected
