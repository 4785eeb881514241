"""A local one-node Kafka broker in KRaft mode, from jars that Maven fetches."""

import json
import os
import struct
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from newsjury_cli.servers.process import Child, free_port
from newsjury_cli.servers.programs import Say, find_program, run

KAFKA_VERSION = "4.3.2"
JARS = (("org.apache.kafka", "kafka_2.13", KAFKA_VERSION), ("org.slf4j", "slf4j-simple", "1.7.36"))
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
"""The goal's full name. With a short one, Maven reports a failed download without its cause."""
CLUSTER_ID = "newsjury-local-cluster"

_API_VERSIONS = struct.pack(">ihhih", 10, 18, 0, 0, -1)
"""Kafka's simplest request: size, API key, version, correlation id, and no client id."""
_JVM_OPTIONS = (
    "-Xms128m",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    # The optimising compiler would cost more than it saves on a laptop's load.
    "-XX:TieredStopAtLevel=1",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
)


def local_kafka(
    folder: Path,
    port: int,
    tools_dir: Path,
    say: Say,
    overrides: Mapping[str, object] | None = None,
    format_options: Sequence[str] = (),
) -> Child:
    """Keeps its topics in `folder` from one start to the next.

    `overrides` are broker properties, for instance to join a cluster or to require a login.
    """
    java = [str(find_program("java", tools_dir, say)), *_JVM_OPTIONS]
    java += ["-cp", f"{fetch_jars(tools_dir, say)}{os.sep}*"]
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "server.properties"
    properties = _properties(folder / "topics", port, controller_port=free_port())
    properties.update(overrides or {})
    config.write_text("".join(f"{name}={_escaped(value)}\n" for name, value in properties.items()))
    if not (folder / "topics" / "meta.properties").exists():
        arguments = ["format", "--cluster-id", CLUSTER_ID, "--config", str(config), *format_options]
        run([*java, "kafka.tools.StorageTool", *arguments], "formatting Kafka's storage")
    command: list[str | Path] = [*java, "kafka.Kafka", config]
    return Child("Kafka", command, log_file=folder / "kafka.log", port=port, ping=_API_VERSIONS)


def fetch_jars(tools_dir: Path, say: Say) -> Path:
    jars = tools_dir / f"kafka-{KAFKA_VERSION}"
    tools_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(tools_dir / "kafka.lock"):
        if not jars.exists():
            maven = find_program("mvn", tools_dir, say)
            say(f"Fetching Kafka {KAFKA_VERSION} (44 MB) into {jars}")
            with tempfile.TemporaryDirectory(dir=tools_dir) as scratch:
                pom, fetched = Path(scratch, "pom.xml"), Path(scratch, "jars")
                pom.write_text(_pom())
                goal = [COPY_JARS, f"-DoutputDirectory={fetched.resolve()}"]
                run([maven, "--batch-mode", "--quiet", "--file", pom, *goal], "fetching Kafka")
                fetched.rename(jars)
    return jars


def _pom() -> str:
    tags = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    dependencies = "".join(f"<dependency>{tags.format(*jar)}</dependency>" for jar in JARS)
    return (
        f"<project><modelVersion>4.0.0</modelVersion>{tags.format('newsjury', 'broker', '1')}"
        f"<dependencies>{dependencies}</dependencies></project>"
    )


def _properties(topics: Path, port: int, controller_port: int) -> dict[str, object]:
    return {
        "process.roles": "broker,controller",
        "node.id": 1,
        "controller.quorum.voters": f"1@127.0.0.1:{controller_port}",
        "controller.listener.names": "CONTROLLER",
        "listeners": f"PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller_port}",
        "advertised.listeners": f"PLAINTEXT://127.0.0.1:{port}",
        "log.dirs": topics.resolve(),
        "auto.create.topics.enable": "false",
        "group.initial.rebalance.delay.ms": 0,
        "group.min.session.timeout.ms": 1_000,
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
        "log.cleaner.dedupe.buffer.size": 16 * 2**20,
        "log.segment.bytes": 128 * 2**20,
    }


def _escaped(value: object) -> str:
    """Java reads a properties file as Latin-1, with the backslash escapes that JSON has too."""
    return json.dumps(str(value))[1:-1]
