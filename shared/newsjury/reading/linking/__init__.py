"""Finds the companies that a text is about."""

from newsjury.reading.linking.links import SUBJECT_RELEVANCE, Link, link

__all__ = ["SUBJECT_RELEVANCE", "Link", "link"]
