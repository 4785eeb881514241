"""The services that `run` and `up` can start."""

from typing import NamedTuple


class Service(NamedTuple):
    module: str
    """The module that exports `async def serve(context)`."""
    ops_port: int
    """The default port of /metrics, /healthz and /readyz."""


SERVICES = {
    "ingest": Service("newsjury_ingest.service", 9410),
    "agents": Service("newsjury_agents.service", 9411),
    "synthesizer": Service("newsjury_synthesizer.service", 9412),
    "api": Service("newsjury_api.service", 9413),
    "alerts": Service("newsjury_alerts.service", 9414),
    "ledger": Service("newsjury_ledger.service", 9415),
    "feeds": Service("newsjury_feeds.service", 9416),
}
