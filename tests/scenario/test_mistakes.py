"""Every mistake is refused by line and key, with its fix."""

import pickle

import pytest
from input_files import STUDY, load_text, refusal

from edgesim.errors import InputError

NODE, JOB = "node_types.small", "workload.types.job"


def test_all_mistakes_come_at_once_in_order_of_line(tmp_path):
    text = (
        STUDY.replace("speed_ghz: 1", "speed_ghz: 0")
        .replace("{small: 2}", "{smal: 2}")
        .replace("latency_ms", "latncy_ms")
        .replace("  rate_per_s", "  tasks: 5\n  rate_per_s")
        .replace("round-robin", "round-robbin")
    ) + "sweep:\n  gateway.decision_ms:\n    - 1\n    - -1\n"
    assert refusal(load_text, tmp_path, text).replace(f"{tmp_path}/", "").splitlines() == [
        "study.yaml:2: node_types.small.speed_ghz: found 0, expected more than 0.",
        "study.yaml:5: clusters.edge.nodes.smal: unknown node type. Did you mean small?",
        "study.yaml:6: clusters.edge.latncy_ms: unknown key. Did you mean latency_ms?",
        "study.yaml:10: workload.tasks: repeated key, first on line 9. Keep one.",
        "study.yaml:15: policies.round-robbin: unknown policy 'round-robbin'. Did you mean round-robin?",
        "study.yaml:20: sweep.gateway.decision_ms.1: found -1, expected 0 or more.",
    ]


def test_a_misspelt_key_is_not_also_missing(tmp_path):
    message = refusal(load_text, tmp_path, STUDY.replace("speed_ghz", "Speed_GHz").replace("rate_per_s", "rate"))
    assert [line.rpartition(" ")[2] for line in message.splitlines()] == ["speed_ghz?", "rate_per_s?"]


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        (f"{NODE}.speed_ghz", float("nan"), "expected a finite number"),
        (f"{NODE}.speed_ghz", 1e-300, "expected 1e-15 or more"),
        (f"{NODE}.cpu", float("inf"), "expected a finite number"),
        (f"{NODE}.cpu", True, "found true, expected a number"),
        (f"{NODE}.memory_gb", "8GB", "The unit is in the key's name"),
        (f"{NODE}.mtbf_ms", 100, "needs repair_ms"),
        (NODE, {"speed_ghz": 1, "cpu": 1, "mtbf_ms": {"choice": [0]}, "repair_ms": 1}, "would never be up"),
        (NODE, {"speed_ghz": 1, "cpu": 1, "idle_w": 5, "busy_w": 4}, "is below idle_w"),
        (NODE, {"speed_ghz": 1, "cpu": 1, "mtbf_ms": 1e-6, "repair_ms": 0}, "would fail 3e+10 times"),
        ("workload.rate_per_s", 1e-9, "would go on for 1e+15 ms"),
        ("clusters", {}, "is empty"),
        ("clusters.edge.nodes.small", 0, "has no node"),
        ("clusters.edge.count", 1.5, "expected a whole number"),
        ("clusters.edge.count", 10**9, "over the limit of 10,000"),
        ("clusters.edge.node_multiplier", 10**9, "over the limit of 100,000"),
        ("clusters", {"a": {"nodes": {"small": 1}, "count": 2}, "a-1": {"nodes": {"small": 1}}}, "both give the name"),
        ("network.bandwidth_mbps", 0, "For no limit, write null"),
        ("queues.overflow", "dorp", "Did you mean drop?"),
        ("queues.global", 0, "expected 1 or more"),
        ("latency_ms", 1, "network.latency_ms"),
        ("outages", [{"target": "edge/small-2", "at_ms": 0, "for_ms": 1}], "no cluster or node 'edge/small-2'"),
        ("workload.tasks", 10**12, "at most 50,000,000"),
        ("workload.tasks", [1, 2], "list them under sweep"),
        ("workload.tasks", None, "missing key"),
        ("workload.warmup_tasks", 1000, "leaves none"),
        ("workload.rate_per_s", [], "is empty"),
        ("workload.rate_per_s", [{"for_ms": 1, "rate_per_s": 0}], "every phase has a rate of 0"),
        ("workload", {}, "has no tasks"),
        ("workload", {"tasks": 5, "trace": "a.csv"}, "cannot go with a trace"),
        ("workload.trace", {"path": "a", "format": "sfw"}, "Did you mean swf?"),
        ("workload.trace", {"path": "a", "format": "swf", "columns": {"cpu": "x"}}, "is for format csv"),
        ("workload.trace", {"path": "a", "reference_ghz": 2}, "no effect on format csv"),
        ("workload.trace", {"path": "a", "scale": {"arival_ms": 2}}, "Did you mean arrival_ms?"),
        (f"{JOB}.share", 0, "every share is 0"),
        (f"{JOB}.mcycles.uniform", [9, 2], "Write uniform: [2, 9]"),
        (f"{JOB}.mcycles.exponential", 2, "found uniform and exponential"),
        (f"{JOB}.cpu", {"integers": [-1, 2]}, "expected 0 or more"),
        (f"{JOB}.cpu", {"choice": []}, "is empty"),
        (f"{JOB}.cpu", [1, 2], "A range is {uniform"),
        ("policies", [], "is empty"),
        ("policies", ["sjf", "SJF"], "already a policy named 'sjf'"),
        ("policies", [{"name": "mixed", "gateway": "sjf"}], "both gateway and cluster"),
        ("policies", [{"gateway": "sjf", "cluster": "sjf", "params": {"a": 1}}], "unclear whose"),
        ("policies.shrot.params.a", 1, "Did you mean short?"),
        ("clusters.egde.count", 1, "Did you mean edge?"),
        ("replications", 10**9, "over the limit of 1,000,000"),
        ("seed", -1, "expected 0 or more"),
        ("version", 2, "reads only 1"),
        ("training.environments", {"clusters": [3, 2]}, "training.environments.clusters: found [3, 2]"),
    ],
)
def test_refused(tmp_path, key, value, expected):
    message = refusal(load_text, tmp_path, STUDY, {key: value})
    assert expected in message
    assert f"--set: {key.partition('.')[0]}" in message


def test_a_policy_is_located_by_its_name(tmp_path):
    assert load_text(tmp_path, STUDY).locate("policies.short.params.x") == (
        f"{tmp_path}/study.yaml:15: policies.short.params.x"
    )


def test_a_flood_of_mistakes_is_cut_short(tmp_path):
    lines = refusal(load_text, tmp_path, STUDY + "".join(f"key{n}: 1\n" for n in range(80))).splitlines()
    assert (len(lines), lines[-1]) == (51, "... and 30 more.")


def test_the_error_survives_a_trip_to_a_worker(tmp_path):
    with pytest.raises(InputError) as caught:
        load_text(tmp_path, STUDY, {"seed": -1})
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
