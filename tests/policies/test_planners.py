"""edf, energy-aware, genetic and pso: hand-worked cases, and what must hold for any scale, size or feature."""

import random

import numpy as np
import pytest
from builders import columns, run_figures, scenario, simulate
from edgesim.policies.sequences import Sequences

import edgesim
from edgesim.catalog import resolve_policy
from edgesim.scenario.loading import load_scenario

SEARCHERS = ["genetic", "pso"]
PLANNERS = ["edf", "energy-aware", *SEARCHERS]


def run(name, settings, rows=None, **params):
    return simulate(settings, resolve_policy(name)(**params), rows)


def due(*mcycles_and_deadlines):
    return [{"arrival_ms": 0, "mcycles": size, "deadline_ms": ms} for size, ms in mcycles_and_deadlines]


def crowded(tasks=60, **overrides):
    """The reference system, with arrivals fast enough to fill its queues at once."""
    base = {"workload.tasks": tasks, "workload.rate_per_s": 6000, "policies": ["random"]}
    return load_scenario("reference", base | overrides)


@pytest.mark.parametrize("queues", [{}, {"global": 1}, {"cluster": 1}])
def test_edf_runs_tasks_in_order_of_deadline_whichever_queue_they_wait_in(queues):
    rows = due((2, 40), (6, 30), (4, 20), (8, 10))
    settings = scenario(queues=queues, network={"latency_ms": 0.5 if "global" in queues else 0})
    assert np.argsort(run("edf", settings, rows).start_ms).tolist() == [3, 2, 1, 0]


def test_edf_counts_deadlines_from_arrival():
    rows = [*due((10, 10), (1, 20)), {"arrival_ms": 5, "mcycles": 1, "deadline_ms": 16}]
    assert run("edf", scenario(), rows).start_ms.tolist() == [0, 10, 11]


def test_edf_does_not_let_a_lost_cause_or_a_task_without_a_deadline_make_another_late():
    outcome = run("edf", scenario(), due((10, 5), (1, None), (4, 6)))
    assert outcome.start_ms.tolist() == [5, 4, 0]


def test_edf_leaves_the_fast_node_to_the_task_that_needs_it():
    settings = scenario(
        node_types={"slow": {"speed_ghz": 1, "cpu": 1}, "fast": {"speed_ghz": 4, "cpu": 1}},
        clusters={"a": {"nodes": {"slow": 1}}, "b": {"nodes": {"fast": 1}}},
    )
    # The second would rather start at once on the slow node, but only a wait for the fast one ends in time.
    outcome = run("edf", settings, due((40, 10), (20, 16)))
    assert (columns(outcome)["cluster"], outcome.finish_ms.tolist()) == (["b", "b"], [10, 15])


def test_edf_finds_an_urgent_task_at_the_end_of_a_long_queue():
    outcome = run("edf", scenario(queues={"global": None}), due(*[(1, 10_000)] * 300, (1, 2)))
    assert outcome.start_ms[-1] == 0


@pytest.mark.parametrize(
    "clusters", [{"a": {"nodes": {"hot": 1, "cool": 1}}}, {"a": {"nodes": {"hot": 1}}, "b": {"nodes": {"cool": 1}}}]
)
@pytest.mark.parametrize(
    ("params", "node"),
    [({}, "cool"), ({"energy_weight": 0}, "hot"), ({"energy_weight": 0, "cost_weight": 1}, "cool")],
)
def test_energy_aware_weighs_the_power_beyond_idle_and_the_price(clusters, params, node):
    node_types = {
        "hot": {"speed_ghz": 1.2, "cpu": 8, "idle_w": 0, "busy_w": 80, "price_per_cpu_hour": 1},
        "cool": {"speed_ghz": 1, "cpu": 8, "idle_w": 100, "busy_w": 108},
    }
    outcome = run("energy-aware", scenario(node_types=node_types, clusters=clusters), due((10, None)), **params)
    assert node in columns(outcome)["node"][0]


def test_energy_aware_is_earliest_finish_where_nothing_draws_power():
    assert columns(run("energy-aware", crowded())) == columns(run("earliest-finish", crowded()))


