import socket
import struct

import httpx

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
