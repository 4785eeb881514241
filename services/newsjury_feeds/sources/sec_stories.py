"""Which filings are news, and a headline for each. The list of filings holds no text."""

import datetime as dt

from newsjury.events.facts.company import Filing
from newsjury.events.news import NewsItem

FORMS = {
    "8-K": "current report",
    "6-K": "report of a foreign issuer",
    "10-Q": "quarterly report",
    "10-K": "annual report",
    "20-F": "annual report",
    "40-F": "annual report",
    "NT 10-Q": "quarterly report is late",
    "NT 10-K": "annual report is late",
    "S-1": "registration of securities for sale",
    "S-4": "registration of securities for a merger or exchange",
    "SC TO-T": "tender offer",
    "SCHEDULE 13D": "an active holder's stake of over 5%",
}
ITEMS = {
    "1.03": "bankruptcy or receivership",
    "4.02": "earlier financial statements can no longer be relied on",
    "3.01": "notice of delisting or of a listing rule not met",
    "1.05": "material cybersecurity incident",
    "5.01": "change in control",
    "2.04": "a debt falls due early",
    "2.06": "material impairment",
    "2.02": "results of operations",
    "2.01": "acquisition or sale of assets completed",
    "2.05": "costs of restructuring",
    "4.01": "change of auditor",
    "1.02": "material agreement ended",
    "1.01": "material agreement signed",
    "5.02": "change of directors or officers, or of their pay",
    "3.02": "unregistered sale of shares",
    "2.03": "new debt",
}
"""Those of an 8-K that say what happened, gravest first."""


def story_of(filing: Filing, company: str, now: dt.datetime) -> NewsItem | None:
    if (about := FORMS.get(filing.form.removesuffix("/A"))) is None:
        return None
    events = [words for number, words in ITEMS.items() if number in filing.items]
    return NewsItem(
        kind="filing",
        id=filing.accession,
        headline=f"Form {filing.form} filed for {company}: {'; '.join(events) or about}",
        published_at=min(filing.known_at, now),
        source="SEC EDGAR",
        url=filing.url,
        tickers=(filing.subject,),
    )
