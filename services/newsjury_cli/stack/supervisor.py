"""What `up` does: starts the servers and the services, keeps them running, and stops them."""

import asyncio
import signal
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from filelock import FileLock, Timeout

from newsjury.errors import UserError
from newsjury.runtime.cache.redis import redis_location
from newsjury.runtime.settings import Settings
from newsjury.runtime.watchlist import set_watchlist
from newsjury_cli.console import say
from newsjury_cli.servers.kafka import local_kafka
from newsjury_cli.servers.process import Child, is_listening
from newsjury_cli.servers.redis import local_redis
from newsjury_cli.stack.checks import check_stack, is_ready
from newsjury_cli.stack.connection import connected
from newsjury_cli.stack.services import SERVICES

MAX_RESTART_DELAY_SECONDS = 30
STEADY_SECONDS = 60
BROKER_WAIT_SECONDS = 60


def supervise(settings: Settings, services: Iterable[str], watch: Sequence[str] | None) -> None:
    """Returns after SIGINT or SIGTERM, once every child has stopped."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _interrupt)
    with ExitStack() as stack:
        try:
            _take_data_dir(stack, settings)
            if settings.api_port and is_listening(settings.api_port):
                raise UserError(f"port {settings.api_port} is in use; set NEWSJURY_API_PORT")
            servers = _local_servers(settings)
            _start(stack, servers)
            asyncio.run(_prepare(settings, watch))
            children = [_service(settings, name) for name in services]
            _start(stack, children)
            threading.Thread(target=_announce, args=(settings,), daemon=True).start()
            _keep_running([*servers, *children])
        except KeyboardInterrupt:
            say("Stopping")
    say("Stopped. The topics are kept for the next start.")


def _interrupt(*_: object) -> None:
    # A second Ctrl-C must not cut short the orderly stop.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _take_data_dir(stack: ExitStack, settings: Settings) -> None:
    settings.data_dir.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(settings.data_dir / "up.lock", timeout=0))
    except Timeout:
        raise UserError(f"`newsjury up` is already running on {settings.data_dir}") from None


def _local_servers(settings: Settings) -> list[Child]:
    """Those that no setting names."""
    wanted = (
        ("kafka", settings.kafka_bootstrap, settings.local_kafka_port, local_kafka, "BOOTSTRAP"),
        ("redis", settings.redis_url, settings.local_redis_port, local_redis, "URL"),
    )
    servers = []
    for name, address, port, make, setting in wanted:
        if address is None and is_listening(port):
            raise UserError(
                f"port {port} is in use. To use that server, set "
                f"NEWSJURY_{name.upper()}_{setting}; "
                f"to start one on another port, set NEWSJURY_LOCAL_{name.upper()}_PORT"
            )
        if address is None:
            servers.append(make(settings.data_dir / name, port, settings.tools_dir, say))
    return servers


def _service(settings: Settings, name: str) -> Child:
    # With a port in the settings, each service takes the next one.
    offset = list(SERVICES).index(name)
    ports = {"NEWSJURY_OPS_PORT": str(settings.ops_port + offset)} if settings.ops_port else {}
    return Child(name, [sys.executable, "-P", "-m", "newsjury_cli", "run", name], ports)


def _start(stack: ExitStack, children: list[Child]) -> None:
    """Registers their stop: all are asked at once, then each is waited for."""
    for child in children:
        stack.callback(child.stop)
    for child in children:
        say(f"Starting {child.name}")
        child.start()
        stack.callback(child.send_signal, signal.SIGTERM)
    for child in children:
        child.wait_until_listening()


async def _prepare(settings: Settings, watch: Sequence[str] | None) -> None:
    async with connected(settings, create_topics=True, patience=BROKER_WAIT_SECONDS) as context:
        if watch is not None:
            await set_watchlist(context, watch)


def _announce(settings: Settings) -> None:
    while not (is_ready(asyncio.run(check_stack(settings))) and _api_is_up(settings)):
        time.sleep(1)
    dashboard = f"http://{settings.api_host}:{settings.api_port}"
    say(
        f"Ready. The dashboard is at {dashboard}, Kafka at {settings.kafka_servers} and Redis at "
        f"{redis_location(settings)}. "
        "Try `newsjury load`, `publish` and `tail` in another terminal; Ctrl-C stops everything."
    )


def _api_is_up(settings: Settings) -> bool:
    """Taken on trust where its address is not a fixed one on loopback."""
    is_local = settings.api_port and settings.api_host == "127.0.0.1"
    return not is_local or is_listening(settings.api_port)


def _keep_running(children: list[Child]) -> None:
    """Restarts a child that exits, waiting longer each time that it does so soon after."""
    started_at = dict.fromkeys(range(len(children)), time.monotonic())
    delays = dict.fromkeys(started_at, 0.5)
    restart_at: dict[int, float] = {}
    while True:
        time.sleep(0.2)
        now = time.monotonic()
        for index, child in enumerate(children):
            if index not in restart_at and child.exit_status is not None:
                steady = now - started_at[index] > STEADY_SECONDS
                delays[index] = 1 if steady else min(2 * delays[index], MAX_RESTART_DELAY_SECONDS)
                restart_at[index] = now + delays[index]
                say(f"{child.name} exited ({child.exit_status}); restarting in {delays[index]:g} s")
            elif now >= restart_at.get(index, float("inf")):
                del restart_at[index]
                started_at[index] = now
                child.start()
