"""Every figure of a run, against cases worked by hand."""

import pytest
from builders import run_figures, scenario, simulate
from edgesim.policies.classical import RoundRobin

from edgesim.metrics.catalog import METRICS
from edgesim.metrics.tables import run_tables

NODE = {"speed_ghz": 2, "cpu": 2, "memory_gb": 8, "idle_w": 10, "busy_w": 30, "price_per_cpu_hour": 3600}
WORKLOAD = {"tasks": 5, "rate_per_s": 1, "types": {"job": {"mcycles": 1}}}
SYSTEM = {
    "node_types": {"basic": NODE},
    "network": {"latency_ms": 2},
    "gateway": {"decision_ms": 1},
    "queues": {"backlog": 1, "global": 1, "cluster": 1},
}
# admitted, queued, picked, landed, start, finish:
TASKS = [
    {"arrival_ms": 10, "mcycles": 20, "cpu": 2, "memory_gb": 4, "deadline_ms": 13},  # 10 10 10 13 13 23
    {"arrival_ms": 10, "mcycles": 8, "deadline_ms": 16},  # 10 10 13 16 23 27
    {"arrival_ms": 10, "mcycles": 4},  # 10 13 23 26 26 28
    {"arrival_ms": 11, "mcycles": 2, "memory_gb": 8},  # 13 23 26 29 29 30
    {"arrival_ms": 18, "mcycles": 2, "cpu": 3, "deadline_ms": 99},  # rejected
]
BY_HAND = {
    "tasks": 5,
    "done": 4,
    "dropped": 0,
    "rejected": 1,
    "failed": 0,
    "retries": 0,
    "offered_load": 54 / (4 * 8),
    "rejected_work_share": 6 / 60,
    "makespan_ms": 20,
    "makespan_bound_ms": 54 / 4,
    "throughput_per_s": 200,
    "mean_delay_ms": (13 + 17 + 18 + 19) / 4,
    "mean_slowdown": (13 / 10 + 17 / 4 + 18 / 2 + 19 / 1) / 4,
    "delay_drift": 19 / 17,
    "p50_delay_ms": 17.5,
    "p95_delay_ms": 18.85,
    "p99_delay_ms": 18.97,
    "mean_paper_delay_ms": 8 / 4 + (13 + 16 + 7) / 4 + 1 + 17 / 4,
    "mean_exec_ms": 17 / 4,
    "mean_decision_ms": 1,
    "mean_transfer_ms": 2,
    **{f"total_{queue}_wait_ms": ms for queue, ms in [("source", 2), ("backlog", 13), ("global", 16), ("cluster", 7)]},
    **{f"mean_{q}_wait_ms": ms / 4 for q, ms in [("source", 2), ("backlog", 13), ("global", 16), ("cluster", 7)]},
    "cpu_utilization": 27 / 40,
    "memory_utilization": 48 / 160,
    "disk_utilization": None,
    "deadline_miss_rate": 2 / 3,
    "energy_j": (10 + 20 * 27 / 40) * 0.020,
    "cost": 27 / 1000,
    "availability": 1,
}


def outcome_of(rows, **sections):
    return simulate(scenario(**sections), RoundRobin(), rows)


def figures(rows, **sections):
    return run_figures(outcome_of(rows, **sections))


def test_every_figure_by_hand():
    assert BY_HAND.keys() == METRICS.keys()
    assert figures(TASKS, **SYSTEM) == pytest.approx(BY_HAND)


def test_warm_up_leaves_the_first_arrivals_out_of_the_delay_figures_only():
    run = figures(TASKS, **SYSTEM, workload=WORKLOAD | {"warmup_tasks": 2})
    assert (run["mean_delay_ms"], run["total_cluster_wait_ms"], run["done"], run["makespan_ms"]) == (18.5, 0, 4, 20)


def test_a_figure_with_nothing_to_measure_is_empty():
    run = figures([{"arrival_ms": 0, "mcycles": 1, "cpu": 9}])
    counts = {"tasks": 1, "done": 0, "dropped": 0, "rejected": 1, "failed": 0, "retries": 0, "rejected_work_share": 1}
    assert {name: value for name, value in run.items() if value is not None} == counts


def test_slowdown_of_a_task_with_no_work_is_against_a_hundredth_of_the_mean_execution():
    run = figures([{"arrival_ms": 0, "mcycles": 200}, {"arrival_ms": 0, "mcycles": 0}])
    assert run["mean_slowdown"] == (1 + 200 / 1) / 2


def test_no_transfer_is_exactly_none():
    rows = [{"arrival_ms": 0.7 * n, "mcycles": 0} for n in range(100)]
    assert figures(rows, gateway={"decision_ms": 0.1})["mean_transfer_ms"] == 0


def test_a_node_half_loaded_for_a_second_uses_20_joules():
    assert figures([{"arrival_ms": 0, "mcycles": 2000}], node_types={"basic": NODE})["energy_j"] == pytest.approx(20)


def test_lost_work_is_drawn_and_charged_and_a_node_that_is_down_draws_nothing():
    outcome = outcome_of(
        [{"arrival_ms": 0, "mcycles": 200}],
        node_types={"basic": NODE, "free": {"speed_ghz": 1, "cpu": 6}},
        clusters={"edge": {"nodes": {"basic": 2, "free": 1}}},
        outages=[{"target": "edge/basic-0", "at_ms": 50, "for_ms": 500}],
    )
    nodes = run_tables(outcome, keep_tasks=False)["nodes"].to_pydict()
    assert nodes["tasks"] == [0, 1, 0]
    assert nodes["cpu_utilization"] == pytest.approx([1 / 6, 1 / 3, 0])
    assert nodes["energy_j"] == pytest.approx([20 * 0.05, 10 * 0.05 + 20 * 0.1, None])
    assert nodes["cost"] == pytest.approx([0.05, 0.1, None])
    assert nodes["availability"] == pytest.approx([1 / 3, 1, 1])
    expected = {"retries": 1, "energy_j": 3.5, "cost": 0.15, "availability": 7 / 9, "cpu_utilization": 0.1}
    assert {name: run_figures(outcome)[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sections", "bound_ms"),
    [
        ({}, 5 + 4),
        ({"gateway": {"decision_ms": 3}}, 10 * 3),
        ({"gateway": {"decision_ms": 3, "dispatch": "serial"}}, 10 * (3 + 5)),
        ({"clusters": {"edge": {"nodes": {"basic": 2}}}}, 10 * 4 / 2),
    ],
)
def test_the_makespan_bound_is_the_tightest_of_path_gateway_and_capacity(sections, bound_ms):
    wide = {"clusters": {"edge": {"nodes": {"basic": 10}}}, "network": {"latency_ms": 5}}
    run = figures([{"arrival_ms": 0, "mcycles": 4}] * 10, **wide | sections)
    assert run["makespan_bound_ms"] == pytest.approx(bound_ms)
