"""The HTTP API, the dashboard, and the size of the cache that they read."""

import re

from pydantic import SecretStr, field_validator

from newsjury.runtime.settings.addresses import ListenAddress
from newsjury.runtime.settings.base import Names, Port, Positive, Section


class ApiSettings(Section):
    api_host: ListenAddress = "127.0.0.1"
    """The address on which the API listens. Any but a loopback address needs `api_token`."""
    api_port: Port = 8080
    """The port of the API and the dashboard; 0 takes any free one."""
    api_token: SecretStr | None = None
    """The secret that every `/v1` route and the dashboard require, when it is set."""
    api_allowed_hosts: Names = ()
    """Host names besides loopback that the API and the ops ports accept, such as a proxy's."""
    api_requests_per_minute: Positive = 1_200
    """The most API requests a minute from one client address. They may all come in one burst."""
    api_max_streams: Positive = 100
    """How many clients may hold `/v1/stream` open."""
    api_timeout_ms: Positive = 15_000
    """Milliseconds that a request waits for its body, Kafka, a review or a slow stream client."""
    cache_max_megabytes: Positive = 256
    """The most megabytes of signals that the cache keeps. The oldest are evicted first."""
    cache_max_tickers: Positive = 5_000
    """The most tickers with a cached card and chart. The least recently changed are evicted."""

    @field_validator("api_token")
    @classmethod
    def _fits_a_header(cls, value: SecretStr | None) -> SecretStr | None:
        # A token read from a file usually ends in a line break.
        token = value.get_secret_value().strip() if value else ""
        if not re.fullmatch(r"[!-~]*", token):
            raise ValueError("expected ASCII letters, digits and punctuation, without spaces")
        return SecretStr(token) if token else None

    @property
    def cache_max_bytes(self) -> int:
        return self.cache_max_megabytes * 10**6
