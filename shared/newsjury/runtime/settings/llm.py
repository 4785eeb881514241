"""Language models and web search."""

from newsjury.runtime.settings.base import Section


class LlmSettings(Section):
    pass
