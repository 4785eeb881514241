"""A malformed address is refused by its setting's name, and none of it is shown."""

import pytest

from newsjury.errors import UserError
from newsjury.runtime.cache.redis import redis_client, redis_location
from newsjury.runtime.settings import Settings, load_settings
from tests.support.cli import newsjury

SCHEMES = {"redis_url": "redis", "smtp_url": "smtp", "alpaca_stream_url": "wss"}
URL_SETTINGS = [name for name in Settings.model_fields if name.endswith(("_url", "_urls"))]
MALFORMED = [
    "me:hush/hush@127.0.0.1",
    "me:hush#hush@127.0.0.1",
    "me:hush?hush@127.0.0.1",
    "me:4711/hush@127.0.0.1",
    "me:4711#hush@127.0.0.1",
    "john.doe:4711?hush@127.0.0.1",
    ":4711/hush@127.0.0.1",
    "me:/hush@127.0.0.1",
    "me:x@hush.hush/hush@127.0.0.1",
    "hush/hush@127.0.0.1",
    "me:[hush]@127.0.0.1",
    "me:hush\u2100@127.0.0.1",
    "me:hush",
    "me:hush@127.0.0.1:99999",
    "me:hush@[::1",
    "me:hush@a..b",
    "me:hush@",
]


def refusal(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"NEWSJURY_{name.upper()}", value)
    with pytest.raises(UserError) as caught:
        redis_client(load_settings())
    assert "hush" not in str(caught.value) and "4711" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("name", URL_SETTINGS)
def test_every_url_setting_is_checked(monkeypatch, name):
    url = f"{SCHEMES.get(name, 'https')}://me:4711/hush@127.0.0.1"
    assert refusal(monkeypatch, **{name: url}).startswith(f"bad setting: {name}")


@pytest.mark.parametrize("name", ["redis_url", "rss_urls", "kafka_bootstrap", "ops_host"])
def test_a_password_never_passes_for_a_host_or_a_port(monkeypatch, name):
    for rest in MALFORMED:
        url = f"{SCHEMES.get(name, 'https')}://{rest}"
        assert refusal(monkeypatch, **{name: url}).startswith(f"bad setting: {name}"), rest


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("redis_url", "redis://127.0.0.1?db=hush"),
        ("redis_url", "redis://127.0.0.1?password=a&hush=b"),
        ("redis_url", "unix://:4711/hush@/run/redis.sock"),
        ("kafka_bootstrap", "hush:94711"),
        ("kafka_bootstrap", "me:x@hush://127.0.0.1:9092"),
        ("api_host", "me:hush@127.0.0.1"),
        ("api_host", "127.0.0.1:4711"),
        ("slack_webhook_url", "hooks.example/hush"),
    ],
)
def test_other_malformed_addresses_are_named(monkeypatch, name, value):
    assert refusal(monkeypatch, **{name: value}).startswith(f"bad setting: {name}")


@pytest.mark.parametrize(
    ("kind", "url"), [("slack", "https://me:4711/hush@x"), ("email", "http://x")]
)
def test_a_named_destination_is_checked_for_its_kind(monkeypatch, kind, url):
    desk = {"alert_destinations__desk__kind": kind, "alert_destinations__desk__url": url}
    assert refusal(monkeypatch, **desk).startswith("bad setting: alert_destinations.desk")


@pytest.mark.parametrize(
    ("url", "location"),
    [
        ("redis://me:ab%2Fcd@cache_1:6380/2\n", "cache_1:6380"),
        ("rediss://:p@ss:word@[::1]/0?socket_timeout=3", "[::1]"),
        ("unix://:secret@/run/redis.sock?db=1", "/run/redis.sock"),
        ("unix:///run/redis@1.sock", "/run/redis@1.sock"),
    ],
)
def test_a_well_formed_redis_url_is_accepted(url, location):
    settings = Settings(redis_url=url)
    redis_client(settings)
    assert redis_location(settings) == location


@pytest.mark.parametrize(
    "url", ["https://blog.example/feed/@me", "http://localhost:1200/user/@me", "http://hub:1/%40me"]
)
def test_an_at_sign_that_cannot_end_a_password_is_accepted(url):
    assert Settings(rss_urls=url).rss_urls[0].get_secret_value() == url


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "[::1]", "localhost", "Node-1.example"])
def test_a_listen_address_is_an_ip_address_or_a_name(host):
    assert Settings(api_host=host).api_host == host.strip("[]")


@pytest.mark.parametrize("command", [["doctor"], ["run", "api"]])
def test_a_command_names_the_setting_without_a_traceback(command):
    ran = newsjury(*command, env={"NEWSJURY_REDIS_URL": "redis://u:hush/cd@127.0.0.1"})
    assert (ran.status, "redis_url" in ran.err, "hush" in ran.out + ran.err) == (1, True, False)
