import numpy as np
import pytest
from builders import scenario, simulate
from edgesim.policies.classical import RoundRobin

from edgesim.metrics.details import DETAILS, QUEUES, detail_tables, detailed_points


def details_of(settings, rows=None):
    outcome = simulate(settings, RoundRobin(), rows)
    return outcome, {name: table.to_pandas() for name, table in detail_tables(outcome).items()}


def test_three_tasks_on_one_core_by_hand():
    rows = [{"arrival_ms": 1000, "mcycles": mcycles} for mcycles in (20.5, 29.5, 50)]
    _, details = details_of(scenario(), rows)
    assert tuple(details) == DETAILS
    assert details["timeline"][["start_ms", "finish_ms"]].values.tolist() == [[0, 20.5], [20.5, 50], [50, 100]]
    assert details["queues"]["in_cluster_queues"].tolist() == [2] * 20 + [1.5] + [1] * 29 + [0] * 50
    assert details["delays"].set_index("share_within")["delay_ms"][[0, 0.5, 1]].tolist() == [20.5, 50, 100]
    assert details["node_use"]["cpu_utilization"].tolist() == [1]


def test_the_area_under_each_queue_is_the_time_spent_in_it():
    workload = {"tasks": 3000, "rate_per_s": 300, "types": {"job": {"mcycles": {"exponential": 5}}}}
    outcome, details = details_of(scenario(workload=workload))
    times = [outcome.tasks.arrival_ms, outcome.admitted_ms, outcome.queued_ms, outcome.dispatched_ms, outcome.start_ms]
    makespan_ms = outcome.finish_ms.max() - times[0][0]
    areas = details["queues"][list(QUEUES)].mean() * makespan_ms
    assert areas.tolist() == pytest.approx(np.diff(times, axis=0).sum(axis=1).tolist(), rel=1e-5)
    assert max(map(len, details.values())) == 200


def test_an_outage_shows_with_the_attempt_that_it_cut_short():
    settings = scenario(outages=[{"target": "edge", "at_ms": 4, "for_ms": 3}])
    _, details = details_of(settings, [{"arrival_ms": 1, "mcycles": 10}])
    assert details["interruptions"].values.tolist() == [[0, "lost attempt", 0, 3], [0, "node down", 3, 6]]
    assert details["timeline"][["start_ms", "finish_ms"]].values.tolist() == [[6, 16]]


def test_a_very_large_system_is_described_in_groups_of_nodes():
    _, details = details_of(scenario(clusters={"edge": {"nodes": {"basic": 2048}}}), [{"arrival_ms": 0, "mcycles": 1}])
    assert details["node_use"]["node_position"].tolist() == list(range(0, 2048, 4))
    assert details["node_use"]["cpu_utilization"][:2].tolist() == [0.25, 0]


def test_a_large_sweep_keeps_details_for_both_ends_and_some_between():
    assert detailed_points(24) == set(range(24))
    assert len(detailed_points(5000)) == 32
    assert {0, 4999} <= detailed_points(5000)
