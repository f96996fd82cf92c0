"""The optimum by brute force, with the simulator itself as the judge.

Once the order of picks, the order of starts and each task's node are fixed, doing everything as early as possible is
best. So trying all of those tries every schedule that matters.
"""

from itertools import permutations, product

import numpy as np
from builders import task_table

from edgesim.scenario.system import build_system
from edgesim.simulation.engine import Simulation
from edgesim.simulation.picks import PolicyFaultError
from edgesim.workload.fit import could_hold


def exhaustive_search(settings, rows):
    """The least mean delay and the least makespan."""
    system, tasks = build_system(settings), task_table(rows)
    homes = {row: [node for node in system.nodes if could_hold(node.type, tasks)[row]] for row in range(len(rows))}
    homes = {row: nodes for row, nodes in homes.items() if nodes}
    results = []
    for nodes in product(*homes.values()):
        node_of = dict(zip(homes, nodes, strict=True))
        sent = {node.cluster: [row for row in homes if node_of[row].cluster == node.cluster] for node in nodes}
        for picks, *starts in product(permutations(homes), *map(permutations, sent.values())):
            simulation = Simulation(settings, system, tasks, 0)
            if follow(simulation, node_of, {None: picks} | dict(zip(sent, starts, strict=True))):
                finish_ms = simulation.outcome.finish_ms
                delay_ms = (finish_ms - tasks.arrival_ms)[settings.workload.warmup_tasks :]
                results.append((np.nanmean(delay_ms), np.nanmax(finish_ms) - tasks.arrival_ms[0]))
    return dict(zip(("mean_delay_ms", "makespan_ms"), np.min(results, axis=0), strict=True))


def follow(simulation, node_of, orders):
    """False if the queues make these orders impossible."""
    left = {place: list(order) for place, order in orders.items()}
    decisions, pick = simulation.decisions(), None
    while True:
        try:
            place = decisions.send(pick)
        except StopIteration:
            return True
        except PolicyFaultError:
            return False
        order = left[getattr(place, "name", None)]
        wanted = node_of[order[0]].cluster if place is simulation.gateway else node_of[order[0]].name
        pick = next((one for one in place.options() if (one[0].id, one[1].name) == (order[0], wanted)), None)
        if pick:
            order.pop(0)
