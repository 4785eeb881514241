"""TLS and SASL for Kafka, and TLS and passwords for Redis."""

from typing import Annotated, Literal, Self

from pydantic import FilePath, SecretStr, model_validator

from newsjury.runtime.settings.base import TO_UPPER, Section

Protocol = Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"]
Mechanism = Literal["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"]


class SecuritySettings(Section):
    kafka_security_protocol: Annotated[Protocol, TO_UPPER] = "PLAINTEXT"
    """`PLAINTEXT`, `SSL`, `SASL_PLAINTEXT` or `SASL_SSL`, as in Kafka's own clients."""
    kafka_sasl_mechanism: Annotated[Mechanism, TO_UPPER] = "SCRAM-SHA-512"
    """`SCRAM-SHA-512`, `SCRAM-SHA-256` or `PLAIN`."""
    kafka_username: str | None = None
    """For SASL."""
    kafka_password: SecretStr | None = None
    """For SASL."""
    kafka_ca_file: FilePath | None = None
    """The authority that signed the brokers' certificates, as PEM. The system's by default."""
    kafka_cert_file: FilePath | None = None
    """A client certificate, as PEM, for brokers that ask for one."""
    kafka_key_file: FilePath | None = None
    """The client certificate's unencrypted key, unless it is in the same file."""

    redis_username: str | None = None
    """For Redis ACLs, unless it is in `redis_url`."""
    redis_password: SecretStr | None = None
    """Unless it is in `redis_url`."""
    redis_ca_file: FilePath | None = None
    """With a `rediss://` URL: the authority that signed Redis's certificate, as PEM."""
    redis_cert_file: FilePath | None = None
    """A client certificate, as PEM, for a Redis that asks for one."""
    redis_key_file: FilePath | None = None
    """The client certificate's unencrypted key, unless it is in the same file."""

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
