from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

from newsjury_cli.servers.process import free_port
from tests.feeds.server import Reply, serving


@pytest.fixture
def server():
    with serving() as server:
        server.answer = lambda request: Reply("ok")
        yield server


@pytest.fixture
def mail_server():
    """Call it with aiosmtpd's options. `replies` are given in turn, and then letters are taken."""
    controllers = []

    def start(**options):
        box = SimpleNamespace(letters=[], replies=[], port=free_port())

        async def take(server, session, envelope):
            box.letters.append(envelope)
            return box.replies.pop(0) if box.replies else "250 OK"

        box.handle_DATA = take
        controllers.append(
            Controller(box, "127.0.0.1", box.port, ready_timeout=60, server_hostname="x", **options)
        )
        controllers[-1].start()
        return box

    yield start
    for controller in controllers:
        controller.stop()
