import httpx

from newsjury.runtime.health import STUCK_SECONDS, Health, serve_probes


def test_the_probes_follow_the_loops_progress():
    now = [0.0]
    health = Health(lambda: now[0])
    with (
        serve_probes(health, "127.0.0.1", 0) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):

        def statuses():
            return client.get("/healthz").status_code, client.get("/readyz").status_code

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
