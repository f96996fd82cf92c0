"""The optimum against hand-worked cases, brute force and real policies."""

import math

import numpy as np
import pytest
from builders import run_figures, scenario, simulate, task_table
from hypothesis import given
from optimization.exhaustive import exhaustive_search
from simulation.cases import examples, systems, task_rows

from edgesim.catalog import resolve_policy
from edgesim.optimization import problem
from edgesim.optimization.solver import Search
from edgesim.scenario.system import build_system

METRICS = ("mean_delay_ms", "makespan_ms")


def solve(settings, rows, metric="mean_delay_ms", time_limit_s=60):
    return Search(problem.round_problem(settings, build_system(settings), task_table(rows)), metric).run(time_limit_s)


def jobs(*arrivals_and_mcycles, **needs):
    return [{"arrival_ms": arrival_ms, "mcycles": mcycles, **needs} for arrival_ms, mcycles in arrivals_and_mcycles]


def test_it_leaves_a_node_idle_for_a_short_task_that_is_about_to_arrive():
    rows = jobs((0, 10), (1, 1))
    assert solve(scenario(), rows).value_ms == pytest.approx((12 + 1) / 2)
    assert solve(scenario(), rows, "makespan_ms").value_ms == pytest.approx(11)


@pytest.mark.parametrize(
    ("queues", "finishes_ms"),
    [
        ({"global": 3, "cluster": 1}, [1, 6, 15]),
        ({"global": 2, "cluster": 1}, [5, 6, 15]),
        ({"global": 1, "cluster": 1}, [9, 14, 15]),
    ],
)
def test_a_task_overtakes_only_as_far_as_the_queues_allow(queues, finishes_ms):
    rows = jobs((0, 9), (0, 5), (0, 1))
    found = solve(scenario(queues=queues, network={"latency_ms": 0.5}), rows)
    assert found.value_ms == pytest.approx(np.mean(finishes_ms) + 0.5)


def test_a_shared_link_sends_one_task_at_a_time():
    settings = scenario(network={"bandwidth_mbps": 8, "contention": True})
    rows = jobs(*[(0, 1)] * 5, input_kb=1000)
    assert solve(settings, rows).value_ms == pytest.approx(3001)
    assert solve(settings, rows, "makespan_ms").value_ms == pytest.approx(5001)


def test_ten_tenths_fill_a_core_and_three_thirds_do_too():
    assert solve(scenario(), jobs(*[(0, 4)] * 10, cpu=0.1), "makespan_ms").value_ms == pytest.approx(4)
    assert solve(scenario(), jobs(*[(0, 4)] * 4, cpu=1 / 3)).value_ms == pytest.approx(5)


def test_with_nothing_to_measure_there_is_no_value():
    assert math.isnan(solve(scenario(), jobs((0, 1), cpu=99)).value_ms)


def tiny_case(seed, tasks=3):
    """Crowded enough for every rule to matter, and with no link order or zero trip, which the optimum relaxes."""
    rng = np.random.default_rng(seed)

    def one_of(*values):
        return values[rng.integers(len(values))]

    contention = one_of(True, False)
    settings = scenario(
        node_types={
            "slow": {"speed_ghz": one_of(0.3, 1), "cpu": 2, "memory_gb": 4},
            "fast": {"speed_ghz": 3, "cpu": one_of(1, 2), "memory_gb": 2, "max_exec_ms": one_of(None, 3)},
        },
        clusters=one_of(
            {"a": {"nodes": {"slow": 1}}, "b": {"nodes": {"fast": 1}, "latency_ms": 2.5}},
            {"a": {"nodes": {"slow": 1, "fast": 1}}},
            {"a": {"nodes": {"slow": 2}}},
            {"a": {"nodes": {"slow": 1}}},
        ),
        network={"latency_ms": one_of(0.1, 1), "bandwidth_mbps": 7, "contention": contention},
        gateway={"decision_ms": 0 if contention else one_of(0, 1.3), "dispatch": one_of("pipelined", "serial")},
        queues={
            "global": None if contention else one_of(1, 2, None),
            "cluster": one_of(1, 2, None),
            "backlog": one_of(0, 20),
        },
        workload={"tasks": 9, "rate_per_s": 1, "types": {"job": {"mcycles": 1}}, "warmup_tasks": one_of(0, 0, 1)},
    )
    rows = [
        {
            "arrival_ms": arrival_ms,
            "mcycles": one_of(0, 2, rng.uniform(0, 4), rng.uniform(4, 12), rng.uniform(4, 12)),
            "cpu": one_of(0.5, 1, 2, 2),
            "memory_gb": one_of(0, 1, 3),
            "input_kb": one_of(0, 0, 2),
        }
        for arrival_ms in np.cumsum(rng.exponential(1, tasks) * rng.integers(2, size=tasks))
    ]
    return settings, rows


@pytest.mark.parametrize(("seed", "tasks"), [*((seed, 3) for seed in range(30, 60)), (158, 4)])
def test_it_equals_exhaustive_search(seed, tasks):
    settings, rows = tiny_case(seed, tasks)
    for metric, best_ms in exhaustive_search(settings, rows).items():
        found = solve(settings, rows, metric)
        assert found.schedule
        assert best_ms * (1 - 1e-6) <= found.value_ms <= best_ms


@examples(30)
@given(systems(), task_rows(most=6))
def test_it_is_never_above_a_policy(system, rows):
    for node_type in system["node_types"].values():
        node_type.pop("mtbf_ms", None), node_type.pop("repair_ms", None)
    settings = scenario(**system | {"outages": [], "queues": system["queues"] | {"overflow": "wait"}})
    runs = [run_figures(simulate(settings, resolve_policy(name)(), rows)) for name in ("sjf", "earliest-finish", "pso")]
    for metric in METRICS if runs[0]["done"] else ():
        assert solve(settings, rows, metric, time_limit_s=0.3).value_ms <= min(run[metric] for run in runs)


@pytest.mark.parametrize(
    ("digits", "first_ms", "unit_ms"), [(2, 0, 1), (9, 0, 1), (9, 0, 1e-6), (9, 0, 3.6e6), (9, 1.7e12, 1)]
)
def test_rounding_never_lifts_it_above_a_policy_that_is_optimal(monkeypatch, digits, first_ms, unit_ms):
    # The second arrival is rounded down while the finish that it waits for is not, which would add to its delay.
    monkeypatch.setattr(problem, "TIME_DIGITS", digits)
    rows = jobs((first_ms, 10 * unit_ms), (first_ms + 29 / 3 * unit_ms, 10 * unit_ms))
    reached = run_figures(simulate(scenario(), resolve_policy("round-robin")(), rows))
    for metric in METRICS:
        assert reached[metric] * 0.99 <= solve(scenario(), rows, metric).value_ms <= reached[metric]


def test_out_of_time_it_gives_the_bound_with_no_waiting_and_claims_no_proof():
    found = solve(scenario(), jobs(*[(0, 4)] * 20), time_limit_s=0)
    assert (found.value_ms, found.schedule) == (pytest.approx(4), None)


def test_groups_of_tasks_add_up_to_the_optimum_of_a_longer_workload():
    pairs = [job for pair in range(20) for job in ((100 * pair, 10), (100 * pair + 1, 1))]
    found = solve(scenario(), jobs(*pairs))
    assert (found.value_ms, len(found.schedule)) == (pytest.approx(6.5), 40)
