"""The live feeds and their keys."""

from newsjury.runtime.settings.base import Section


class FeedSettings(Section):
    pass
