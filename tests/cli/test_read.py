"""`read` takes its lines in batches, which must show in nothing but its speed."""

import json
import subprocess

from tests.support.cli import COMMAND, newsjury


def test_each_line_is_answered_before_the_next_is_sent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "read"], **pipes) as process:
        for name, ticker in (("Intel", "INTC"), ("Boeing", "BA")):
            print(f"{name} cuts its outlook", file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["tickers"][0]["ticker"] == ticker


def test_a_long_input_keeps_its_order_and_its_line_numbers():
    lines = [f"Intel opens its office number {number} in Besançon" for number in range(450)]
    lines[400] = '{"headline": '
    ran = newsjury("read", stdin="\r\n".join(lines))
    lines[400] = None
    assert [each.get("headline") for each in ran.records] == lines
    assert "line 401: not JSON" in ran.err
