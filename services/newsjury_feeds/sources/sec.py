"""SEC EDGAR: the ticker list, and each watched company's filings, Form 4 trades and accounts."""

import re
from collections.abc import Iterator, Sequence

from newsjury.errors import UserError
from newsjury.events.facts.company import Filing
from newsjury.events.news import NewsItem
from newsjury.formats.source import Source
from newsjury.market.directory import directory
from newsjury.runtime.settings import Settings
from newsjury_feeds import metrics
from newsjury_feeds.errors import FeedError
from newsjury_feeds.feed import DAY, HOUR, MINUTE, Feed, Job, Stage
from newsjury_feeds.http import USER_AGENT
from newsjury_feeds.poll import Poll
from newsjury_feeds.tickers import shares_in

NEWSWORTHY = re.compile(
    r"(8-K|6-K|10-[KQ]|[24]0-F|NT 10-[KQ]|S-[14]|(SC|SCHEDULE) (13D|TO-T))(/A)?"
)
HISTORY = 2 * 365 * DAY
TRADES_HISTORY = 180 * DAY
MOST_FORMS = 100
"""Form 4s read in one poll, newest first. Each is a request of its own."""


def _jobs(settings: Settings, watched: Sequence[str]) -> Iterator[Job]:
    """The list comes first, because the other jobs find their company's number in it."""
    yield Job("ticker list", _ticker_list, DAY, Stage.DATA)
    for ticker in shares_in(watched, ""):
        yield Job(f"{ticker} accounts", _accounts, 6 * HOUR, Stage.DATA, ticker)
        yield Job(f"{ticker} filings", _filings, 2 * MINUTE, Stage.NEWS, ticker)


def _headers(poll: Poll) -> dict[str, str]:
    return {"User-Agent": f"{poll.settings.sec_contact} {USER_AGENT}"}


async def _ticker_list(poll: Poll) -> None:
    url = f"{poll.settings.sec_url}/files/company_tickers.json"
    if source := await poll.get_if_changed(url, headers=_headers(poll)):
        poll.facts += poll.facts_in(source)


async def _company_file(poll: Poll, folder: str) -> Source | None:
    """None if it has not changed, or if the ticker is not an SEC filer's."""
    companies = directory(poll.known)
    listing = companies.get(poll.ticker)
    if not (listing and listing.cik):
        if any(each.cik for each in companies):
            return None
        raise FeedError("not_found", "the SEC's ticker list has not been read yet")
    url = f"{poll.settings.sec_data_url}/{folder}/CIK{listing.cik:010d}.json"
    return await poll.get_if_changed(url, headers=_headers(poll))


async def _accounts(poll: Poll) -> None:
    try:
        source = await _company_file(poll, "api/xbrl/companyfacts")
    except FeedError as error:
        if error.status == 404:  # Funds file no accounts in XBRL.
            return
        raise
    if source:
        poll.facts += poll.facts_in(source)


async def _filings(poll: Poll) -> None:
    source = await _company_file(poll, "submissions")
    if source is None:
        return
    read_before = {filing.accession for filing in poll.known.history(Filing, poll.ticker)}
    facts = [fact for fact in poll.facts_in(source) if fact.known_at > poll.now - HISTORY]
    for url in _unread_forms(poll, source, read_before):
        await _read_form_4(poll, url)
    poll.facts += facts
    filings = [fact for fact in facts if isinstance(fact, Filing)]
    poll.news += [_story(poll, each) for each in filings if NEWSWORTHY.fullmatch(each.form)]


def _unread_forms(poll: Poll, source: Source, read_before: set[str]) -> list[str]:
    recent, oldest = source.json["filings"]["recent"], f"{poll.now - TRADES_HISTORY:%F}"
    columns = (
        recent[name] for name in ("form", "accessionNumber", "filingDate", "primaryDocument")
    )
    folder = f"{poll.settings.sec_url}/Archives/edgar/data/{int(source.json['cik'])}"
    # The listed document is a page drawn from the XML, which has the same name one folder up.
    return [
        f"{folder}/{accession.replace('-', '')}/{document.rpartition('/')[2]}"
        for form, accession, filed, document in zip(*columns, strict=True)
        if form == "4" and filed >= oldest and accession not in read_before
    ][:MOST_FORMS]


async def _read_form_4(poll: Poll, url: str) -> None:
    try:
        poll.facts += poll.facts_in(await poll.get(url, headers=_headers(poll)))
    except UserError as error:
        if isinstance(error, FeedError) and error.kind != "malformed":
            raise
        metrics.SKIPPED.labels(poll.feed.name).inc()  # One bad form must not block the rest.


def _story(poll: Poll, filing: Filing) -> NewsItem:
    name = directory(poll.known).name(poll.ticker)
    return NewsItem(
        kind="filing",
        id=filing.accession,
        headline=": ".join(filter(None, [f"Form {filing.form} filed for {name}", filing.title])),
        published_at=min(filing.known_at, poll.now),
        source="SEC EDGAR",
        url=filing.url,
        tickers=(poll.ticker,),
    )


# The SEC allows one user ten requests a second, over all of their machines.
FEED = Feed("sec", _jobs, needs=("sec_contact",), pace=0.125)
