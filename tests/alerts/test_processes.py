"""The command and the service as users run them."""

import json
import threading
from signal import SIGCONT, SIGKILL, SIGSTOP

import httpx
import pytest
from standardwebhooks import Webhook

from newsjury.runtime.dead_letters import read_letters
from newsjury_cli.servers.process import free_port
from tests.feeds.server import Reply
from tests.support.alerts import SECRET, ids_at, send_signals, signal
from tests.support.cli import newsjury
from tests.support.stack import started
from tests.support.waiting import eventually

TOKEN = "hunter2hunter2"


def echo(request, status):
    """As servers do, it quotes the address that it was asked for."""
    return Reply({"description": f"cannot POST {request.path} {request.query}"}, status)


def test_the_sample_reaches_destinations_from_the_file_and_from_variables(server, tmp_path):
    (tmp_path / "newsjury.toml").write_text('[alert_destinations.desk]\nkind = "webhook"\n')
    server.answer = lambda request: echo(request, 401) if "/bot" in request.path else Reply()
    env = {
        "NEWSJURY_ALERT_DESTINATIONS__DESK__URL": f"{server.url}/desk",
        "NEWSJURY_ALERT_DESTINATIONS__DESK__SECRET": SECRET,
        "NEWSJURY_TELEGRAM_BOT_TOKEN": f"123:{TOKEN}",
        "NEWSJURY_TELEGRAM_CHAT_ID": "-100",
        "NEWSJURY_TELEGRAM_URL": server.url,
    }
    ran = newsjury("alerts", "test", env=env, cwd=tmp_path)
    assert (ran.status, ran.err.splitlines()) == (
        1,
        [
            "telegram: failed: HTTP 401 Unauthorized: cannot POST /botREDACTED/sendMessage {}",
            "desk: delivered",
        ],
    )
    (request,) = server.asked("/desk")
    assert Webhook(SECRET).verify(request.body, dict(request.headers))["data"]["flags"] == ["test"]
    assert newsjury("alerts", "test", "desk", env=env, cwd=tmp_path).status == 0


def test_the_sample_without_a_destination_says_how_to_set_one():
    ran = newsjury("alerts", "test")
    assert ran.status == 1
    assert "NEWSJURY_SLACK_WEBHOOK_URL" in ran.err


@pytest.mark.servers
async def test_a_killed_service_loses_no_alert_and_tells_no_secret(
    server_context, server, tmp_path
):
    context, port, killed = server_context, free_port(), threading.Event()
    taken = []

    def answer(request):
        if "/slack" in request.path:
            return echo(request, 400)
        if len(taken) == 2 and not killed.is_set():
            killed.wait()
            return echo(request, 500)
        taken.append(json.loads(request.body)["data"]["signal_id"])
        return Reply()

    server.answer = answer
    chosen = {
        "webhook_url": f"{server.url}/hook?key={TOKEN}",
        "webhook_secret": SECRET,
        "slack_webhook_url": f"{server.url}/slack/{TOKEN}",
        "discord_webhook_url": f"http://user:{TOKEN}@127.0.0.1:{free_port()}/{TOKEN}",
        "alert_timeout_seconds": 100,
        "alert_retry_seconds": 0.1,
        "session_timeout_ms": 6_000,
        "ops_port": port,
        "log_level": "debug",
        "alert_max_age_minutes": 2 * 24 * 60,
    }
    settings, log_file = context.settings.model_copy(update=chosen), tmp_path / "alerts.log"
    await send_signals(context, *map(signal, "abcd"))
    with started(settings, log_file, "run", "alerts") as child:
        await eventually(lambda: ids_at(server, "/hook") == ["a", "b", "c"])
        child.send_signal(SIGKILL)
        killed.set()
    await send_signals(context, signal("e"))
    with started(settings, log_file, "run", "alerts"):

        async def all_refused():
            letters = [letter async for _, letter in read_letters(context)]
            return len({letter.value for letter in letters}) == 5 and letters

        await eventually(lambda: "e" in taken)
        letters = await eventually(all_refused, every=0.3)
        async with httpx.AsyncClient() as client:
            metrics = (await client.get(f"http://127.0.0.1:{port}/metrics")).text
    assert taken == list("abcde")
    assert 'newsjury_alerts_pending{destination="discord"} 5.0' in metrics
    told = log_file.read_text() + metrics + str([(each.reason, each.value) for each in letters])
    assert "cannot POST" in told
    assert TOKEN not in told
    assert SECRET.removeprefix("whsec_") not in told


@pytest.mark.servers
@pytest.mark.parametrize("backlog", [False, True], ids=["idle", "in mid-delivery"])
async def test_a_replica_that_wakes_from_a_pause_repeats_at_most_the_alert_in_flight(
    server_context, server, tmp_path, backlog
):
    context, names, paused = server_context, [f"s{n}" for n in range(40)], threading.Event()
    server.answer = lambda request: paused.wait() and Reply()
    chosen = {"webhook_url": server.url, "webhook_secret": SECRET, "session_timeout_ms": 3_000}
    settings = context.settings.model_copy(update=chosen | {"alert_max_age_minutes": 2 * 24 * 60})
    first_log, second_log = tmp_path / "first.log", tmp_path / "second.log"

    with started(settings, first_log, "run", "alerts") as first:
        await eventually(lambda: "sending alerts" in first_log.read_text())
        if backlog:
            await send_signals(context, *map(signal, names))
            await eventually(lambda: server.requests)
        first.send_signal(SIGSTOP)
        paused.set()
        with started(settings, second_log, "run", "alerts"):
            if not backlog:
                await send_signals(context, *map(signal, names))
            await eventually(lambda: names[-1] in ids_at(server))
            first.send_signal(SIGCONT)
        # The woken replica leads again, and so has had every chance to repeat itself.
        await send_signals(context, signal("last"))
        await eventually(lambda: "last" in ids_at(server))
        assert first.exit_status is None
    assert ids_at(server) == ["s0"] * backlog + names + ["last"]
