import socket
import struct
from http.server import ThreadingHTTPServer

import httpx
import pytest

from newsjury.runtime.service.health import STUCK_SECONDS, Health, serve_probes


def test_the_probes_follow_the_loops_progress():
    now = [0.0]
    health = Health(lambda: now[0])
    with (
        serve_probes(health, "127.0.0.1", 0) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):

        def statuses():
            got, headed = (
                (ask("/healthz").status_code, ask("/readyz").status_code)
                for ask in (client.get, client.head)
            )
            assert got == headed
            return got

        assert statuses() == (200, 503)
        health.beat("reader")
        health.beat("writer", ready=False)
        assert client.get("/readyz").text == "waiting for writer\n"
        health.beat("writer")
        assert statuses() == (200, 200)
        now[0] += STUCK_SECONDS + 1
        health.beat("reader")
        assert statuses() == (503, 503)
        assert "writer has made no progress" in client.get("/healthz").text
        health.beat("writer")
        health.stopping = True
        assert statuses() == (200, 503)
        assert "process_cpu_seconds_total" in client.get("/metrics").text


def test_a_prober_that_hangs_up_leaves_nothing_in_the_log(capsys):
    with serve_probes(Health(), "127.0.0.1", 0) as port:
        for _ in range(5):
            with socket.create_connection(("127.0.0.1", port)) as prober:
                prober.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                prober.sendall(b"GET /metr")
            assert httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).text == "ok\n"
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9410", 200), ("[::1]", 200), ("Proxy.example:443", 200), ("other.example", 403)],
)
def test_on_loopback_only_names_of_this_machine_are_answered(host, status):
    with serve_probes(Health(), "localhost", 0, ["proxy.example"]) as port:
        for path in ("metrics", "healthz"):
            url = f"http://127.0.0.1:{port}/{path}"
            assert httpx.get(url, headers={"Host": host}, trust_env=False).status_code == status


def test_on_all_addresses_a_prober_may_use_any_name(monkeypatch):
    """As in a container. The socket itself stays on loopback."""

    def bind(server):
        server.socket.bind(("127.0.0.1", 0))
        server.server_port = server.socket.getsockname()[1]

    monkeypatch.setattr(ThreadingHTTPServer, "server_bind", bind)
    with serve_probes(Health(), "0.0.0.0", 0) as port:
        url = f"http://127.0.0.1:{port}/healthz"
        assert httpx.get(url, headers={"Host": "ingest:9410"}, trust_env=False).text == "ok\n"
