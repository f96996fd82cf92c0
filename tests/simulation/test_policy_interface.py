"""What a policy sees, and what happens when it goes wrong."""

import sys

import numpy as np
import pytest
from builders import columns, scenario, simulate, task_table
from edgesim.policies.classical import Random, RoundRobin

from edgesim import Policy, RunError, Wait
from edgesim.scenario.system import build_system
from edgesim.simulation.driver import Run, drive
from edgesim.simulation.engine import Simulation

SYSTEM = {
    "node_types": {"narrow": {"speed_ghz": 1, "cpu": 1}, "wide": {"speed_ghz": 2, "cpu": 2}},
    "clusters": {"a": {"nodes": {"wide": 2, "narrow": 1}}, "b": {"nodes": {"narrow": 1}}},
    "network": {"latency_ms": 1},
    "queues": {"cluster": 1},
}
ROWS = [{"arrival_ms": 0, "mcycles": 10, "cpu": cpu} for cpu in (2, 2, 1)]


def policy_with(**methods):
    return type("Mine", (Policy,), {name: staticmethod(method) for name, method in methods.items()})()


@pytest.mark.parametrize(
    ("pick", "reason"),
    [
        (lambda g: (g.queue[0], g.clusters[1]), "cluster b has no node up that could hold task 0"),
        (lambda g: (g.queue[0], g.clusters[0]), "the queue of cluster a is full"),
        (lambda g: (g.queue[0]._replace(mcycles=0), g.clusters[0]), "task 0 is not in its queue"),
        (lambda g: g.first_option()[::-1], r"expected a \(task, cluster\) pair"),
        (lambda g: (g.queue[0], g.clusters[0].nodes[0]), r"expected a \(task, cluster\) pair"),
        (lambda g: g.queue[0], r"expected a \(task, cluster\) pair"),
        (lambda g: 0, "and got 0"),
        (lambda g: Wait, r"None or edgesim.Wait\(ms\), and got <class"),
    ],
)
def test_a_gateway_pick_that_is_no_option_names_the_policy_and_the_reason(pick, reason):
    with pytest.raises(RunError, match=f"policy Mine made a pick at the gateway, at 0 ms, .*{reason}"):
        simulate(scenario(**SYSTEM), policy_with(pick_cluster=pick), ROWS)


@pytest.mark.parametrize(
    ("pick", "reason"),
    [
        (lambda c: (c.queue[0], c.nodes[0]), "task 1 does not fit in what is free on node a/wide-0"),
        (lambda c: (c.queue[0], c.nodes[1]), "node a/wide-1 is down"),
        (lambda c: (c.queue[0], c.nodes[2]), "node a/narrow-0 could never hold task 0"),
        (lambda c: (c.queue[0], c.gateway.clusters[1].nodes[0]), "node b/narrow-0 is not in this cluster"),
        (lambda c: (c.gateway.queue[0], c.nodes[0]), "task 1 is not in its queue"),
        (lambda c: (c.queue[0], c), r"expected a \(task, node\) pair"),
    ],
)
def test_a_cluster_pick_that_is_no_option_names_the_policy_and_the_reason(pick, reason):
    settings = scenario(**SYSTEM, outages=[{"target": "a/wide-1", "at_ms": 0, "for_ms": 1.5}])
    with pytest.raises(RunError, match=f"policy Mine made a pick at cluster a, .*{reason}"):
        simulate(settings, policy_with(pick_node=pick), ROWS)


@pytest.mark.parametrize("method", ["pick_cluster", "pick_node"])
def test_an_option_of_an_earlier_ask_is_refused(method):
    options = []

    def pick_the_first_ever(place):
        options.append(place.first_option())
        return options[0]

    with pytest.raises(RunError, match="task 0 is not in its queue"):
        simulate(scenario(**SYSTEM), policy_with(**{method: pick_the_first_ever}), ROWS)


@pytest.mark.parametrize("method", ["pick_cluster", "pick_node", "task_finished"])
@pytest.mark.parametrize("mistake", [lambda _: 1 / 0, lambda _: sys.exit(3)])
def test_an_exception_shows_the_policys_own_line_and_none_of_the_engines(method, mistake):
    with pytest.raises(RunError, match=r"policy Mine raised (ZeroDivisionError|SystemExit)") as caught:
        simulate(scenario(), policy_with(**{method: mistake}))
    assert "lambda _: 1 / 0" in str(caught.value)
    assert str(caught.value).count('File "') == 1


def test_stop_iteration_in_a_policy_does_not_end_the_run_quietly():
    with pytest.raises(RunError, match="StopIteration"):
        simulate(scenario(), policy_with(pick_cluster=lambda _: next(iter(()))))


