"""`newsjury demo`."""

from contextlib import suppress

from newsjury_cli import options


def demo(port: options.Port = None, no_browser: options.NoBrowser = False) -> None:
    """Run everything in one process on a synthetic market. Needs no servers."""
    with suppress(KeyboardInterrupt):
        from newsjury_cli.offline.dashboard import run_demo

        run_demo(port, browser=not no_browser)
