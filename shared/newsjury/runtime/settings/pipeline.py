"""What ingest passes on, and how a service reports on itself."""

from pathlib import Path
from typing import Annotated, Literal

from newsjury.events.base import Profile
from newsjury.runtime.settings.base import ANY_CASE, Names, Port, Positive, Section


class PipelineSettings(Section):
    watch: Names = ()
    profile: Annotated[Profile, ANY_CASE] = "moderate"
    model_path: Path | None = None
    story_memory: Positive = 50_000
    max_items_in_flight: Positive = 1_000

    log_level: Annotated[Literal["debug", "info", "warning", "error"], ANY_CASE] = "info"
    log_format: Annotated[Literal["auto", "json", "console"], ANY_CASE] = "auto"
    ops_host: str = "127.0.0.1"
    ops_port: Port | None = None
