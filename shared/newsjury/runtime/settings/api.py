"""The HTTP API and the dashboard."""

from newsjury.runtime.settings.base import Section


class ApiSettings(Section):
    pass
