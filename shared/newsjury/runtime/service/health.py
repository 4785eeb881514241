"""Whether a service is alive and ready, and the HTTP endpoints that say so."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, NamedTuple

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from newsjury.runtime.settings.addresses import foreign_host, is_loopback

STUCK_SECONDS = 120


class Check(NamedTuple):
    """One line of `newsjury doctor`."""

    name: str
    status: Literal["ok", "warning", "failed"]
    """Only `failed` means that the stack is not ready for news."""
    detail: str


class Health:
    """A service is alive while each of its loops sends heartbeats, and ready once all say so."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._loops: dict[str, tuple[float, bool]] = {}
        self.stopping = False

    def beat(self, loop: str, *, ready: bool = True) -> None:
        self._loops[loop] = self._clock(), ready

    def excuse_waiting(self) -> None:
        """Counts as progress of every loop, as they wait for a backlog that is being read."""
        self._loops = {loop: (self._clock(), ready) for loop, (_, ready) in self._loops.items()}

    def why_not_alive(self) -> list[str]:
        now = self._clock()
        return [
            f"{loop} has made no progress for {now - beat:.0f} s"
            for loop, (beat, _) in self._loops.copy().items()
            if now - beat > STUCK_SECONDS
        ]

    def why_not_ready(self) -> list[str]:
        if self.stopping or not self._loops:
            return ["stopping" if self.stopping else "starting"]
        waiting = [loop for loop, (_, ready) in self._loops.copy().items() if not ready]
        return [f"waiting for {loop}" for loop in waiting] + self.why_not_alive()


def probe(health: Health, path: str) -> tuple[int, str, bytes]:
    """Status, content type and body for `/metrics`, `/healthz` or `/readyz`."""
    if path == "/metrics":
        return 200, CONTENT_TYPE_LATEST, generate_latest()
    checks = {"/healthz": health.why_not_alive, "/readyz": health.why_not_ready}
    if path not in checks:
        return 404, "text/plain", b"try /metrics, /healthz or /readyz\n"
    causes = checks[path]()
    return 503 if causes else 200, "text/plain", ("\n".join(causes or ["ok"]) + "\n").encode()


@contextmanager
def serve_probes(
    health: Health, host: str, port: int, allowed_hosts: Sequence[str] = ()
) -> Iterator[int]:
    """Serves from a thread, so that a blocked event loop is reported. Yields the port."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def handle(self) -> None:
            with suppress(ConnectionError):  # A client that hangs up needs no traceback.
                super().handle()

        def do_GET(self) -> None:
            # On any other address, probes and Prometheus come under names that are not known here.
            cause = foreign_host(self.headers.get("Host", ""), allowed_hosts)
            if cause and is_loopback(str(server.server_address[0])):
                status, content_type, body = 403, "text/plain", f"{cause}\n".encode()
            else:
                status, content_type, body = probe(health, self.path.partition("?")[0])
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, format: str, *args: Any) -> None:
            """Probes come every few seconds and are not worth a log line each."""

    with ThreadingHTTPServer((host, port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.2,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
