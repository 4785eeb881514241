"""The news of Polygon, now called Massive. Its own sentiment labels are not used."""

from newsjury.formats.news.stories import provider

FORMAT = provider("Polygon news", ("title", "published_utc", "article_url"), lambda row, fields: {})
