"""TLS for the connections to Kafka and Redis. Certificates and host names are always checked."""

import ssl
from pathlib import Path
from typing import Any

from newsjury.errors import UserError
from newsjury.runtime.settings import Settings


def kafka_tls(settings: Settings) -> ssl.SSLContext | None:
    if not settings.kafka_uses_tls:
        return None
    files = settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file
    return _context("kafka", *files)


def redis_security(settings: Settings) -> dict[str, Any]:
    """Options for a connection pool. Options in `redis_url` override them."""
    password = settings.redis_password and settings.redis_password.get_secret_value()
    login = {"username": settings.redis_username, "password": password}
    ca, cert, key = settings.redis_ca_file, settings.redis_cert_file, settings.redis_key_file
    if not settings.redis_address.startswith("rediss://"):
        if ca or cert:
            raise UserError("Redis's certificates are used only with a rediss:// redis_url")
        return login
    _context("redis", ca, cert, key)  # Names a bad file now, and not as a failed connection.
    files = {"ssl_ca_certs": ca, "ssl_certfile": cert, "ssl_keyfile": key}
    return login | {"ssl_check_hostname": True} | {name: str(f) for name, f in files.items() if f}


def _context(server: str, ca: Path | None, cert: Path | None, key: Path | None) -> ssl.SSLContext:
    setting = f"{server}_ca_file"
    try:
        context = ssl.create_default_context(cafile=ca)
        if cert:
            setting = f"{server}_cert_file and {server}_key_file"
            # Without a password, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(cert, key, password="")
    except OSError as error:
        raise UserError(f"{setting}: expected unencrypted PEM ({error})") from None
    return context
