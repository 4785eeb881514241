"""News as providers send it and as users keep it. A new provider is a row in `providers`."""

from newsjury.events.news import NewsItem
from newsjury.formats.files.replies import ProviderError, refuse_error_reply
from newsjury.formats.files.source import Source
from newsjury.formats.news import benzinga, edgar, feeds, providers, tabular
from newsjury.formats.news.stories import NewsFormat

# Specific formats come before general ones.
FORMATS = (edgar.FORMAT, feeds.FORMAT, benzinga.FORMAT, *providers.FORMATS, tabular.FORMAT)


def news_format(source: Source) -> NewsFormat | None:
    return next((form for form in FORMATS if form.recognises(source)), None)


def news_in_reply(source: Source) -> list[NewsItem]:
    """The items of a live reply, which may be none. Anything but news is a `ProviderError`."""
    refuse_error_reply(source)
    if form := news_format(source):
        return [story.item for story in form.read(source)]
    if source.json is not None and not source.table.columns and not len(source.table):
        return []
    raise ProviderError("the reply is not in a known form of news")
