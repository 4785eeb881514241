"""When `up` restarts a child. The children are real processes, and the clock is the test's."""

import os
import signal
import socket
import sys

import pytest

from newsjury.runtime.service.health import STUCK_SECONDS, Health, serve_probes
from newsjury.runtime.settings import Settings
from newsjury_cli.servers import process, watchdog
from newsjury_cli.servers.kafka import local_kafka
from newsjury_cli.servers.process import Child, free_port
from newsjury_cli.servers.redis import local_redis
from newsjury_cli.stack.supervisor import ServiceProcess
from tests.support.servers import TOOLS, running
from tests.support.waiting import eventually

SLEEPER = [sys.executable, "-c", "import time; time.sleep(600)"]


class Watched(Child):
    """Its health check gives whatever `trouble` holds."""

    def __init__(self):
        super().__init__("ingest", SLEEPER)
        self.trouble, self.now, self.said = None, 0, []
        self.watchdog = watchdog.Watchdog(self, self.said.append, lambda: self.now)

    def probe(self):
        return self.trouble

    def run_for(self, seconds):
        """Ends early at the watchdog's next message."""
        count = len(self.said)
        for _ in range(seconds):
            self.now += 1
            self.watchdog.step()
            if len(self.said) > count:
                return

    def freeze(self):
        self.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WNOWAIT)

    def is_killed_and_restarted(self):
        old = self.process
        status = old.wait(60)
        self.run_for(1)
        self.run_for(5)
        return status == -signal.SIGKILL and self.process is not old and self.exit_status is None


@pytest.fixture
def child():
    with running(Watched()) as each:
        yield each


@pytest.mark.parametrize("trouble", [None, "still starting"])
def test_a_frozen_child_is_killed_and_restarted_with_a_message(child, trouble):
    child.trouble = trouble
    child.run_for(20)
    child.freeze()
    child.run_for(15)
    assert child.said == [
        "ingest has been unhealthy for 10 s (frozen by a stop signal); killing it"
    ]
    assert child.is_killed_and_restarted()


def test_a_child_that_keeps_failing_its_health_check_is_restarted_with_the_cause(child):
    child.run_for(4)
    child.trouble = "no progress"
    child.run_for(35)
    assert child.said == ["ingest has been unhealthy for 30 s (no progress); killing it"]
    assert child.is_killed_and_restarted()


def test_a_slow_start_is_awaited_but_not_for_ever(child):
    child.trouble = "connection refused"
    child.run_for(watchdog.MAX_STARTING_SECONDS - 10)
    assert child.said == []
    child.run_for(20)
    assert child.is_killed_and_restarted()


def test_a_child_that_answers_now_and_then_is_left_alone(child):
    for _ in range(10):
        child.trouble = None
        child.run_for(2)
        child.trouble = "timed out"
        child.run_for(26)
    assert child.said == []


def test_time_in_which_the_watchdog_was_suspended_too_does_not_count(child):
    child.run_for(4)
    child.freeze()
    child.run_for(2)
    child.now += 3_600
    child.run_for(1)
    child.send_signal(signal.SIGCONT)
    child.trouble = "no progress for 3600 s"
    child.run_for(10)
    child.trouble = None
    child.run_for(100)
    assert child.said == []


def test_a_child_that_keeps_exiting_is_restarted_ever_more_slowly(child):
    delays = []
    for _ in range(7):
        old, since = child.process, child.now
        old.kill()
        old.wait()
        while child.process is old:
            child.run_for(1)
        delays.append(child.now - since)
    assert delays[0] <= 3 < delays[3] < 30 <= delays[6] <= 46


def test_a_service_is_unhealthy_if_healthz_fails_is_silent_or_is_closed(monkeypatch):
    port, now = free_port(), [0]
    service = ServiceProcess("ingest", Settings(ops_port=port))
    service.command = SLEEPER
    health = Health(lambda: now[0])
    health.beat("the loop")
    with running(service):
        with serve_probes(health, "127.0.0.1", port):
            assert service.problem() is None
            now[0] += STUCK_SECONDS + 1
            assert "the loop has made no progress" in service.problem()
        assert "refused" in service.problem()
        monkeypatch.setattr("newsjury_cli.stack.supervisor.PROBE_SECONDS", 0.1)
        with socket.create_server(("127.0.0.1", port)):
            assert "timed out" in service.problem()


@pytest.mark.servers
@pytest.mark.parametrize("local_server", [local_kafka, local_redis])
async def test_a_server_answers_its_probe_unless_it_hangs(local_server, tmp_path, monkeypatch):
    folder = tmp_path / "données \\ 株 😀"
    with running(local_server(folder, free_port(), TOOLS, print)) as server:
        await eventually(lambda: server.problem() is None)
        assert list(tmp_path.iterdir()) == [folder]
        server.send_signal(signal.SIGSTOP)
        await eventually(lambda: server.problem() == process.FROZEN)
        monkeypatch.setattr(process, "PROBE_SECONDS", 0.1)
        with pytest.raises(TimeoutError):
            server.probe()
