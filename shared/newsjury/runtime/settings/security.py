"""TLS and SASL for Kafka, and TLS for Redis."""

from newsjury.runtime.settings.base import Section


class SecuritySettings(Section):
    pass
