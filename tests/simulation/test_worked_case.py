"""One case followed by hand, in which every queue fills, a task is rejected and several events tie."""

from builders import scenario, simulate, task_records
from edgesim.policies.classical import RoundRobin

SYSTEM = {
    "node_types": {
        "little": {"speed_ghz": 1, "cpu": 1, "memory_gb": 2},
        "big": {"speed_ghz": 4, "cpu": 2, "memory_gb": 8},
    },
    "clusters": {
        "roof": {"latency_ms": 1, "nodes": {"little": 1}},
        "hall": {"latency_ms": 2, "bandwidth_mbps": 80, "nodes": {"big": 1}},
    },
    "gateway": {"decision_ms": 1},
    "queues": {"backlog": 1, "global": 2, "cluster": 1},
}
TASKS = [
    {"arrival_ms": 0, "mcycles": 6},
    {"arrival_ms": 0, "mcycles": 16, "cpu": 2, "input_kb": 10},
    {"arrival_ms": 0, "mcycles": 8, "memory_gb": 4},
    {"arrival_ms": 0, "mcycles": 1, "cpu": 3},
    {"arrival_ms": 0, "mcycles": 3},
    {"arrival_ms": 1, "mcycles": 0},
    {"arrival_ms": 1, "mcycles": 4},
    {"arrival_ms": 20, "mcycles": 2, "input_kb": 5},
]
# t=0  0 and 1 fill the global queue, 2 the backlog; 3 fits nowhere; 4 stays at the source. 0 goes to roof.
# t=1  5 and 6 stay at the source. 1 goes to hall: 1 ms to decide, 2 of latency, 1 of sending. 4 and 5 move up.
# t=2  0 lands and starts. 2 is older than 4, but only hall could hold it and 1 has its place: 4 goes to roof.
# t=5  1 lands and starts, so 2 goes to hall.
# t=8  0 finishes, 2 lands and finds big busy. 4 starts, so 5 goes to roof.
# t=9  1 finishes and 2 starts, so 6 goes to hall.
# t=11 4 and 2 finish. 5 starts and, having no work, finishes.
# t=20 7 goes to roof, whose turn it is and whose link has no limit.
EXPECTED = [
    # status, node, admitted, queued, dispatched, delivered, start, finish
    ("done", "roof/little-0", 0, 0, 0, 2, 2, 8),
    ("done", "hall/big-0", 0, 0, 1, 5, 5, 9),
    ("done", "hall/big-0", 0, 0, 5, 8, 9, 11),
    ("rejected", None, None, None, None, None, None, None),
    ("done", "roof/little-0", 0, 1, 2, 4, 8, 11),
    ("done", "roof/little-0", 1, 2, 8, 10, 11, 11),
    ("done", "hall/big-0", 2, 5, 9, 12, 12, 13),
    ("done", "roof/little-0", 20, 20, 20, 22, 22, 24),
]


def test_every_time_is_as_worked_by_hand():
    columns = ("status", "node", "admitted_ms", "queued_ms", "dispatched_ms", "delivered_ms", "start_ms", "finish_ms")
    records = task_records(simulate(scenario(**SYSTEM), RoundRobin(), TASKS))
    assert [tuple(record[key] for key in columns) for record in records] == EXPECTED
