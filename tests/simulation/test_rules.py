"""Admission, fitting, transfer and exact instants, each on a case small enough to do in the head."""

import gc
import weakref

import pytest
from builders import columns, scenario, simulate
from edgesim.policies.classical import LeastQueue, Random, RoundRobin, ShortestJobFirst

from edgesim import Policy


def at_once(count, **task):
    return [{"arrival_ms": 0, "mcycles": 10} | task for _ in range(count)]


def run(rows, policy=RoundRobin, **sections):
    return columns(simulate(scenario(**sections), policy(), rows))


def test_ten_tenths_fill_one_core():
    assert run(at_once(11, cpu=0.1))["start_ms"] == [0] * 10 + [10]


def test_a_node_that_empties_is_wholly_free():
    class Watch(Policy):
        def pick_node(self, cluster):
            self.free_cpu = cluster.nodes[0].free_cpu
            return cluster.first_option()

    rows = [{"arrival_ms": 0, "mcycles": 1 + n, "cpu": cpu} for n, cpu in enumerate([0.1, 0.7, 0.15, 0.03])]
    simulate(scenario(), watch := Watch(), [*rows, {"arrival_ms": 50, "mcycles": 1}])
    assert watch.free_cpu == 1


@pytest.mark.parametrize("task", [{"cpu": 1.01}, {"memory_gb": 9}, {"disk_gb": 9}, {"mcycles": 20.1}])
def test_a_task_that_no_node_could_hold_is_rejected(task):
    node = {"speed_ghz": 2, "cpu": 1, "memory_gb": 8, "disk_gb": 8, "max_exec_ms": 10}
    rows = at_once(1, **task) + at_once(1, mcycles=20, memory_gb=8, disk_gb=8)
    assert run(rows, node_types={"basic": node})["status"] == ["rejected", "done"]


def test_a_task_never_spans_nodes():
    assert run(at_once(1, cpu=2), clusters={"edge": {"nodes": {"basic": 2}}})["status"] == ["rejected"]


def test_arrivals_of_one_instant_are_all_applied_before_the_first_pick():
    tasks = run(at_once(5), queues={"backlog": 1, "global": 2, "overflow": "drop"})
    assert tasks["status"] == ["done"] * 3 + ["dropped"] * 2
    assert tasks["attempts"] == [1, 1, 1, 0, 0]


def test_a_finish_makes_no_room_for_an_arrival_of_the_same_instant():
    rows = [{"arrival_ms": arrival_ms, "mcycles": 10} for arrival_ms in (0, 1, 2, 10)]
    tasks = run(rows, queues={"backlog": 0, "global": 1, "cluster": 1, "overflow": "drop"})
    assert tasks["status"] == ["done", "done", "done", "dropped"]


def test_a_task_arrives_at_exactly_its_time():
    times = [0.2, 0.9, 1.7e12 + 0.1]
    assert run([{"arrival_ms": time, "mcycles": 0} for time in times])["start_ms"] == times


def test_landing_is_summed_in_the_stated_order():
    network = {"latency_ms": 0.2, "bandwidth_mbps": 80}
    tasks = run([{"arrival_ms": 0.7, "mcycles": 1, "input_kb": 3}], network=network, gateway={"decision_ms": 0.1})
    assert tasks["delivered_ms"] == [0.7 + (0.1 + (0.2 + 3 * 8 / 80))]


@pytest.mark.parametrize(("dispatch", "picked_ms"), [("pipelined", [0, 2, 4]), ("serial", [0, 7, 14])])
def test_when_the_gateway_picks_again(dispatch, picked_ms):
    tasks = run(at_once(3), network={"latency_ms": 5}, gateway={"decision_ms": 2, "dispatch": dispatch})
    assert tasks["dispatched_ms"] == picked_ms


@pytest.mark.parametrize(("contention", "landed_ms"), [(True, [1003, 2003, 3003, 4003, 5003]), (False, [1003] * 5)])
def test_a_shared_link_carries_one_task_at_a_time_and_latency_overlaps(contention, landed_ms):
    network = {"latency_ms": 3, "bandwidth_mbps": 8, "contention": contention}
    assert run(at_once(5, input_kb=1000), network=network)["delivered_ms"] == landed_ms


def test_least_queue_counts_tasks_on_their_way_and_then_utilisation():
    rows = [{"arrival_ms": at_ms, "mcycles": 50, "cpu": cpu} for at_ms, cpu in [(0, 0.5), (0, 0.25), (5, 0.1)]]
    tasks = run(rows, LeastQueue, clusters={"edge": {"count": 2, "latency_ms": 1, "nodes": {"basic": 1}}})
    assert tasks["cluster"] == ["edge-0", "edge-1", "edge-1"]


def test_sjf_weighs_transfer_against_speed():
    sections = {
        "node_types": {"slow": {"speed_ghz": 1, "cpu": 4}, "fast": {"speed_ghz": 2, "cpu": 4}},
        "clusters": {"near": {"nodes": {"slow": 1}}, "far": {"latency_ms": 5, "nodes": {"slow": 1, "fast": 1}}},
        "gateway": {"decision_ms": 1},
    }
    tasks = run(at_once(1, mcycles=12) + at_once(1, mcycles=8), ShortestJobFirst, **sections)
    assert tasks["node"] == ["far/fast-0", "near/slow-0"]
    assert tasks["dispatched_ms"] == [1, 0]


def test_random_is_uniform_over_pairs_and_not_over_tasks():
    sections = {
        "node_types": {"narrow": {"speed_ghz": 1, "cpu": 1}, "wide": {"speed_ghz": 1, "cpu": 2}},
        "clusters": {"narrow": {"count": 2, "nodes": {"narrow": 1}}, "wide": {"nodes": {"wide": 1}}},
        "gateway": {"decision_ms": 1},
    }
    rows = [{"arrival_ms": 100 * round_, "mcycles": 1, "cpu": cpu} for round_ in range(2000) for cpu in (1, 2)]
    wide_first = [picked_ms % 100 == 0 for picked_ms in run(rows, Random, **sections)["dispatched_ms"][1::2]]
    assert sum(wide_first) / 2000 == pytest.approx(1 / 4, abs=0.03)


def test_a_finished_run_frees_its_columns_without_a_garbage_collection():
    gc.disable()
    try:
        outcome = simulate(scenario(outages=[{"target": "edge", "at_ms": 5, "for_ms": 1}]), RoundRobin())
        kept = [weakref.ref(outcome.finish_ms), weakref.ref(outcome.tasks.arrival_ms)]
        del outcome
        assert [column() for column in kept] == [None, None]
    finally:
        gc.enable()
