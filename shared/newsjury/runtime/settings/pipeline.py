"""What ingest passes on, and how a service reports on itself."""

from pathlib import Path
from typing import Annotated, Literal

from newsjury.events.base import Profile
from newsjury.runtime.settings.addresses import ListenAddress
from newsjury.runtime.settings.base import ANY_CASE, Names, Port, Positive, Section


class PipelineSettings(Section):
    watch: Names = ()
    """The first watchlist; `watch add` and the API outrank it. Empty means every known company."""
    profile: Annotated[Profile, ANY_CASE] = "moderate"
    """The verdict's risk profile: `conservative`, `moderate` or `aggressive`."""
    model_path: Path | None = None
    """A folder with your own tone and topic model, as `make train` writes it."""
    story_memory: Positive = 50_000
    """How many stories ingest remembers, to find copies and recent coverage."""
    max_items_in_flight: Positive = 1_000
    """Ingest waits while a partition of `items` is this far past the synthesizer."""

    log_level: Annotated[Literal["debug", "info", "warning", "error"], ANY_CASE] = "info"
    """`debug`, `info`, `warning` or `error`."""
    log_format: Annotated[Literal["auto", "json", "console"], ANY_CASE] = "auto"
    """`json` or `console`; `auto` is `console` on a terminal."""
    ops_host: ListenAddress = "127.0.0.1"
    """The address of `/metrics`, `/healthz` and `/readyz`."""
    ops_port: Port | None = None
    """Their port. By default each service has its own, from 9410; 0 takes any free one."""
