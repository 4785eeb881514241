"""What every Kafka client shares: its options, and how its errors read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aiokafka.errors import KafkaError

from newsjury.runtime.log import LogError
from newsjury.runtime.settings import Settings


def client_options(settings: Settings) -> dict[str, Any]:
    return {"bootstrap_servers": settings.kafka_servers.split(","), "client_id": "newsjury"}


@contextmanager
def as_log_error(doing: str) -> Iterator[None]:
    try:
        yield
    except (KafkaError, OSError) as error:
        raise LogError(f"Kafka failed while {doing}: {str(error) or repr(error)}") from error
