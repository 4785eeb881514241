"""A child process that is started, watched and stopped by its parent alone."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path

from newsjury.errors import UserError

START_SECONDS = 120
STOP_SECONDS = 30
PROBE_SECONDS = 5
FROZEN = "frozen by a stop signal"

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _end_with_parent() -> None:
    """Has Linux send the child SIGTERM when its parent dies, so that no server is left behind."""
    if _LIBC:
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


@dataclass
class Child:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    log_file: Path | None = None
    """Where its output goes; the parent's standard error if None."""
    port: int | None = None
    """The loopback port that it listens on once it is up."""
    ping: bytes = b""
    """A request that it answers on `port` while it is healthy."""
    process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with ExitStack() as stack:
            output = stack.enter_context(self.log_file.open("ab")) if self.log_file else 2
            self.process = subprocess.Popen(
                self.command,
                env={**os.environ, **self.environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Ctrl-C reaches only the parent, which then stops its children in order.
                start_new_session=True,
                preexec_fn=_end_with_parent,
            )

    @property
    def exit_status(self) -> int | None:
        """None while it runs."""
        return self.process.poll() if self.process else None

    def problem(self) -> str | None:
        """Why the running process is unhealthy; None if it is healthy."""
        # macOS has no `waitid` before Python 3.13. A frozen child there fails its probe instead.
        with suppress(AttributeError, ChildProcessError):
            stopped = os.WSTOPPED | os.WNOHANG | os.WNOWAIT
            if self.process and os.waitid(os.P_PID, self.process.pid, stopped):
                return FROZEN
        try:
            return self.probe()
        except (OSError, HTTPException) as error:
            return f"no answer to its health check: {error}"

    def probe(self) -> str | None:
        with socket.create_connection(("127.0.0.1", self.port or 0), PROBE_SECONDS) as connection:
            connection.sendall(self.ping)
            return None if connection.recv(4096) else "it closes connections without answering"

    def wait_until_listening(self) -> None:
        give_up_at = time.monotonic() + START_SECONDS
        while self.port and not is_listening(self.port):
            if self.exit_status is not None or time.monotonic() > give_up_at:
                raise UserError(f"{self.name} did not start; see {self.log_file}")
            time.sleep(0.1)

    def send_signal(self, number: int) -> None:
        if self.process:
            self.process.send_signal(number)

    def stop(self) -> int | None:
        """Asks it to stop, kills it if it does not, and returns its exit status."""
        if self.process is None:
            return None
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        try:
            return self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()
