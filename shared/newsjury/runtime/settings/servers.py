"""Where Kafka and Redis are, and what is kept on them."""

import re
from pathlib import Path

import platformdirs
from pydantic import Field, SecretStr, field_validator

from newsjury.runtime.settings.base import Port, Positive, Section


class ServerSettings(Section):
    kafka_bootstrap: str | None = None
    redis_url: SecretStr | None = None
    local_kafka_port: Port = 9092
    local_redis_port: Port = 6379
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("newsjury"))
    tools_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("newsjury"))

    topic_prefix: str = Field(default="newsjury.", pattern=r"^[A-Za-z0-9._-]*$", max_length=150)
    news_topic: str | None = Field(default=None, pattern=r"^[A-Za-z0-9._-]+$")
    news_partitions: Positive = 1
    partitions: Positive = 2
    replication_factor: Positive = 1
    retention_days: Positive = 7
    session_timeout_ms: int = Field(default=8_000, ge=1_000, le=60_000)

    redis_prefix: str = Field(default="newsjury:", min_length=1)
    cache_max_signals: Positive = 10_000

    @field_validator("kafka_bootstrap")
    @classmethod
    def _hosts_and_ports(cls, value: str | None) -> str | None:
        if value is None:
            return None
        servers = [server.strip().split("://")[-1] for server in value.split(",")]
        if not all(re.fullmatch(r"(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?", s) for s in servers):
            raise ValueError("expected host:port, or several separated by commas")
        return ",".join(servers)

    @field_validator("redis_url")
    @classmethod
    def _a_redis_url(cls, value: SecretStr | None) -> SecretStr | None:
        if value and not value.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("expected a URL that starts with redis://, rediss:// or unix://")
        return value

    @property
    def kafka_servers(self) -> str:
        return self.kafka_bootstrap or f"127.0.0.1:{self.local_kafka_port}"

    @property
    def redis_address(self) -> str:
        """May hold a password."""
        if self.redis_url is None:
            return f"redis://127.0.0.1:{self.local_redis_port}/0"
        return self.redis_url.get_secret_value()