def test_first_option_starts_from_any_kind_of_integer():
    policy = policy_with(pick_cluster=lambda gateway: gateway.first_option(np.int64(70)))
    settings = scenario(clusters={"edge": {"count": 80, "nodes": {"basic": 1}}})
    assert columns(simulate(settings, policy, ROWS[2:]))["cluster"] == ["edge-70"]


def public_values(view):
    return {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}


def test_nothing_that_a_policy_does_to_its_views_changes_the_run():
    class Meddler(RoundRobin):
        def pick_cluster(self, gateway):
            cluster = gateway.clusters[0]
            for view in (gateway, cluster, cluster.nodes[0], gateway.queue[0]):
                for name, value in public_values(view).items():
                    with pytest.raises((AttributeError, TypeError)):
                        setattr(view, name, 0)
                    if hasattr(value, "clear"):
                        value.clear()
            for made in (gateway.options(), cluster.options(), cluster.nodes_for(gateway.queue[0])):
                made.clear()
            return super().pick_cluster(gateway)

    settings = scenario(**SYSTEM)
    assert columns(simulate(settings, Meddler(), ROWS * 4)) == columns(simulate(settings, RoundRobin(), ROWS * 4))


def test_what_is_shown_does_not_depend_on_the_future():
    def seen_by_20_ms(later_rows, outages):
        seen = []

        def look(gateway):
            for view in (gateway, *gateway.clusters, *gateway.clusters[0].nodes):
                if gateway.now_ms < 20:
                    seen.append({key: repr(one) for key, one in public_values(view).items() if not callable(one)})
            return gateway.first_option()

        settings = scenario(**SYSTEM | {"queues": {"backlog": 1, "global": 1, "cluster": 1}, "outages": outages})
        simulate(settings, policy_with(pick_cluster=look), ROWS * 5 + later_rows)
        return seen

    later = [{"arrival_ms": 20, "mcycles": 99, "cpu": cpu} for cpu in (1, 9)]
    assert seen_by_20_ms([], []) == seen_by_20_ms(later, [{"target": "a", "at_ms": 20, "for_ms": 5}]) != []


def test_the_gateway_counts_who_waits_in_the_backlog_and_at_the_source():
    sizes = []

    def look(gateway):
        sizes.append((gateway.queue_length, gateway.backlog_size, gateway.source_size))
        return gateway.first_option()

    rows = [{"arrival_ms": 0, "mcycles": 1, "cpu": cpu} for cpu in (1, 1, 1, 1, 9, 1)]
    simulate(scenario(queues={"global": 1, "backlog": 2}), policy_with(pick_cluster=look), rows)
    assert sizes == [(1, 2, 2), (1, 2, 1), (1, 2, 0), (1, 1, 0), (1, 0, 0)]


def test_transfer_ms_foretells_the_landing_on_a_shared_link():
    foretold = []

    def look(gateway):
        task, cluster = gateway.first_option()
        foretold.append(gateway.now_ms + gateway.decision_ms + cluster.transfer_ms(task))
        return task, cluster

    settings = scenario(network={"latency_ms": 2, "bandwidth_mbps": 8, "contention": True}, gateway={"decision_ms": 1})
    rows = [{"arrival_ms": 0, "mcycles": 1, "input_kb": size_kb} for size_kb in (10, 0, 5)]
    assert columns(simulate(settings, policy_with(pick_cluster=look), rows))["delivered_ms"] == foretold == [13, 13, 18]


def test_task_finished_is_told_what_the_results_say():
    finished = []
    tasks = columns(simulate(scenario(**SYSTEM), policy_with(task_finished=finished.append), ROWS))
    for key in ("task", "cluster", "node", "arrival_ms", "dispatched_ms", "delivered_ms", "start_ms", "delay_ms"):
        assert [getattr(task, key) for task in sorted(finished)] == tasks[key]


def test_runs_that_pick_in_batches_end_as_they_would_alone():
    batch_sizes = []

    class Batched(Random):
        @classmethod
        def pick_batch(cls, asks):
            batch_sizes.append(len(asks))
            return super().pick_batch(asks)

    def results(policy_class):
        settings, runs = scenario(**SYSTEM), []
        for replication in range(3):
            tasks, policy = task_table(ROWS * (1 + replication)), policy_class()
            runs.append(Run(Simulation(settings, build_system(settings), tasks, replication), "same", policy, policy))
        return [columns(outcome) for outcome in drive(runs)]

    assert results(Batched) == results(Random)
    assert batch_sizes == [3] * 6 + [2] * 6 + [1] * 6


@pytest.mark.parametrize(("policy", "expected"), [(Random, True), (RoundRobin, False)])
def test_an_outcome_knows_whether_its_policy_drew_numbers(policy, expected):
    assert simulate(scenario(), policy(), ROWS[2:]).used_randomness is expected
