"""Random systems and workloads from the ranges of the paper's Table 1."""

import math
from typing import Any

import numpy as np

from edgesim.catalog import resolve_policy
from edgesim.scenario.schema import Scenario
from edgesim.scenario.system import build_system
from edgesim.scenario.training import Drawn
from edgesim.simulation.driver import Run, drive
from edgesim.simulation.engine import Simulation
from edgesim.workload.replication import tasks_for

YARDSTICK = "least-queue"
RESOURCES = {"cpu": 4, "memory_gb": 8, "disk_gb": 32}
"""What the smallest node has."""
Keys = dict[str, Any]


def draw_scenario(ranges: Drawn, rng: np.random.Generator, time_scale: float = 1.0) -> Scenario:
    """At a `time_scale` of 1, tasks take 2 to 90 ms at 1 GHz."""

    def has_extra() -> bool:
        return bool(rng.random() < ranges.extras)

    node_types = _node_types(rng, time_scale)
    keys: Keys = {
        "seed": int(rng.integers(2**32)),
        "node_types": node_types,
        "clusters": _clusters(ranges, list(node_types), rng, time_scale),
        "workload": {"tasks": 1000, "rate_per_s": 1, "types": _task_types(rng, time_scale, has_extra())},
        "policies": [YARDSTICK],
    }
    if has_extra():
        keys["network"] = {"bandwidth_mbps": _spread(rng, 300, 5000) / time_scale, "contention": True}
    if has_extra():
        dispatch = "serial" if rng.random() < 0.3 else "pipelined"
        keys["gateway"] = {"decision_ms": _spread(rng, 0.05, 1) * time_scale, "dispatch": dispatch}
    if has_extra():
        mtbf_ms = _spread(rng, 300, 3000) * time_scale
        for node_type in node_types.values():
            node_type.update(mtbf_ms={"exponential": mtbf_ms}, repair_ms={"exponential": mtbf_ms / 20})
    keys["workload"]["rate_per_s"] = rng.uniform(*ranges.load) * _saturation_per_s(keys, time_scale)
    return Scenario(**keys)


def _spread(rng: np.random.Generator, low: float, high: float) -> float:
    """Log-uniform."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def _node_types(rng: np.random.Generator, time_scale: float) -> Keys:
    """The first can hold every task."""
    types = {}
    for number in range(rng.integers(2, 6)):
        sizes = {
            name: int(least * rng.choice([1, 1, 2, 4] if number else [2, 4, 4, 8])) for name, least in RESOURCES.items()
        }
        speed_ghz = rng.uniform(1.5, 4) if number == 0 and rng.random() < 0.7 else rng.uniform(0.8, 3)
        types[f"type-{number}"] = {"speed_ghz": speed_ghz, **sizes}
        if number and rng.random() < 0.25:
            types[f"type-{number}"]["max_exec_ms"] = rng.uniform(10, 100) * time_scale
    return types


def _clusters(ranges: Drawn, types: list[str], rng: np.random.Generator, time_scale: float) -> Keys:
    def size(ends: tuple[int, int]) -> int:
        return int(_spread(rng, ends[0], ends[1] + 1))

    usual_size, farthest_ms = size(ranges.nodes), _spread(rng, 1, 15) * time_scale
    mix, clusters = rng.dirichlet(np.full(len(types), 2.0)), {}
    for number in range(size(ranges.clusters)):
        nodes = usual_size if rng.random() < 0.7 else size(ranges.nodes)
        counts = rng.multinomial(nodes, rng.dirichlet(3 * mix + 0.05))
        if number == 0 and not counts[0]:
            counts[counts.argmax()] -= 1
            counts[0] = 1
        latency_ms = rng.uniform(0.05, 1) * farthest_ms
        clusters[f"cluster-{number}"] = {
            "latency_ms": latency_ms,
            "nodes": dict(zip(types, counts.tolist(), strict=True)),
        }
    return clusters


def _task_types(rng: np.random.Generator, time_scale: float, with_deadlines: bool) -> Keys:
    """Small tasks, tasks that need much of one resource, and large tasks, as in the paper's §4.1."""
    light = {"cpu": [1, 2], "memory_gb": [1, 2], "disk_gb": [1, 4]}
    heavy = {
        name: [round(least * rng.uniform(0.5, 1.2)), round(least * rng.uniform(1.3, 2))]
        for name, least in RESOURCES.items()
    }
    kinds = {
        "small": ((2, rng.uniform(8, 25)), light),
        **{name: ((10, rng.uniform(25, 60)), light | {name: heavy[name]}) for name in RESOURCES},
        "large": ((rng.uniform(25, 60), 90), heavy),
    }
    types = {}
    for (name, (work, needs)), share in zip(kinds.items(), rng.dirichlet([5, 1, 1, 1, 1.5]), strict=True):
        mcycles = [float(end * time_scale) for end in work]
        types[name] = {
            "share": float(share),
            "mcycles": {"uniform": mcycles} if rng.random() < 0.8 else {"exponential": sum(mcycles) / 2},
            "input_kb": {"uniform": [10, 10 * work[1]]},
            **{resource: {"integers": ends} for resource, ends in needs.items()},
        }
        if with_deadlines:
            types[name]["deadline_ms"] = (5 * time_scale + mcycles[1]) * _spread(rng, 0.6, 4)
    return types


def _saturation_per_s(keys: Keys, time_scale: float) -> float:
    """How fast the yardstick starts tasks, once its nodes are full, when there is always another."""
    nodes = sum(sum(cluster["nodes"].values()) for cluster in keys["clusters"].values())
    flood = {"tasks": 1000 + 10 * nodes, "rate_per_s": 1e9 / time_scale}
    scenario = Scenario(**keys | {"workload": keys["workload"] | flood})
    system, policy = build_system(scenario), resolve_policy(YARDSTICK)()
    simulation = Simulation(scenario, system, tasks_for(scenario, system, 0), 0)
    picked_ms = np.sort(drive([Run(simulation, YARDSTICK, policy, policy)])[0].dispatched_ms)
    steady_ms = picked_ms[len(picked_ms) // 3 :]
    return float(1000 * len(steady_ms) / (steady_ms[-1] - steady_ms[0]))
