"""Context for the news: macro series, social posts and archived stories."""

from newsjury.formats.importers.context import articles, fred, social

IMPORTERS = (fred.IMPORTER, social.STOCKTWITS, social.REDDIT, articles.IMPORTER)
