"""Keeps the feeds' tests on this machine."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx
from curl_cffi.requests import Session
from websockets.asyncio.client import connect


def is_loopback(url):
    try:
        return ip_address(urlsplit(str(url)).hostname or "").is_loopback
    except ValueError:
        return False


def guard_clients(monkeypatch):
    """Stops each client before it looks up any other host. Returns the addresses it stopped."""
    strays = []

    def guard(owner, name, address):
        real = getattr(owner, name)

        def guarded(self, *args, **kwargs):
            if not is_loopback(url := address(*args, **kwargs)):
                strays.append(str(url))
                raise AssertionError(f"a test may not reach {url}")
            return real(self, *args, **kwargs)

        monkeypatch.setattr(owner, name, guarded)

    guard(httpx.AsyncHTTPTransport, "handle_async_request", lambda request: request.url)
    guard(connect, "__init__", lambda uri, **_: uri)
    guard(Session, "request", lambda method, url, *_, **__: url)
    return strays
