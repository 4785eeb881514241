import pytest

from newsjury.events.news import NewsItem
from newsjury_embedded.replay import Replay
from tests.support.model_server import standing_in
from tests.support.newsroom import COMPANIES, LINKS, after


@pytest.fixture
def model():
    with standing_in() as server:
        yield server


@pytest.fixture
def judge(model, tmp_path):
    """Replays one story in a new pipeline with the stand-in model. Keywords are settings."""

    def replay(headline, body=None, facts=(), **fields):
        settings = model.settings(tmp_path, **fields)
        replay.pipeline = Replay(settings, [*COMPANIES, *LINKS, *facts])
        news = NewsItem(headline=headline, body=body, published_at=after(0))
        return replay.pipeline.process(news, after(0)).signal

    return replay
