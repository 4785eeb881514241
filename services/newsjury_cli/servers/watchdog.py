"""Restarts a child process that exits, is frozen, or fails its health check."""

import signal
import time
from collections.abc import Callable

from newsjury.providers.back_off import back_off
from newsjury_cli.servers.process import FROZEN, PROBE_SECONDS, Child
from newsjury_cli.servers.programs import Say

CHECK_SECONDS = 2
MAX_FROZEN_SECONDS = 10
MAX_UNHEALTHY_SECONDS = 30
MAX_STARTING_SECONDS = 600
"""The limit for a child that is not frozen but has yet to pass its first health check."""
MAX_RESTART_DELAY_SECONDS = 30
STEADY_SECONDS = 60
"""A child that ran for this long is restarted after the shortest delay."""


class Watchdog:
    def __init__(self, child: Child, say: Say, clock: Callable[[], float] = time.monotonic) -> None:
        self._child, self._say, self._clock = child, say, clock
        self._exits = 0
        self._reset()

    def _reset(self) -> None:
        self._started_at = self._checked_at = self._clock()
        self._restart_at: float | None = None
        self._was_healthy = False
        self._problem: str | None = None
        self._failing_seconds = 0.0

    def step(self) -> None:
        """Call it several times a second. It blocks for one health check at most."""
        child, now = self._child, self._clock()
        if self._restart_at is not None:
            if now >= self._restart_at:
                child.start()
                self._reset()
        elif child.exit_status is not None:
            self._exits = 1 if now - self._started_at > STEADY_SECONDS else self._exits + 1
            delay = back_off(self._exits, 1, MAX_RESTART_DELAY_SECONDS)
            self._restart_at = now + delay
            self._say(f"{child.name} exited ({child.exit_status}); restarting in {delay:.0f} s")
        elif now - self._checked_at >= CHECK_SECONDS:
            self._check()

    def _check(self) -> None:
        problem, now = self._child.problem(), self._clock()
        if problem is None or (problem == FROZEN) != (self._problem == FROZEN):
            self._failing_seconds = 0
        elif self._problem:
            # Time in which this process was suspended too, as by Ctrl-Z or sleep, does not count.
            self._failing_seconds += min(now - self._checked_at, CHECK_SECONDS + PROBE_SECONDS)
        self._problem, self._checked_at = problem, now
        self._was_healthy |= problem is None
        limit = MAX_UNHEALTHY_SECONDS if self._was_healthy else MAX_STARTING_SECONDS
        if self._failing_seconds >= (MAX_FROZEN_SECONDS if problem == FROZEN else limit):
            name, seconds = self._child.name, self._failing_seconds
            self._say(f"{name} has been unhealthy for {seconds:.0f} s ({problem}); killing it")
            # Not SIGTERM: a frozen process would first have to wake, and might act on old state.
            self._child.send_signal(signal.SIGKILL)
