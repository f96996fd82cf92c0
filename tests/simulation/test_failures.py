"""Nodes that go down, on cases worked by hand."""

import pytest
from builders import columns, scenario, simulate
from edgesim.policies.classical import Random, RoundRobin

TWO_NODES = {"edge": {"nodes": {"basic": 2}}}
LONG_TASK = {"arrival_ms": 0, "mcycles": 100}


def outage(at_ms, for_ms, target="edge"):
    return {"target": target, "at_ms": at_ms, "for_ms": for_ms}


def failing(mtbf_ms, repair_ms):
    return {"basic": {"speed_ghz": 1, "cpu": 1, "mtbf_ms": mtbf_ms, "repair_ms": repair_ms}}


def run(rows, **sections):
    return columns(simulate(scenario(**sections), RoundRobin(), rows))


def test_a_task_whose_node_goes_down_starts_again_elsewhere():
    tasks = run([LONG_TASK], clusters=TWO_NODES, outages=[outage(50, 20, "edge/basic-0")])
    expected = {"node": "edge/basic-1", "attempts": 2, "admitted_ms": 50, "start_ms": 50, "delay_ms": 150}
    assert {key: tasks[key][0] for key in expected} == expected


def test_a_finish_comes_before_a_failure_of_the_same_instant():
    tasks = run([LONG_TASK], outages=[outage(100, 5)])
    assert (tasks["attempts"], tasks["finish_ms"]) == ([1], [100])


@pytest.mark.parametrize("second", [outage(60, 20), outage(70, 10), outage(50, 30, "edge/basic-0")])
def test_outages_that_overlap_or_touch_merge(second):
    tasks = run([LONG_TASK], outages=[outage(50, 20), second])
    assert (tasks["attempts"], tasks["start_ms"]) == ([2], [80])


def test_a_task_fails_after_its_last_attempt_and_keeps_that_attempts_times():
    tasks = run([LONG_TASK], node_types=failing(40, 10))
    expected = {"status": "failed", "attempts": 3, "node": "edge/basic-0", "start_ms": 100, "finish_ms": None}
    assert {key: tasks[key][0] for key in expected} == expected


def test_lost_tasks_return_oldest_first_ahead_of_the_source_even_under_drop():
    rows = [{"arrival_ms": arrival_ms, "mcycles": 100} for arrival_ms in range(5)]
    queues = {"backlog": 0, "global": 1, "cluster": 1}
    # 0 and 1 run, 2 waits in the cluster and 3 in the global queue. Each start from 60 on lets one more task in.
    waited = run(rows, clusters=TWO_NODES, outages=[outage(50, 10)], queues=queues)
    assert waited["admitted_ms"] == [60, 60, 2, 3, 160]
    assert waited["start_ms"] == [160, 160, 60, 60, 260]
    dropped = run(rows, clusters=TWO_NODES, outages=[outage(50, 10)], queues=queues | {"overflow": "drop"})
    assert dropped["status"] == ["done"] * 4 + ["dropped"]


@pytest.mark.parametrize("size", [10, None])
def test_a_lost_task_is_still_the_oldest_in_the_global_queue(size):
    rows = [{"arrival_ms": arrival_ms, "mcycles": 100} for arrival_ms in range(3)]
    tasks = run(rows, outages=[outage(50, 10)], queues={"global": size, "cluster": 1})
    assert tasks["start_ms"] == [160, 60, 260]


def test_a_cluster_that_is_down_is_no_option_and_what_it_has_queued_waits():
    clusters = {"edge": {"count": 2, "latency_ms": 5, "nodes": {"basic": 1}}}
    rows = [{"arrival_ms": arrival_ms, "mcycles": 1} for arrival_ms in (0, 10, 20)]
    tasks = run(rows, clusters=clusters, outages=[outage(2, 98, "edge-0")])
    assert tasks["cluster"] == ["edge-0", "edge-1", "edge-1"]
    assert tasks["start_ms"] == [100, 15, 25]


def test_tasks_wait_while_every_node_is_down():
    assert run([LONG_TASK] * 40, outages=[outage(0, 1e9)])["start_ms"] == [1e9 + 100 * n for n in range(40)]


def test_failures_stop_with_the_last_task_however_long_it_was_to_run():
    assert run([{"arrival_ms": 0, "mcycles": 1e15}], node_types=failing(1, 1))["status"] == ["failed"]


@pytest.mark.parametrize(("arrival_ms", "start_ms"), [(120, 150), (1.7e12, 1.7e12)])
def test_failures_count_from_time_0_or_from_the_start_of_a_much_later_trace(arrival_ms, start_ms):
    assert run([{"arrival_ms": arrival_ms, "mcycles": 1}], node_types=failing(100, 50))["start_ms"] == [start_ms]


def test_random_failures_are_the_same_for_every_policy_and_differ_by_replication():
    settings = scenario(node_types=failing({"exponential": 20}, {"exponential": 5}), clusters=TWO_NODES)
    rows = [{"arrival_ms": 10 * n, "mcycles": 3} for n in range(50)]

    def first_failures(policy, replication):
        return simulate(settings, policy, rows, replication).downtime[:20]

    assert first_failures(RoundRobin(), 0) == first_failures(Random(), 0) != first_failures(RoundRobin(), 1)
