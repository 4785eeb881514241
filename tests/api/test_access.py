"""Who may ask, and how much."""

import socket

import pytest

from newsjury.errors import UserError
from newsjury.runtime.settings import Settings
from newsjury_api import service
from newsjury_api.rate_limit import RateLimit
from tests.support.api import running_api

TOKEN = "s3cret-token"
NEWS = {"headline": "Acme cuts its outlook"}


@pytest.fixture
async def guarded(memory_context):
    async with running_api(memory_context, api_token=TOKEN + "\n") as api:
        yield api


async def news_count(context):
    return sum((await context.log.ends(await context.log.partitions(context.topics.news))).values())


def test_an_address_beyond_loopback_is_refused_without_a_token_before_it_is_bound(monkeypatch):
    bound = []
    monkeypatch.setattr(socket, "create_server", lambda address, **_: bound.append(address))
    with pytest.raises(UserError, match="NEWSJURY_API_TOKEN"):
        service.listen(Settings(api_host="0.0.0.0"))
    service.listen(Settings(api_host="0.0.0.0", api_token=TOKEN))
    service.listen(Settings())
    assert bound == [("0.0.0.0", 8080), ("127.0.0.1", 8080)]


async def test_a_token_guards_every_route_but_the_probes(guarded):
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    paths = (await guarded.http.get("/openapi.json", headers=bearer)).json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    routes += [("GET", path) for path in ("/", "/static/js/main.js", "/openapi.json", "/v1/none")]
    for offered in (
        {},
        {"Authorization": "Bearer wrong"},
        {"Authorization": "Basic %%%é".encode()},
    ):
        for method, path in routes:
            reply = await guarded.http.request(method, path, headers=offered)
            assert (path, reply.status_code) == (path, 401)
    for path in ("/healthz", "/readyz", "/metrics"):
        reply = await guarded.http.get(path)
        assert reply.status_code == 200
        assert TOKEN not in reply.text


async def test_a_browser_is_asked_to_sign_in_and_may_give_the_token_in_either_field(guarded):
    assert (await guarded.http.get("/")).headers["WWW-Authenticate"].startswith("Basic ")
    for auth, status in [(("me", TOKEN), 200), ((TOKEN, ""), 200), (("me", "guess"), 401)]:
        assert (await guarded.http.get("/", auth=auth)).status_code == status


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8080", 200),
        ("[::1]:8080", 200),
        ("127.0.0.1", 200),
        ("other.example:8080", 403),
        ("127.0.0.1.other.example", 403),
        ("localhost.other.example", 403),
        ("[", 403),
    ],
)
async def test_without_a_token_only_names_of_this_machine_are_answered(api, host, status):
    assert (await api.http.get("/v1/signals", headers={"Host": host})).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_a_page_on_another_origin_can_neither_read_nor_write(api, headers):
    for method, path in [("GET", "/v1/signals"), ("POST", "/v1/news"), ("OPTIONS", "/v1/news")]:
        reply = await api.http.request(method, path, headers=headers, json=NEWS)
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers
    assert await news_count(api.context) == 0


async def test_a_signed_in_browser_lends_its_token_to_no_other_origin(guarded):
    for origin, status in [("https://other.example", 403), (guarded.url, 202)]:
        reply = await guarded.http.post(
            "/v1/news", json=NEWS, auth=("", TOKEN), headers={"Origin": origin}
        )
        assert reply.status_code == status


async def test_another_site_may_link_to_the_page(api):
    assert (await api.http.get("/", headers={"Sec-Fetch-Site": "cross-site"})).status_code == 200


async def test_a_proxys_name_is_answered_once_it_is_allowed(memory_context):
    headers = {"Host": "jury.example", "Origin": "https://jury.example"}
    async with running_api(memory_context, api_allowed_hosts="Jury.Example") as api:
        assert (await api.http.post("/v1/news", json=NEWS, headers=headers)).status_code == 202


@pytest.mark.parametrize("path", ["/", "/v1/signals", "/none", "/static/js/main.js"])
async def test_every_reply_forbids_foreign_scripts_and_framing(api, path):
    headers = (await api.http.get(path)).headers
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    assert (headers["X-Frame-Options"], headers["X-Content-Type-Options"]) == ("DENY", "nosniff")


async def test_a_body_over_the_limit_is_refused_whether_or_not_it_states_its_length(api):
    def body(size):
        return b'{"headline": "x", "body": "%b"}' % (b"x" * (size - 29))

    async def in_chunks():
        yield body(1_000_001)

    for content in (body(1_000_001), in_chunks()):
        reply = await api.http.post("/v1/news", content=content)
        assert reply.status_code == 413
        assert "1 MB" in reply.json()["detail"]
    assert (await api.http.post("/v1/news", content=body(1_000_000))).status_code == 202


async def test_guesses_use_up_the_rate_and_foreign_pages_and_probes_do_not(memory_context):
    async with running_api(memory_context, api_requests_per_minute=1, api_token=TOKEN) as api:
        await api.http.get("/v1/ledger", headers={"Origin": "https://other.example"})
        await api.http.get("/healthz")
        assert (await api.http.get("/v1/ledger")).status_code == 401
        reply = await api.http.get("/v1/ledger", headers={"X-Forwarded-For": "127.0.0.9"})
        assert reply.status_code == 429
        assert 0 < int(reply.headers["Retry-After"]) <= 60
        assert (await api.http.get("/healthz")).status_code == 200


def test_each_client_has_a_bucket_that_refills():
    now = 0.0
    limit = RateLimit(2, lambda: now)
    assert [limit.take("a") for _ in range(4)] == [0, 0, 30, 30]
    assert limit.take("b") == 0
    now = 30.0
    assert [limit.take("a") for _ in range(2)] == [0, 30]
    now = 9_000.0
    assert [limit.take("a") for _ in range(3)] == [0, 0, 30]
