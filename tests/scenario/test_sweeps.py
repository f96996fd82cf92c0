"""Sweeps, `--set` and `--policy`."""

import pytest
from input_files import STUDY, load_text, refusal

import edgesim
from edgesim.metrics.catalog import METRICS, NODE_COLUMNS, TASK_COLUMNS
from edgesim.scenario.loading import parse_overrides
from edgesim.scenario.sweep import RESULT_COLUMNS, point_at, sweep_points

SWEPT = f"""{STUDY}\
sweep:
  shape:
    flat: {{clusters.edge.count: 4, gateway.decision_ms: 1}}
    deep: {{clusters.edge.node_multiplier: 4}}
  workload.tasks: [10, 20]
  policies.short.params.patience: [1, 2.5]
"""


def labels(scenario):
    return [tuple(point.labels.values()) for point in sweep_points(scenario)]


def test_points_are_the_product_with_the_last_entry_fastest(tmp_path):
    scenario = load_text(tmp_path, SWEPT)
    assert labels(scenario) == [(shape, n, p) for shape in ("flat", "deep") for n in (10, 20) for p in (1, 2.5)]
    last = sweep_points(scenario)[-1]
    edge = last.scenario.clusters["edge"]
    assert (edge.count, edge.node_multiplier, last.scenario.gateway.decision_ms) == (None, 4, 0)
    assert (last.scenario.workload.tasks, last.scenario.policies[1].params) == (20, {"patience": 2.5})
    assert last.scenario.sweep == {}
    assert last.scenario.locate("workload.tasks").endswith(":20: workload.tasks")
    assert point_at(scenario, 7) == last


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("queues.backlog", [0, None], ["0", "unlimited"]),
        ("network.latency_ms", [0, 0.5], [0.0, 0.5]),
        ("workload.types.job.deadline_ms", [None, {"uniform": [1, 2]}], ["none", "{uniform: [1, 2]}"]),
        ("policies.short.params.model", ["a/m", "b/m"], ["a/m", "b/m"]),
        ("policies.short.params.greedy", [True, False], [True, False]),
    ],
)
def test_labels_make_one_column(tmp_path, key, values, expected):
    found = [label for (label,) in labels(load_text(tmp_path, STUDY, {f"sweep.{key}": values}))]
    assert [(label, type(label)) for label in found] == [(label, type(label)) for label in expected]


def test_a_key_inside_a_swept_section_is_applied_after_it(tmp_path):
    sweep = {"gateway.decision_ms": [2], "gateway": [{"dispatch": "serial"}]}
    (point,) = sweep_points(load_text(tmp_path, STUDY, {"sweep": sweep}))
    assert (point.scenario.gateway.decision_ms, point.scenario.gateway.dispatch) == (2, "serial")


def test_a_required_key_may_be_left_to_the_sweep(tmp_path):
    points = sweep_points(load_text(tmp_path, SWEPT.replace("  tasks: 1000\n", "")))
    assert {point.scenario.workload.tasks for point in points} == {10, 20}


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ("workload.tasks: []", "is empty"),
        ("workload.tasks: 5", "expected a list"),
        ("workload.tasks: [5, 5.0]", "listed twice"),
        ("workload.tasks: [5, 0]", ":17: workload.tasks: found 0"),
        ("workload.taks: [5]", "Did you mean tasks?"),
        ("workload: {tasks: [5]}", "write it with dots: workload.tasks"),
        ("policy: {a: {seed: 1}}", "already have a column"),
        ("case: {NA: {seed: 1}}", "missing value"),
        ("replications: [1, 2]", "whole study"),
        ("policies: [[sjf], [random]]", "same policies"),
        ("seed: [1]\n  case: {a: {seed: 2}}", "sweep.seed sets seed too"),
        ("workload.tasks: [5]\n  workload.warmup_tasks: [1, 5]", "leaves none"),
        (f"seed: {list(range(200))}\n  workload.tasks: {list(range(1, 201))}", "200 × 200 points are over the limit"),
    ],
)
def test_refused(tmp_path, sweep, expected):
    assert expected in refusal(load_text, tmp_path, f"{STUDY}sweep:\n  {sweep}\n")


