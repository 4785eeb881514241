"""Real Kafka and Redis: containers where a Docker engine answers, else local processes."""

from contextlib import contextmanager, suppress
from functools import cache

import docker
import platformdirs
import pytest

from newsjury_cli.servers.kafka import local_kafka
from newsjury_cli.servers.process import free_port
from newsjury_cli.servers.redis import local_redis

KAFKA_IMAGE = "confluentinc/cp-kafka:7.9.2"
REDIS_IMAGE = "redis:8.0-alpine"
TOOLS = platformdirs.user_cache_path("newsjury")


@cache
def docker_answers():
    with suppress(docker.errors.DockerException, OSError):
        return docker.from_env(timeout=3).ping()
    return False


@contextmanager
def running(child):
    child.start()
    try:
        child.wait_until_listening()
        yield child
    finally:
        child.stop()


@pytest.fixture(scope="session")
def kafka_bootstrap(tmp_path_factory):
    port = free_port()
    if docker_answers():
        from testcontainers.kafka import KafkaContainer

        container = KafkaContainer(KAFKA_IMAGE).with_kraft()
        container.with_env("KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS", "1000")
        with container.with_bind_ports(container.port, ("127.0.0.1", port)):
            yield container.get_bootstrap_server()
    else:
        with running(local_kafka(tmp_path_factory.mktemp("kafka"), port, TOOLS, print)):
            yield f"127.0.0.1:{port}"


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    port = free_port()
    if docker_answers():
        from testcontainers.redis import RedisContainer

        server = RedisContainer(REDIS_IMAGE).with_bind_ports(6379, ("127.0.0.1", port))
    else:
        server = running(local_redis(tmp_path_factory.mktemp("redis"), port, TOOLS, print))
    with server:
        yield f"redis://127.0.0.1:{port}/0"
