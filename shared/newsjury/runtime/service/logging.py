"""Structured logs on standard error: JSON lines, or readable lines on a terminal."""

import logging
import sys

import structlog
from structlog.typing import Processor

from newsjury.runtime.settings import Settings

# These libraries report each retry at error level. Final failures reach our own logs.
_LOG_RETRIES = ("aiokafka", "faust", "mode")
# These libraries log whole URLs and headers, which hold API keys.
_LOG_SECRETS = (
    "httpx",
    "httpcore",
    "httpx2",
    "httpcore2",
    "websockets",
    "openai",
    "anthropic",
    "yfinance",
)


def configure_logs(service: str, settings: Settings) -> None:
    on_terminal = sys.stderr.isatty()
    readable = settings.log_format == "console" or (settings.log_format == "auto" and on_terminal)
    renderers: list[Processor] = [structlog.processors.format_exc_info]
    if readable:
        renderers.append(structlog.dev.ConsoleRenderer(colors=on_terminal, repr_native_str=True))
    else:
        renderers.append(structlog.processors.JSONRenderer())
    common: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        lambda _logger, _level, event: {**event, "service": service},
    ]
    structlog.configure(
        processors=[*common, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=common,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *renderers],
        )
    )
    logging.basicConfig(handlers=[handler], level=settings.log_level.upper(), force=True)
    quiet_libraries(settings)


def quiet_libraries(settings: Settings) -> None:
    for name in _LOG_RETRIES:
        level = logging.INFO if settings.log_level == "debug" else logging.CRITICAL + 1
        logging.getLogger(name).setLevel(level)
    for name in _LOG_SECRETS:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
