"""What the chart tells the network, the Prometheus Operator, Grafana and KEDA."""

import json

import yaml

from newsjury.runtime.event_log.topics import Topics
from newsjury.runtime.settings import Settings
from tests.deploy.tools import DASHBOARDS, RULES, of_kind, pods_of, render, rules_in, run


def selects(selector, labels):
    among = (labels[e["key"]] in e["values"] for e in selector.get("matchExpressions", ()))
    return selector.get("matchLabels", {}).items() <= labels.items() and all(among)


def open_ports(objects, component, direction):
    labels = pods_of(objects)[component]["metadata"]["labels"]
    policies = [each["spec"] for each in of_kind(objects, "NetworkPolicy").values()]
    applying = [policy for policy in policies if selects(policy["podSelector"], labels)]
    assert any(direction.title() in policy["policyTypes"] for policy in applying)
    rules = [rule for policy in applying for rule in policy.get(direction, ())]
    return {port["port"] for rule in rules for port in rule.get("ports", ())}


def test_only_the_api_and_the_servers_take_anything_but_scrapes():
    beyond = {name: open_ports(render(), name, "ingress") - {9410} for name in pods_of(render())}
    wanted = {"api": {8080}, "kafka": {9092}, "redis": {6379}}
    assert {name: ports for name, ports in beyond.items() if ports} == wanted


def test_an_empty_list_of_peers_admits_nobody():
    objects = render({"networkPolicy": {"apiFrom": [], "metricsFrom": []}})
    assert open_ports(objects, "api", "ingress") == set()


def test_in_production_all_reach_the_servers_and_only_feeds_and_alerts_the_web():
    objects = render(production=True)
    ports = {name: open_ports(objects, name, "egress") for name in pods_of(objects)}
    assert all({53, 9093, 6379} <= each for each in ports.values())
    assert {name for name, each in ports.items() if 443 in each} == {"alerts", "feeds"}


def test_the_monitor_finds_every_pod_and_gives_it_the_job_that_the_rules_select(tmp_path):
    objects = render(production=True)
    monitor, services = of_kind(objects, "ServiceMonitor")["metrics"], of_kind(objects, "Service")
    selector = monitor["spec"]["selector"]
    (service,) = (s for s in services.values() if selects(selector, s["metadata"]["labels"]))
    for pod in pods_of(objects).values():
        assert service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
    (endpoint,) = monitor["spec"]["endpoints"]
    assert endpoint["port"] == service["spec"]["ports"][0]["name"]
    (job,) = (r["replacement"] for r in endpoint["relabelings"] if r.get("targetLabel") == "job")

    spec = of_kind(objects, "PrometheusRule")["rules"]["spec"]
    expressions = {name: rule["expr"] for name, rule in rules_in(spec["groups"]).items()}
    assert expressions == {n: r["expr"].replace('"newsjury"', f'"{job}"') for n, r in RULES.items()}
    (tmp_path / "rules.yaml").write_text(yaml.dump(spec))
    assert f"{len(RULES)} rules found" in run("promtool", "check", "rules", tmp_path / "rules.yaml")


def test_alerts_can_be_left_out_and_linked_to_their_runbook():
    options = {"disabled": ["NewsjuryNoNews"], "repositoryUrl": "https://git.example/main/"}
    objects = render({"monitoring": {"prometheusRule": options}}, production=True)
    rules = rules_in(of_kind(objects, "PrometheusRule")["rules"]["spec"]["groups"])
    assert rules.keys() == RULES.keys() - {"NewsjuryNoNews"}
    link = rules["NewsjuryBacklog"]["annotations"]["runbook_url"]
    assert link == "https://git.example/main/docs/monitoring.md#newsjurybacklog"


def test_grafana_gets_the_same_dashboards_as_in_compose():
    files = of_kind(render(production=True), "ConfigMap")["dashboards"]["data"]
    assert {
        n.removeprefix("newsjury-"): json.loads(text) for n, text in files.items()
    } == DASHBOARDS


def test_keda_owns_the_replicas_of_what_it_scales_and_watches_the_real_groups():
    objects = render({"settings": {"topic_prefix": "desk."}}, production=True)
    topics, deployments = Topics.of(Settings(topic_prefix="desk.")), of_kind(objects, "Deployment")
    scalers = {name: each["spec"] for name, each in of_kind(objects, "ScaledObject").items()}
    assert scalers.keys() == {"synthesizer", "agents-news", "agents-prices", "agents-companies"}
    assert scalers.keys() == {
        n for n, each in deployments.items() if "replicas" not in each["spec"]
    }
    login = of_kind(objects, "TriggerAuthentication")["kafka"]
    given = {reference["parameter"] for reference in login["spec"]["secretTargetRef"]}
    assert given == {"username", "password", "ca"}
    for name, scaler in scalers.items():
        _, service, *agents = pods_of(objects)[name]["spec"]["containers"][0]["args"]
        groups = [topics.agent_group(agent) for agent in agents] or [topics.group(service)]
        assert [trigger["metadata"]["consumerGroup"] for trigger in scaler["triggers"]] == groups
        assert scaler["scaleTargetRef"]["name"] == deployments[name]["metadata"]["name"]
        assert (scaler["minReplicaCount"], scaler["maxReplicaCount"]) == (2, 6)
        for trigger in scaler["triggers"]:
            wanted = {"topic": topics.items, "tls": "enable", "sasl": "scram_sha512"}
            assert wanted.items() <= trigger["metadata"].items()
            assert trigger["authenticationRef"]["name"] == login["metadata"]["name"]


def test_keda_needs_no_login_for_the_trial_kafka():
    objects = render({"keda": {"enabled": True}})
    (trigger,) = of_kind(objects, "ScaledObject")["agent-risk"]["spec"]["triggers"]
    assert (trigger["metadata"]["sasl"], trigger["metadata"]["tls"]) == ("none", "disable")
    assert "authenticationRef" not in trigger
