"""What must hold under every installed policy, alone or beside another, with every feature in any combination."""

from collections import defaultdict

import numpy as np
import pytest
from builders import run_figures, scenario, simulate
from hypothesis import given
from simulation.cases import examples, one_of, systems, task_rows

from edgesim import Policy, Wait
from edgesim.catalog import installed_policies, resolve_policy
from edgesim.simulation.outcome import DONE, DROPPED, FAILED, REJECTED

NEEDS = ("cpu", "memory_gb", "disk_gb")
STAGES = ("source_wait", "backlog_wait", "global_wait", "decision", "transfer", "cluster_wait", "exec")
FEWER_EXAMPLES = {"genetic": 12, "pso": 12, "hdqn": 12, "hfl-dqn": 12, "pair-dqn": 12}


class Erratic(Policy):
    """Picks anything, or waits in either way, and checks what it is shown."""

    def pick_cluster(self, gateway):
        options = [(task, c) for task in gateway.queue for c in gateway.clusters if c.has_room and c.could_hold(task)]
        assert list(gateway.queue) == sorted(gateway.queue)
        assert gateway.queue_length <= gateway.queue_size
        assert not gateway.backlog_size or gateway.queue_length == gateway.queue_size
        for cluster in gateway.clusters:
            assert len(cluster.queue) + len(cluster.incoming) == cluster.queue_length <= cluster.queue_size
            assert cluster.utilization == pytest.approx(np.mean([node.utilization for node in cluster.nodes]))
        return self.choose(gateway, options)

    def pick_node(self, cluster):
        for node in cluster.nodes:
            assert node.free_cpu == pytest.approx(node.cpu - sum(task.cpu for task in node.running), abs=1e-9)
        return self.choose(cluster, [(task, n) for task in cluster.queue for n in cluster.nodes if n.fits(task)])

    def choose(self, place, options):
        assert options == place.options()
        assert options[0] == place.first_option()
        luck = self.rng.random()
        if luck < 0.2:
            return Wait(self.rng.choice([0, 0.5, 3]))
        return None if luck < 0.4 and place.is_active else options[self.rng.integers(len(options))]


def most_at_once(spells):
    """The highest total amount among (start, end, amount), once everything at an instant has happened."""
    return max((sum(size for start, end, size in spells if start <= at < end) for at, _, _ in spells), default=0)


def check_endings(outcome):
    tasks, status = outcome.tasks, outcome.status
    times = np.array(
        [tasks.arrival_ms]
        + [
            getattr(outcome, f"{key}_ms")
            for key in ("admitted", "queued", "dispatched", "delivered", "start", "finish")
        ]
    )
    reached = {DONE: 7, FAILED: 6, DROPPED: 1, REJECTED: 1}
    for row in range(len(tasks)):
        count = reached[status[row]]
        assert (np.diff(times[:count, row]) >= 0).all()
        assert np.isnan(times[count:, row]).all()
        losses = sum(lost.task == row for lost in outcome.lost_attempts)
        assert outcome.attempts[row] == losses + (status[row] == DONE) <= outcome.scenario.workload.max_attempts
        assert status[row] != FAILED or losses == outcome.scenario.workload.max_attempts
    assert outcome.scenario.queues.overflow == "drop" or DROPPED not in status


def check_nodes(outcome):
    tasks, attempts = outcome.tasks, defaultdict(list)
    for row in np.flatnonzero(outcome.status == DONE):
        node_type = outcome.system.nodes[outcome.node[row]].type
        exec_ms = tasks.mcycles[row] / node_type.speed_ghz
        assert outcome.finish_ms[row] == outcome.start_ms[row] + exec_ms
        assert exec_ms <= (node_type.max_exec_ms or np.inf)
        attempts[outcome.node[row]].append((outcome.start_ms[row], outcome.finish_ms[row], row))
    for lost in outcome.lost_attempts:
        attempts[lost.node].append((lost.start_ms, lost.end_ms, lost.task))
    for node, spells in attempts.items():
        for key in NEEDS:
            held = [(start, end, getattr(tasks, key)[row]) for start, end, row in spells]
            assert most_at_once(held) <= getattr(outcome.system.nodes[node].type, key) + 1e-9
    for down in outcome.downtime:
        assert not any(start < down.end_ms and end > down.start_ms for start, end, _ in attempts[down.node])


def check_queues(outcome):
    queues = outcome.scenario.queues
    stays = [
        (queues.backlog, outcome.admitted_ms, outcome.queued_ms),
        (queues.global_, outcome.queued_ms, outcome.dispatched_ms),
    ]
    for position in range(len(outcome.system.clusters)):
        there = outcome.cluster == position
        stays.append((queues.cluster, outcome.dispatched_ms[there], outcome.start_ms[there]))
    for size, entered, left in stays:
        assert size is None or most_at_once([(*stay, 1) for stay in zip(entered, left, strict=True)]) <= size


def check_figures(outcome):
    run = run_figures(outcome)
    assert run["done"] + run["dropped"] + run["rejected"] + run["failed"] == run["tasks"] == len(outcome.tasks)
    if run["done"]:
        assert sum(run[f"mean_{stage}_ms"] for stage in STAGES) == pytest.approx(run["mean_delay_ms"])
        assert run["makespan_ms"] >= run["makespan_bound_ms"]
    for key in ("cpu_utilization", "memory_utilization", "disk_utilization", "availability", "deadline_miss_rate"):
        assert run[key] is None or -1e-9 <= run[key] <= 1 + 1e-9


@pytest.mark.parametrize("name", ["erratic", *installed_policies()])
def test_invariants(name):
    policy = Erratic if name == "erratic" else resolve_policy(name)

    @examples(150 if name == "erratic" else FEWER_EXAMPLES.get(name, 40))
    @given(systems(random_failures=True), task_rows(most=24), one_of([None, None, "gateway", "cluster"]))
    def holds(system, rows, erratic_at):
        at_gateway, in_clusters = (Erratic if level == erratic_at else policy for level in ("gateway", "cluster"))
        outcome = simulate(scenario(**system), at_gateway(), rows, cluster_policy=erratic_at and in_clusters())
        for check in (check_endings, check_nodes, check_queues, check_figures):
            check(outcome)

    holds()
