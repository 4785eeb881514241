"""The pipeline on a broker that wants SCRAM over TLS, and a Redis that wants TLS and a password."""

from contextlib import ExitStack

import pytest
import trustme
from cryptography.hazmat.primitives import serialization
from pydantic import SecretStr, ValidationError

from newsjury.errors import UserError
from newsjury.events.news import NewsItem
from newsjury.runtime.cache.redis import open_cache
from newsjury.runtime.settings import Settings
from newsjury_cli.servers.kafka import local_kafka
from newsjury_cli.servers.process import free_port
from newsjury_cli.servers.redis import local_redis
from newsjury_cli.stack.connection import connected
from tests.support.servers import TOOLS, running
from tests.support.stack import documents_of, send_news, started
from tests.support.waiting import eventually

PASSWORD = "correct-horse"
MODULES = "org.apache.kafka.common.security"


def secure_kafka(folder, port):
    controller = free_port()
    listener = "listener.name.sasl_ssl"
    overrides = {
        "controller.quorum.voters": f"1@127.0.0.1:{controller}",
        "listeners": f"SASL_SSL://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller}",
        "advertised.listeners": f"SASL_SSL://127.0.0.1:{port}",
        "listener.security.protocol.map": "SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT",
        "inter.broker.listener.name": "SASL_SSL",
        "sasl.enabled.mechanisms": "SCRAM-SHA-512,PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        f"{listener}.scram-sha-512.sasl.jaas.config": f"{MODULES}.scram.ScramLoginModule required;",
        f"{listener}.plain.sasl.jaas.config": f"{MODULES}.plain.PlainLoginModule required "
        f'username="jury" password="{PASSWORD}" user_jury="{PASSWORD}";',
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.pem",
    }
    user = ["--add-scram", f"SCRAM-SHA-512=[name=jury,password={PASSWORD}]"]
    return local_kafka(folder / "kafka", port, TOOLS, print, overrides, user)


def secure_redis(folder, port):
    redis = local_redis(folder / "redis", port, TOOLS, print)
    options = ["--port", "0", "--tls-port", str(port), "--requirepass", PASSWORD]
    options += ["--tls-cert-file", folder / "server.pem", "--tls-key-file", folder / "server.pem"]
    redis.command = [*redis.command, *options, "--tls-ca-cert-file", folder / "ca.pem"]
    return redis


def write_certificate(authority, path):
    """Java reads keys only in the PKCS #8 form."""
    issued = authority.issue_cert("127.0.0.1")
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    key_text = key.private_bytes(*form, serialization.NoEncryption())
    path.write_bytes(key_text + issued.cert_chain_pems[0].bytes())


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("secure"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    for name in ("server.pem", "client.pem"):
        write_certificate(authority, folder / name)
    kafka_port, redis_port = free_port(), free_port()
    with running(secure_kafka(folder, kafka_port)), running(secure_redis(folder, redis_port)):
        yield Settings(
            kafka_bootstrap=f"127.0.0.1:{kafka_port}",
            kafka_security_protocol="sasl_ssl",
            kafka_username="jury",
            kafka_password=PASSWORD,
            kafka_ca_file=folder / "ca.pem",
            redis_url=f"rediss://127.0.0.1:{redis_port}",
            redis_password=PASSWORD,
            redis_ca_file=folder / "ca.pem",
            redis_cert_file=folder / "client.pem",
            ops_port=0,
            log_level="debug",
        )


@pytest.mark.servers
async def test_a_story_becomes_a_cached_signal_and_no_log_holds_the_password(secure, tmp_path):
    logs = {name: tmp_path / f"{name}.log" for name in ("ingest", "agents", "synthesizer")}
    async with connected(secure, wait_seconds=120) as context:
        with ExitStack() as stack:
            for name, log_file in logs.items():
                stack.enter_context(started(secure, log_file, "run", name))
            await send_news(context, NewsItem(headline="Intel cuts its forecast"))
            (signal,) = await eventually(lambda: documents_of(context, context.topics.signals))
            await eventually(lambda: context.cache.signal(signal["id"]))
    assert signal["cards"][0]["ticker"] == "INTC"
    assert not any(PASSWORD in log_file.read_text() for log_file in logs.values())


@pytest.mark.servers
async def test_the_plain_mechanism_logs_in_too(secure):
    plain = secure.model_copy(update={"kafka_sasl_mechanism": "PLAIN"})
    async with connected(plain, wait_seconds=120) as context:
        assert await context.log.partitions(context.topics.news)


@pytest.mark.servers
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kafka_password": SecretStr("wrong")}, "refused the login"),
        ({"kafka_ca_file": None}, "certificate is refused"),
        ({"kafka_security_protocol": "SASL_PLAINTEXT"}, "kafka_security_protocol"),
    ],
)
async def test_a_failed_connection_to_kafka_names_its_cause(secure, change, cause):
    async with connected(secure, wait_seconds=120):
        with pytest.raises(UserError, match=cause):
            async with connected(secure.model_copy(update=change)):
                pass


@pytest.mark.servers
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"redis_password": SecretStr("wrong")}, "password"),
        ({"redis_ca_file": None}, "certificate"),
    ],
)
async def test_a_failed_connection_to_redis_names_its_cause(secure, change, cause):
    async with open_cache(secure.model_copy(update=change)) as cache:
        with pytest.raises(UserError, match=cause):
            await cache.signal("any")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kafka_username": "jury", "kafka_password": "x"}, "would ignore the login"),
        ({"kafka_security_protocol": "SASL_SSL"}, "needs kafka_username"),
        ({"kafka_ca_file": __file__}, "uses no certificates"),
    ],
)
def test_settings_that_only_look_secure_are_refused(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(**fields)
