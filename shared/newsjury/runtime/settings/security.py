"""TLS and SASL for Kafka, and TLS and passwords for Redis."""

from typing import Annotated, Literal, Self

from pydantic import FilePath, SecretStr, model_validator

from newsjury.runtime.settings.base import TO_UPPER, Section

Protocol = Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"]
Mechanism = Literal["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"]


class SecuritySettings(Section):
    kafka_security_protocol: Annotated[Protocol, TO_UPPER] = "PLAINTEXT"
    """How to connect to Kafka: `PLAINTEXT`, `SSL`, `SASL_PLAINTEXT` or `SASL_SSL`."""
    kafka_sasl_mechanism: Annotated[Mechanism, TO_UPPER] = "SCRAM-SHA-512"
    """The SASL mechanism for Kafka: `SCRAM-SHA-512`, `SCRAM-SHA-256` or `PLAIN`."""
    kafka_username: str | None = None
    """The user name for Kafka's SASL login."""
    kafka_password: SecretStr | None = None
    """The password for Kafka's SASL login."""
    kafka_ca_file: FilePath | None = None
    """A PEM file with the CA of the brokers' certificates. By default the system's CAs."""
    kafka_cert_file: FilePath | None = None
    """A PEM file with a client certificate, for brokers that ask for one."""
    kafka_key_file: FilePath | None = None
    """A PEM file with the unencrypted key of `kafka_cert_file`, if that file lacks it."""

    redis_username: str | None = None
    """The user name for Redis ACLs, unless `redis_url` holds one."""
    redis_password: SecretStr | None = None
    """The password for Redis, unless `redis_url` holds one."""
    redis_ca_file: FilePath | None = None
    """A PEM file with the CA of Redis's certificate, for a `rediss://` URL."""
    redis_cert_file: FilePath | None = None
    """A PEM file with a client certificate, for a Redis that asks for one."""
    redis_key_file: FilePath | None = None
    """A PEM file with the unencrypted key of `redis_cert_file`, if that file lacks it."""

    @property
    def kafka_uses_tls(self) -> bool:
        return self.kafka_security_protocol.endswith("SSL")

    @property
    def kafka_uses_sasl(self) -> bool:
        return self.kafka_security_protocol.startswith("SASL")

    @model_validator(mode="after")
    def _nothing_is_ignored(self) -> Self:
        """Credentials that went unused would leave a user believing in a secure connection."""
        protocol = f"kafka_security_protocol is {self.kafka_security_protocol}"
        login = self.kafka_username, self.kafka_password
        if self.kafka_uses_sasl and not all(login):
            raise ValueError(f"{protocol}, which needs kafka_username and kafka_password")
        if any(login) and not self.kafka_uses_sasl:
            raise ValueError(f"{protocol}, which would ignore the login; set it to SASL_SSL")
        if (self.kafka_ca_file or self.kafka_cert_file) and not self.kafka_uses_tls:
            raise ValueError(f"{protocol}, which uses no certificates; set it to SSL or SASL_SSL")
        return self
