"""Which filings are news, and a headline for each. The list of filings holds no text."""

import datetime as dt

from newsjury.events.facts.company import Filing
from newsjury.events.news import NewsItem
from newsjury.market.fundamentals.filings import EVENTS

FORMS = {
    "8-K": "current report",
    "6-K": "report of a foreign issuer",
    "10-Q": "quarterly report",
    "10-K": "annual report",
    "20-F": "annual report",
    "40-F": "annual report",
    "NT 10-Q": "it delays its quarterly report",
    "NT 10-K": "it delays its annual report",
    "S-1": "registration of securities for sale",
    "S-4": "registration of securities for a merger or exchange",
    "SC TO-T": "tender offer",
    "SCHEDULE 13D": "an active holder's stake of over 5%",
}


def story_of(filing: Filing, company: str, now: dt.datetime) -> NewsItem | None:
    if (about := FORMS.get(filing.form.removesuffix("/A"))) is None:
        return None
    events = [words for number, (words, _) in EVENTS.items() if number in filing.items]
    return NewsItem(
        kind="filing",
        id=filing.accession,
        headline=f"Form {filing.form} filed for {company}: {'; '.join(events) or about}",
        published_at=min(filing.known_at, now),
        source="SEC EDGAR",
        url=filing.url,
        tickers=(filing.subject,),
    )
