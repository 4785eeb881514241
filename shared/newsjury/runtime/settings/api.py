"""The HTTP API, the dashboard, and the size of the cache that they read."""

import re

from pydantic import SecretStr, field_validator

from newsjury.runtime.settings.addresses import ListenAddress
from newsjury.runtime.settings.base import Names, Port, Positive, Section


class ApiSettings(Section):
    api_host: ListenAddress = "127.0.0.1"
    """The address to listen on. Any but a loopback address needs `api_token`."""
    api_port: Port = 8080
    """The port of the API and the dashboard; 0 takes any free one."""
    api_token: SecretStr | None = None
    """When set, every `/v1` route and the dashboard ask for it."""
    api_allowed_hosts: Names = ()
    """The names under which a proxy offers the API, such as `jury.example.com`."""
    api_requests_per_minute: Positive = 1_200
    """For each client address. A whole minute's worth may come at once."""
    api_max_streams: Positive = 100
    """How many clients may hold `/v1/stream` open."""
    api_timeout_ms: Positive = 15_000
    """How long a request waits for its body, for Kafka, for a review or for a slow reader."""
    cache_max_megabytes: Positive = 256
    """The oldest signals leave the cache once all together are larger."""
    cache_max_tickers: Positive = 5_000
    """How many tickers keep a card and a chart in the cache. The least recently changed leave."""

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
