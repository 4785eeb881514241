"""Checks of URLs and host names. No error quotes its input, which may hold a password."""

import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, AnyUrl, SecretStr

_ESCAPING = "in a user name or password, write / # ? @ [ ] as %2F %23 %3F %40 %5B %5D"


def parse_url(url: str, *schemes: str) -> SplitResult:
    """Raises ValueError for a URL that is malformed, or that could be read in two ways."""
    starts = [f"{scheme}://" for scheme in schemes]
    if not url.lower().startswith(tuple(starts)):
        raise ValueError(f"expected a URL that starts with {' or '.join(starts)}")
    try:
        parts = urlsplit(url)
        host, is_valid = parts.hostname or "", parts.port != 0 and url.isprintable()
        if parts.scheme != "unix":
            AnyUrl(url)
            is_valid = is_valid and bool(host.encode("idna"))
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"the URL has no valid host and port; {_ESCAPING}")
    # In `//user:12/34@host`, the start of the password would pass for the port of a host `user`.
    is_plain = not parts.netloc or ("." in host and parts.netloc.lower() == host)
    if "@" in parts.path + parts.query + parts.fragment and not (is_plain or is_loopback(host)):
        raise ValueError(f"the URL has an @ after its host, to be written as %40; {_ESCAPING}")
    return parts


def secret_url(*schemes: str) -> AfterValidator:
    def checked(secret: SecretStr) -> SecretStr:
        parse_url(url := secret.get_secret_value().strip(), *schemes)
        return SecretStr(url)

    return AfterValidator(checked)


def host_name(address: str) -> str:
    """The host in `host:port` or in a URL; empty if there is none."""
    with suppress(ValueError):
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    return ""


def is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost"


def is_allowed(address: str, allowed_hosts: Iterable[str]) -> bool:
    return host_name(address) in filter(None, map(host_name, allowed_hosts))


def foreign_host(header: str, allowed_hosts: Iterable[str]) -> str | None:
    """Why a server on loopback refuses this Host header, or None. It stops DNS rebinding."""
    if is_loopback(host_name(header)) or is_allowed(header, allowed_hosts):
        return None
    return "Host: not a name of this machine; add it to NEWSJURY_API_ALLOWED_HOSTS"


def _listen_address(text: str) -> str:
    host = text.strip("[]")
    with suppress(ValueError):
        url = f"http://[{host}]" if ":" in host else f"http://{host}"
        if parse_url(url, "http").hostname == host.lower():
            return host
    raise ValueError("expected an IP address or a host name, without a scheme or a port")


ListenAddress = Annotated[str, AfterValidator(_listen_address)]
