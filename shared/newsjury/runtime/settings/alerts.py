"""Which signals become alerts, and where they go."""

from newsjury.runtime.settings.base import Section


class AlertSettings(Section):
    pass
