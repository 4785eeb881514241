"""`read` takes its lines in batches, which must show in nothing but its speed."""

import json
import select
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


def test_a_finished_line_does_not_wait_for_the_one_that_has_begun():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*COMMAND, "read"], **pipes) as process:
        process.stdin.write(b"Intel cuts its outlook\nBoe")
        assert select.select([process.stdout], [], [], 120)[0]
        out, _ = process.communicate(b"ing cuts its outlook")
    tickers = [json.loads(line)["tickers"][0]["ticker"] for line in out.splitlines()]
    assert tickers == ["INTC", "BA"]


def test_each_line_of_a_stream_may_have_its_own_encoding():
    lines = ["Nestlé cuts its outlook", "Intel rises", "Tesco earns £2bn"]
    ran = newsjury(
        "read", stdin=f"{lines[0]}\n{lines[1]}\n".encode() + f"{lines[2]}\n".encode("cp1252")
    )
    assert [each["headline"] for each in ran.records] == lines


def test_the_lines_before_one_that_is_not_text_are_answered():
    ran = newsjury("read", stdin=b"Intel cuts its outlook\n\0\1\2\3\xfe\xff\n")
    assert [each["headline"] for each in ran.records] == ["Intel cuts its outlook"]
    assert ran.status and "it is not text" in ran.err
