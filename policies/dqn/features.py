"""The networks' inputs. None has an absolute unit, so one model serves milliseconds and hours alike.

A change to what any of them means needs a new `VERSION`.
"""

import math
from struct import Struct

from edgesim import Cluster, Task

from .outlook import Choice, Outlook, Row

VERSION = "1"
CONTEXT, PAIR = 12, 14
"""How many features describe the system, and a task in a place."""
BACKLOG = 1
"""Where the context has backlog / (backlog + 10)."""

# The CNN's matrix: tasks down, each one's targets across from the cheapest, and features along the top and left.
TASKS, TARGETS, TOP, LEFT = 4, 16, 5, 6
HEIGHT, WIDTH = 10, LEFT + TARGETS
"""Table 2's layers need ten rows."""
# The pair network's input: the context, then a task's cheapest options, then the place that it could wait for.
SHORTLIST = 5

_pack_matrix = Struct(f"{HEIGHT * WIDTH}f").pack
_pack_pairs = Struct(f"{CONTEXT + (SHORTLIST + 1) * PAIR}f").pack
_NO_PAIR = [0.0] * PAIR


def scale_ms(row: Row, outlook: Outlook) -> float:
    """What a task's costs and rewards are measured in."""
    return row.least_ms + outlook.demand.unit_ms / 2


def context(outlook: Outlook, row: Row, scale: float) -> list[float]:
    gateway, demand = outlook.gateway, outlook.demand
    queued, backlog, load = gateway.queue_length, gateway.backlog_size, max(demand.load)
    task, age_ms, offers = row.task, gateway.now_ms - row.task.arrival_ms, demand.offers(row.task)
    rivals = outlook.holds.rivals(task, row.hold[6][5]) if row.hold and row.hold[6] else 0
    return [
        queued / (queued + 4),
        backlog / (backlog + 10),
        len(outlook.plans.opens_in_ms) / len(gateway.clusters),
        load / (load + 1),
        demand.unit_ms / 2 / scale,
        offers[0][0] / scale,
        1 / len(offers),
        gateway.decision_ms / (gateway.decision_ms + demand.unit_ms / 8),
        1 - 1 / outlook.plans.transfer_weight,
        1 / len(row.choices),
        age_ms / (age_ms + scale),
        rivals / 4,
    ]


def pair(outlook: Outlook, row: Row, choice: Choice, scale: float) -> list[float]:
    """The first is 1, and the second is the cost beyond the task's least."""
    cost_ms, wait_ms, transfer_ms, (_, exec_ms, share, kind), _, cluster, _ = choice
    task, demand, traffic = row.task, outlook.demand, outlook.traffic
    taken_ms, load, queued = traffic.taken_ms[cluster.index], demand.load[kind], cluster.queue_length
    nodes_busy, queue_busy = taken_ms[kind] * traffic.per_ms, taken_ms[-1] * traffic.per_ms
    return [
        1.0,
        (cost_ms - row.least_ms) / scale,
        wait_ms / scale,
        transfer_ms / scale,
        exec_ms / scale,
        4 * share * exec_ms / scale,
        nodes_busy,
        queue_busy,
        demand.scarcity[kind],
        load / (load + 1),
        share,
        queued / (queued + 3),
        0.0 if task.deadline_ms is None else _urgency(task, cluster.now_ms + transfer_ms + wait_ms + exec_ms, scale),
        _trouble(cluster, outlook, scale),
    ]


def _urgency(task: Task, ends_ms: float, scale: float) -> float:
    """Near 0 with time to spare, 1 at the deadline, and negative beyond it."""
    slack = (task.arrival_ms + (task.deadline_ms or 0.0) - ends_ms) / scale
    return math.copysign(1 / (1 + 2 * abs(slack)), slack)


def _trouble(cluster: Cluster, outlook: Outlook, scale: float) -> float:
    """The wait for its link, and the share of its nodes that are down."""
    share_down = outlook.plans.clusters[cluster.index].share_down
    return share_down + cluster.link_wait_ms / scale if cluster.shares_link else share_down


def pairs(outlook: Outlook, rows: list[Row]) -> bytes:
    row = rows[0]
    scale = scale_ms(row, outlook)
    cells = context(outlook, row, scale)
    for choice in row.choices[:SHORTLIST]:
        cells += pair(outlook, row, choice, scale)
    cells += _NO_PAIR * (SHORTLIST - len(row.choices))
    cells += pair(outlook, row, row.hold, scale) if row.hold else _NO_PAIR
    return _pack_pairs(*cells)


def matrix(outlook: Outlook, rows: list[Row]) -> bytes:
    """The corner has the context and the place that the first task could wait for; the top, that task's options.

    A pair's cell is 1 at its task's least cost, falls as it costs more, and is 0 where there is no such option.
    """
    first, demand, now_ms, per_ms = rows[0], outlook.demand, outlook.gateway.now_ms, outlook.traffic.per_ms
    scale = scale_ms(first, outlook)
    cells = [0.0] * (HEIGHT * WIDTH)
    corner = context(outlook, first, scale)
    if first.hold:
        corner += reversed(pair(outlook, first, first.hold, scale))
        corner[-2] = 1 / (1 + 3 * corner[-2])
    for start in range(0, len(corner), LEFT):
        part, at = corner[start : start + LEFT], start // LEFT * WIDTH
        cells[at : at + len(part)] = part
    for column, (_, wait_ms, transfer_ms, offer, _, cluster, _) in enumerate(first.choices[:TARGETS], LEFT):
        queued, taken_ms = cluster.queue_length, outlook.traffic.taken_ms[cluster.index]
        cells[column] = _trouble(cluster, outlook, scale)
        cells[column + WIDTH] = 8 * offer[2] * offer[1] / scale * taken_ms[offer[3]] * per_ms
        cells[column + 2 * WIDTH] = 2 * (wait_ms + transfer_ms) / scale * taken_ms[-1] * per_ms
        cells[column + 3 * WIDTH] = queued / (queued + 3)
        cells[column + 4 * WIDTH] = 2 * wait_ms / scale
    at = TOP * WIDTH
    for task, choices, hold, least_ms in rows:
        scale = least_ms + demand.unit_ms / 2
        _, wait_ms, transfer_ms, (_, exec_ms, share, _), _, _, _ = choices[0]
        age_ms, ends_ms = now_ms - task.arrival_ms, now_ms + transfer_ms + wait_ms + exec_ms
        line = [
            age_ms / (age_ms + scale),
            demand.unit_ms / 2 / scale,
            share,
            exec_ms / scale,
            0.0 if task.deadline_ms is None else _urgency(task, ends_ms, scale),
            scale / (scale + 3 * (hold[0] - least_ms)) if hold else 0.0,
        ] + [scale / (scale + 3 * (choice[0] - least_ms)) + 1e-6 for choice in choices[:TARGETS]]
        cells[at : at + len(line)] = line
        at += WIDTH
    return _pack_matrix(*cells)
