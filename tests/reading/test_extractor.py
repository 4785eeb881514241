"""Another extractor takes the phrase matcher's place, and all that follows it works unchanged."""

from newsjury.market.snapshots.table import SnapshotTable
from newsjury.reading.extractor import Extraction, FoundEvent
from newsjury.reading.model.classifier import load_model
from newsjury.reading.reader import Text, read_all
from tests.support.items import AS_OF
from tests.support.newsroom import COMPANIES, Desk, reading_of

IDIOM, PLAIN = "Zorblat hands out pink slips", "Zorblat announces layoffs"


def knows_one_idiom(article):
    if "pink slips" not in article.headline:
        return Extraction("other", None)
    tickers = (*(link.ticker for link in article.companies.values()), *article.tagged)
    return Extraction("event", "management", [FoundEvent("layoffs", "done", tickers)])


def events_in(headline, tickers=()):
    view, texts = SnapshotTable(COMPANIES).view(AS_OF), [Text(headline, tickers=tickers)]
    return read_all(load_model(), view, texts, knows_one_idiom)[0].happenings


def test_the_reader_reports_the_events_of_its_extractor_and_no_others():
    assert [(each.name, each.tickers) for each in events_in(IDIOM)] == [("layoffs", ("ZORB",))]
    assert not reading_of(IDIOM).happenings
    assert reading_of(PLAIN).happenings
    assert not events_in(PLAIN)


def test_an_event_is_weighed_alike_whichever_extractor_found_it():
    assert events_in(IDIOM) == reading_of(PLAIN).happenings
    (named,), (moved,) = events_in(IDIOM), events_in(f"{IDIOM}; shares fall 14%")
    (tagged,) = events_in("Chipmaker hands out pink slips", ["ZORB"])
    assert tagged.impact < named.impact < moved.impact


def test_stories_and_agents_work_with_the_events_of_another_extractor():
    desk = Desk(extractor=knows_one_idiom)
    first = desk.admit(IDIOM)
    assert desk.judged(first).top_signal.headline.startswith("Zorblat (ZORB) is cutting jobs.")
    second = desk.admit("Thousands get pink slips at Zorblat's main site", hours=1)
    assert (second.story_id, "copy" in second.flags) == (first.id, True)