@pytest.mark.parametrize(
    ("given", "key", "value", "cause"),
    [
        ({"clusters.far.latency_ms": 1}, "network.latency_ms", 0, "every cluster sets its own"),
        ({"workload.types.job.input_kb": 0}, "network.bandwidth_mbps", 5, "no task has an input_kb"),
        ({}, "network.contention", True, "no link has a bandwidth"),
        ({}, "workload.max_attempts", 2, "no node ever fails"),
        ({}, "node_types.small.repair_ms", 2, "nodes of type small never fail"),
        ({}, "workload.types.job.share", 2, "a share is a weight"),
        ({"queues.backlog": None}, "queues.overflow", "drop", "a queue without a limit"),
    ],
)
def test_a_key_with_no_effect_is_refused_whether_set_or_swept(tmp_path, given, key, value, cause):
    scenario = load_text(tmp_path, STUDY, given)
    for change in ({key: value}, {f"sweep.{key}": [value]}, {"sweep.case": {"a": {key: value}}}):
        assert f"{key}: can have no effect, because {cause}" in refusal(scenario.with_values, change)


def test_an_effect_at_one_point_is_enough(tmp_path):
    sweep = {"network.bandwidth_mbps": [None, 5], "network.contention": [False, True]}
    assert len(labels(load_text(tmp_path, STUDY, {"sweep": sweep}))) == 4


def test_set_replaces_the_sweep_over_its_key(tmp_path):
    scenario = load_text(tmp_path, SWEPT, parse_overrides(["workload.tasks=1e2", "gateway.decision_ms = 7"]))
    points = sweep_points(scenario)
    assert list(points[0].labels) == ["shape", "policies.short.params.patience"]
    assert {(point.scenario.workload.tasks, point.scenario.gateway.decision_ms) for point in points} == {(100, 7)}


def test_set_chooses_cases_and_edits_the_sweep(tmp_path):
    changes = ["shape=deep", "sweep.workload.tasks=[7]", "sweep.policies.short.params.patience=null"]
    changes.append("sweep.shape.deep.clusters.edge.node_multiplier=9")
    (point,) = sweep_points(load_text(tmp_path, SWEPT, parse_overrides(changes)))
    assert point.labels == {"shape": "deep", "workload.tasks": 7}
    assert point.scenario.clusters["edge"].node_multiplier == 9
    assert "Did you mean deep?" in refusal(load_text, tmp_path, SWEPT, {"shape": "depe"})


def test_set_under_a_swept_section_is_refused(tmp_path):
    text = f"{STUDY}sweep: {{gateway: [{{decision_ms: 1}}]}}"
    assert "can have no effect" in refusal(load_text, tmp_path, text, {"gateway.decision_ms": 2})


def test_setting_a_trace_replaces_the_poisson_tasks(tmp_path):
    scenario = load_text(tmp_path, SWEPT, {"workload.trace.path": "a.csv"})
    assert scenario.workload.types is None
    assert "workload.tasks" not in scenario.sweep
    assert "cannot go with" in refusal(load_text, tmp_path, SWEPT, {"workload.trace.path": "a", "workload.tasks": 1})


def test_null_removes_a_cluster(tmp_path):
    assert list(load_text(tmp_path, STUDY, {"clusters.far": None}).clusters) == ["edge"]


@pytest.mark.parametrize("texts", [["seed"], ["=1"], ["seed="], ["a..b=1"], ["seed=1", "seed=2"], ["seed=[1"]])
def test_a_malformed_set_is_refused(texts):
    assert refusal(parse_overrides, texts).startswith("--set ")


def test_policy_keeps_listed_ones_and_adds_others(tmp_path):
    kept = load_text(tmp_path, SWEPT, policies=["short", "Least_Queue", "short"])
    assert [(entry.name, entry.use) for entry in kept.policies] == [("short", "sjf"), ("least-queue", "least-queue")]
    assert "policies.short.params.patience" in kept.sweep
    assert list(load_text(tmp_path, SWEPT, policies=["random"]).sweep) == ["shape", "workload.tasks"]


def test_no_result_column_can_name_a_sweep_entry(tmp_path):
    results = edgesim.run(load_text(tmp_path, STUDY, {"workload.tasks": 20, "replications": 2}), jobs=1)
    tables = [results.runs, results.summary, results.comparison, *results.details.values()]
    columns = {*METRICS, *NODE_COLUMNS, *TASK_COLUMNS, *(column for table in tables for column in table)}
    assert {column for column in columns if not column.endswith("_ci95")} - RESULT_COLUMNS == set()