@pytest.mark.parametrize("name", SEARCHERS)
@pytest.mark.parametrize(("bystanders", "params"), [(0, {}), (2, {"evaluations": 120})])
def test_the_search_finds_what_smallest_first_misses(name, bystanders, params):
    """Only the fast node holds the second task, so the first should leave it free. Four tasks are too many to list."""
    node_types = {
        "slow": {"speed_ghz": 1, "cpu": 1},
        "fast": {"speed_ghz": 2, "cpu": 1, "memory_gb": 8},
        "store": {"speed_ghz": 1, "cpu": 0.5, "disk_gb": 8},
    }
    settings = scenario(node_types=node_types, clusters={kind: {"nodes": {kind: 1}} for kind in node_types})
    rows = [{"arrival_ms": 0, "mcycles": 10}, {"arrival_ms": 0, "mcycles": 12, "memory_gb": 8}]
    rows += [{"arrival_ms": 0, "mcycles": 1, "cpu": 0, "disk_gb": 1}] * bystanders
    assert run(name, settings, rows, price=0, **params).finish_ms.tolist()[:2] == [10, 6]


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_search_keeps_to_its_budget(name, monkeypatch):
    priced, cost_ms = {}, Sequences.cost_ms

    def counted(self, steps):
        priced.setdefault(self, set()).add(steps)
        return cost_ms(self, steps)

    monkeypatch.setattr(Sequences, "cost_ms", counted)
    run(name, crowded(), evaluations=30, population=8)
    assert 16 < max(map(len, priced.values())) <= 30


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_search_repeats_exactly_and_neither_reads_nor_moves_the_global_generators(name):
    outcomes = []
    for seed in (1, 2):
        random.seed(seed), np.random.seed(seed)
        outcomes.append(run(name, crowded()))
        assert (random.random(), np.random.rand()) == (random.Random(seed).random(), np.random.RandomState(seed).rand())
    assert outcomes[0].used_randomness
    assert columns(outcomes[0]) == columns(outcomes[1])


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize("factor", [2.0**-20, 2.0**24])
def test_the_unit_of_time_changes_no_decision(name, factor):
    def nodes_chosen(unit):
        rng = np.random.default_rng(5)
        rows = [
            {"arrival_ms": unit * at, "mcycles": unit * size, "cpu": 4, "deadline_ms": unit * 30}
            for at, size in zip(np.cumsum(rng.exponential(0.4, 50)), rng.uniform(5, 60, 50), strict=True)
        ]
        latencies = {f"clusters.{key}.latency_ms": unit * one.latency_ms for key, one in crowded().clusters.items()}
        return run(name, crowded(**latencies), rows).node.tolist()

    assert nodes_chosen(factor) == nodes_chosen(1)


@pytest.mark.parametrize("name", PLANNERS)
def test_a_full_queue_whose_nodes_are_all_down_is_left_alone(name):
    settings = scenario(
        clusters={"a": {"nodes": {"basic": 1}, "latency_ms": 1}, "b": {"nodes": {"basic": 1}, "latency_ms": 50}},
        queues={"cluster": 1},
        outages=[{"target": "a", "at_ms": 0.5, "for_ms": 1000}],
    )
    rows = [{"arrival_ms": 0, "mcycles": 2}, {"arrival_ms": 5, "mcycles": 2}]
    assert run(name, settings, rows).finish_ms.tolist() == [1002.5, 57]


@pytest.mark.parametrize("name", PLANNERS)
def test_it_serves_one_level_beside_another_policy(name):
    policies = [
        {"name": "a", "gateway": name, "cluster": "random"},
        {"name": "b", "gateway": "random", "cluster": name},
    ]
    runs = edgesim.run(crowded(policies=policies, replications=1), jobs=1).runs
    assert runs["done"].tolist() == [60, 60]


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("edf", {"patience": -1}, "0 or more"),
        ("energy-aware", {"energy_weight": float("nan")}, "0 or more"),
        ("genetic", {"evaluations": 5}, "population must be from 4 to evaluations"),
        ("pso", {"population": 7.5}, "whole numbers"),
        ("pso", {"window": 0}, "1 or more"),
    ],
)
def test_bad_params_are_refused_before_anything_runs(name, params, message):
    with pytest.raises(edgesim.InputError, match=message):
        edgesim.run(scenario(policies=[{"use": name, "params": params}]), jobs=1)


@pytest.mark.parametrize("name", SEARCHERS)
def test_it_beats_least_queue_on_the_reference_system(name):
    settings = crowded(400, **{"workload.rate_per_s": 1500})
    ours, theirs = (run_figures(run(one, settings))["mean_delay_ms"] for one in (name, "least-queue"))
    assert ours < 0.8 * theirs
