"""A real Prometheus, with the configuration of Compose, scrapes every service at work."""

import asyncio
import math
import re
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import yaml

from newsjury.runtime.snapshots import publish_facts
from newsjury_cli.servers.process import Child, free_port
from newsjury_cli.stack.services import SERVICES
from newsjury_embedded.synthetic import dated_news, generate_market
from tests.deploy.tools import (
    DASHBOARDS,
    PROMETHEUS_CONFIG,
    RULES,
    RULES_FILE,
    command_of,
    pods_of,
    render,
)
from tests.feeds.server import Reply, serving
from tests.support.alerts import SECRET
from tests.support.cli import newsjury
from tests.support.model_server import standing_in
from tests.support.servers import running
from tests.support.stack import send_news, started
from tests.support.waiting import eventually

GRAFANA_VARIABLES = {
    "$job": "newsjury",
    "$agent": ".+",
    "$__rate_interval": "5m",
    "$__range": "10m",
}


def dashboard_queries():
    for name, dashboard in DASHBOARDS.items():
        for panel in dashboard["panels"]:
            for target in panel.get("targets", ()):
                legend = re.findall(r"{{(\w+)}}", target.get("legendFormat", ""))
                yield f"{name}: {panel['title']}: {target['refId']}", target["expr"], legend
        for variable in dashboard["templating"]["list"]:
            if found := re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]):
                yield f"{name}: ${variable['name']}", found[1], [found[2]]


def prometheus(folder, ports):
    """Each container's name is turned into a local port. One process stands for all agents."""
    config = yaml.safe_load(PROMETHEUS_CONFIG.read_text())
    config["global"] = {"scrape_interval": "2s", "evaluation_interval": "2s"}
    config["rule_files"] = [str(RULES_FILE)]
    hosts = {"agent-risk" if name == "agents" else name: port for name, port in ports.items()}
    by_name = {"source_labels": ["component"]}
    config["scrape_configs"][0]["relabel_configs"] += [
        by_name | {"regex": "|".join(hosts), "action": "keep"},
        *(
            by_name | {"regex": n, "target_label": "__address__", "replacement": f"127.0.0.1:{p}"}
            for n, p in hosts.items()
        ),
    ]
    file, port = folder / "prometheus.yml", free_port()
    file.write_text(yaml.dump(config))
    options = [f"--config.file={file}", f"--storage.tsdb.path={folder / 'data'}"]
    command = [*command_of("prometheus"), *options, f"--web.listen-address=127.0.0.1:{port}"]
    return Child("Prometheus", command, log_file=folder / "prometheus.log", port=port)


def outside_world(server, headline):
    """A feed that works, one that does not, and a webhook that fails once."""

    def answer(request):
        if request.path == "/hook":
            return Reply(status=503 if len(server.asked("/hook")) == 1 else 200)
        entry = f"<item><title>{headline}</title><pubDate>{datetime.now(UTC)}</pubDate></item>"
        feed = f'<rss version="2.0"><channel><title>Wire</title>{entry}</channel></rss>'
        return feed if request.path == "/wire" else Reply(status=404)

    server.answer = answer
    return {
        "feeds": ("rss",),
        "rss_urls": (f"{server.url}/wire", f"{server.url}/gone"),
        "webhook_url": f"{server.url}/hook",
        "webhook_secret": SECRET,
        "alert_urgencies": ("FLASH", "ALERT", "DIGEST", "FYI"),
        "alert_cooldown_minutes": 0,
    }


@pytest.mark.servers
@pytest.mark.timeout(600)
async def test_every_dashboard_query_has_data_and_only_true_alerts_rise(server_context, tmp_path):
    context, market = server_context, generate_market(datetime.now(UTC))
    await publish_facts(context.log, context.topics, market.facts())
    # Old enough for the ledger to resolve their calls.
    past = dated_news(market, 40, market.end - timedelta(days=90))[:20]
    await send_news(context, *(n.model_copy(update={"received_at": n.published_at}) for n in past))
    name = market.companies[0].name
    ports, api_port = {service: free_port() for service in SERVICES}, free_port()

    with ExitStack() as stack:
        world = outside_world(stack.enter_context(serving()), f"{name} names a new chief")
        model = {"llm_model": "stand-in", "llm_base_url": stack.enter_context(standing_in()).url}
        own = {"watch": tuple(market.tickers), "api_port": api_port, "data_dir": tmp_path}
        common = world | model | own
        for service, port in ports.items():
            settings = context.settings.model_copy(update=common | {"ops_port": port})
            stack.enter_context(started(settings, tmp_path / f"{service}.log", "run", service))
        server = stack.enter_context(running(prometheus(tmp_path, ports)))
        client = stack.enter_context(httpx.Client(trust_env=False, timeout=60))

        def ask(expression):
            for variable, value in GRAFANA_VARIABLES.items():
                expression = expression.replace(variable, value)
            url = f"http://127.0.0.1:{server.port}/api/v1/query"
            reply = client.get(url, params={"query": expression})
            if reply.status_code == httpx.codes.SERVICE_UNAVAILABLE:
                return []
            assert reply.is_success, f"{expression}: {reply.text}"
            found = reply.json()["data"]["result"]
            return [each["metric"] for each in found if math.isfinite(float(each["value"][1]))]

        await eventually(lambda: len(ask("newsjury_ready == 1")) == len(ports), 300, every=1)
        await send_news(context, b"not JSON")
        empty = {title: query for title, *query in dashboard_queries()}
        stories = iter(dated_news(market, 1_000, market.end - timedelta(minutes=1)))

        def all_have_data():
            url = f"http://127.0.0.1:{api_port}/v1/news"
            client.post(url, content=next(stories).encode()).raise_for_status()
            for title, (expression, labels) in list(empty.items()):
                if any(set(labels) <= series.keys() for series in ask(expression)):
                    del empty[title]
            return not empty

        try:
            await eventually(all_have_data, every=1)
        finally:
            print("without data:", list(empty))

        # Nothing is wrong but what this test broke, and every rule can be evaluated.
        broken = {"NewsjuryDeadLetters", "NewsjuryFeedFailing"}
        # A slow start may cause these, and the stand-in model's replies are mostly unusable.
        possible = {"NewsjurySlowSignals", "NewsjuryAgentTimingOut", "NewsjuryModelNotUsed"}
        await eventually(
            lambda: {alert["alertname"] for alert in ask("ALERTS")} - possible == broken, every=1
        )
        groups = client.get(f"http://127.0.0.1:{server.port}/api/v1/rules").json()["data"]["groups"]
        health = {rule["name"]: rule["health"] for group in groups for rule in group["rules"]}
        assert health == dict.fromkeys(RULES, "ok")

        for component in ("test-doctor", "test-review"):
            arguments = pods_of(render())[component]["spec"]["containers"][0]["args"]
            ran = await asyncio.to_thread(newsjury, *arguments, settings=context.settings)
            assert ran.status == 0, ran
