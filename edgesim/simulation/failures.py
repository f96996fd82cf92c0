"""Nodes going down and coming back, at random and on schedule."""

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from edgesim.randomness import stream
from edgesim.scenario.amounts import draw
from edgesim.scenario.system import NodeSpec
from edgesim.simulation.clock import NODE_CHANGE, Alarm, Process
from edgesim.simulation.gateway import LiveGateway
from edgesim.simulation.node import LiveNode
from edgesim.simulation.outcome import FAILED, Downtime, LostAttempt, Outcome
from edgesim.simulation.task import Task

Change = tuple[float, int, int]
"""A time, a node's number, and 1 where an outage begins or -1 where one ends."""
DRAWS = 32


def fails_at_random(outcome: Outcome) -> bool:
    return any(node_type.mtbf_ms is not None for node_type in outcome.system.node_types.values())


def node_changes(outcome: Outcome, replication: int) -> Iterator[Change]:
    """In order of time, and the same whatever the policy does."""
    scenario, system = outcome.scenario, outcome.system
    first_arrival_ms = float(outcome.tasks.arrival_ms[0])
    scheduled = sorted(
        (float(time_ms), number, step)
        for outage in scenario.outages
        for number in system.nodes_named(outage.target)
        for time_ms, step in ((outage.at_ms, 1), (outage.at_ms + outage.for_ms, -1))
    )

    def at_random(number: int, node: NodeSpec) -> Iterator[Change]:
        assert node.type.mtbf_ms is not None
        assert node.type.repair_ms is not None
        rng = stream(scenario.seed, replication, "failures", node.name)
        time_ms = None
        while True:
            spells = draw(node.type.mtbf_ms, rng, DRAWS).tolist(), draw(node.type.repair_ms, rng, DRAWS).tolist()
            if time_ms is None:  # from time 0, unless a trace's clock is so far on that getting there would take long
                time_ms = 0.0 if 0 <= first_arrival_ms <= sum(spells[0]) else first_arrival_ms
            for up_ms, down_ms in zip(*spells, strict=True):
                time_ms = max(time_ms + up_ms, math.nextafter(time_ms, math.inf))
                yield time_ms, number, 1
                time_ms += down_ms
                yield time_ms, number, -1

    failing = [at_random(number, node) for number, node in enumerate(system.nodes) if node.type.mtbf_ms is not None]
    return heapq.merge(scheduled, *failing)


class Failures:
    def __init__(self, gateway: LiveGateway, outcome: Outcome, replication: int, goes_on: Callable[[], bool]) -> None:
        self._gateway, self._outcome = gateway, outcome
        self._nodes = [node for cluster in gateway.clusters for node in cluster.nodes]
        self._open_outages = [0] * len(self._nodes)
        self._spell_of: dict[int, int] = {}
        """For a node that is down, its row of `outcome.downtime`."""
        gateway.clock.process(self._follow(node_changes(outcome, replication), goes_on))

    def _follow(self, changes: Iterator[Change], goes_on: Callable[[], bool]) -> Process:
        alarm = Alarm(self._gateway.clock, NODE_CHANGE)
        for time_ms, together in groupby(changes, itemgetter(0)):
            yield alarm.at(time_ms)
            if not goes_on():
                return
            touched = {}
            for _, number, step in together:
                self._open_outages[number] += step
                touched[number] = self._nodes[number]
            lost = [task for node in touched.values() for task in self._update(node, time_ms)]
            self._gateway.source.take_back(lost)

    def _update(self, node: LiveNode, now_ms: float) -> list[Task]:
        """Apply an instant's changes to a node, and return the tasks to try again."""
        downtime, stays_down = self._outcome.downtime, self._open_outages[node.number] > 0
        retries = []
        if node.type_if_up:
            retries = [task for task in node.crash() if self._record_loss(task, node, now_ms)]
            self._spell_of[node.number] = len(downtime)
            downtime.append(Downtime(node.number, now_ms, math.inf))
        elif stays_down:
            return []
        if not stays_down:
            spell = self._spell_of.pop(node.number)
            downtime[spell] = downtime[spell]._replace(end_ms=now_ms)
        node.type_if_up = 0 if stays_down else node.type_bit
        types_before = node.cluster.types_up
        node.cluster.count_nodes_up()
        if node.cluster.types_up != types_before:
            self._gateway.reach.clear()
        node.cluster.make_due()
        self._gateway.make_due()
        return retries

    def _record_loss(self, task: Task, node: LiveNode, now_ms: float) -> bool:
        """Returns whether the task has an attempt left."""
        outcome = self._outcome
        outcome.lost_attempts.append(LostAttempt(task.id, node.number, outcome.start_ms.item(task.id), now_ms))
        if outcome.attempts[task.id] >= outcome.scenario.workload.max_attempts:
            outcome.status[task.id] = FAILED
            outcome.lost_tasks += 1
            return False
        outcome.attempts[task.id] += 1
        return True
