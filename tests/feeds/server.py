"""A real HTTP server on loopback, which stands in for a provider."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    body: bytes


@dataclass
class Reply:
    body: object = b""
    """Bytes, text, a value for JSON, or a function that yields chunks."""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server(ThreadingHTTPServer):
    """`answer(request)` gives a Reply, or just its body."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = lambda request: Reply(status=404)
        self.closing = threading.Event()

    def asked(self, part):
        return [request for request in self.requests if part in request.path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), self.headers, body)
        self.server.requests.append(request)
        reply = self.server.answer(request)
        with suppress(ConnectionError):  # The client hangs up on what is too slow or too large.
            self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET

    def _send(self, reply):
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in reply.body() if callable(reply.body) else [as_bytes(reply.body)]:
            self.wfile.write(chunk)

    def log_message(self, *args):
        pass


def as_bytes(body):
    text = body if isinstance(body, str | bytes) else json.dumps(body)
    return text.encode() if isinstance(text, str) else text


@contextmanager
def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
