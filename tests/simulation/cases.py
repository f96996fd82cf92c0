"""Small random systems and tasks, with every feature on or off, and numbers chosen so that events often tie."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

one_of = st.sampled_from
QUEUE_SIZES = [1, 2, 5, 100, None]


def examples(count):
    return settings(
        max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def node_types(random_failures):
    plain = st.fixed_dictionaries(
        {
            "speed_ghz": one_of([1, 2, 0.5, 3]),
            "cpu": one_of([2, 1, 4, 4]),
            "memory_gb": one_of([4, 8, 8, 0]),
            "disk_gb": one_of([8, 8, 0]),
            "max_exec_ms": one_of([None, None, None, 4]),
        }
    )
    failing = [{}, {}, {"mtbf_ms": 8, "repair_ms": 2}, {"mtbf_ms": 3, "repair_ms": 5}]
    if random_failures:
        failing.append({"mtbf_ms": {"exponential": 6}, "repair_ms": {"uniform": [0, 6]}})
    billed = [{}, {"idle_w": 10, "busy_w": 30}, {"idle_w": 0, "busy_w": 5, "price_per_cpu_hour": 2}]
    return st.builds(lambda *parts: parts[0] | parts[1] | parts[2], plain, one_of(failing), one_of(billed))


@st.composite
def systems(draw, random_failures=False):
    """A scenario as a dict. Its workload is a placeholder."""
    types = {name: draw(node_types(random_failures)) for name in "pqr"[: draw(st.integers(1, 3))]}
    cluster = st.fixed_dictionaries(
        {"nodes": st.dictionaries(one_of(list(types)), st.integers(1, 2), min_size=1)},
        optional={"latency_ms": one_of([0, 1, 2, 0.1]), "bandwidth_mbps": one_of([8, 16]), "count": st.just(2)},
    )
    clusters = {name: draw(cluster) for name in "xyz"[: draw(st.integers(1, 3))]}
    targets = []
    for key, group in clusters.items():
        name = f"{key}-1" if "count" in group else key
        targets += [name, *(f"{name}/{kind}-0" for kind in group["nodes"])]
    outage = st.fixed_dictionaries(
        {"target": one_of(targets), "at_ms": st.integers(0, 16), "for_ms": one_of([1, 2, 4, 30])}
    )
    return {
        "node_types": types,
        "clusters": clusters,
        "network": {"latency_ms": draw(one_of([0, 1])), "contention": draw(st.booleans())},
        "gateway": {"decision_ms": draw(one_of([0, 0, 0.5, 1])), "dispatch": draw(one_of(["pipelined", "serial"]))},
        "queues": {
            "backlog": draw(one_of([0, *QUEUE_SIZES])),
            "global": draw(one_of(QUEUE_SIZES)),
            "cluster": draw(one_of(QUEUE_SIZES)),
            "overflow": draw(one_of(["wait", "drop"])),
        },
        "outages": draw(st.lists(outage, max_size=4)),
        "workload": {
            "tasks": 1,
            "rate_per_s": 1,
            "types": {"job": {"mcycles": 1}},
            "max_attempts": draw(one_of([3, 1, 2])),
        },
        "policies": ["round-robin"],
    }


@st.composite
def task_rows(draw, most=40):
    rng = draw(st.randoms(use_true_random=True))
    gaps_ms = draw(one_of([[0, 0, 1], [0, 0.5, 1, 2], [0, 0, 0, 0, 7], [0.1, 0.2, 0.7]]))
    deadlines_ms = draw(one_of([None, [2, 10, None]]))
    rows, now_ms = [], 0
    for _ in range(draw(one_of([most, most // 2, most // 4, 1]))):
        now_ms += rng.choice(gaps_ms)
        rows.append(
            {
                "arrival_ms": now_ms,
                "mcycles": rng.choice([0, 1, 2, 2, 3, 4, 6, 12]),
                "cpu": rng.choice([0, 0.1, 0.5, 1, 1, 1, 1, 1, 2, 2, 4]),
                "memory_gb": rng.choice([0, 0, 0, 0, 1, 3, 6]),
                "disk_gb": rng.choice([0, 0, 0, 5]),
                "input_kb": rng.choice([0, 1, 2]),
            }
            | ({"deadline_ms": rng.choice(deadlines_ms)} if deadlines_ms else {})
        )
    return rows
