"""Long runs against queueing theory. Each margin is three standard errors or more."""

import math

import pytest
from builders import run_figures, scenario, simulate
from edgesim.policies.classical import RoundRobin

MEAN_MS = 10


def figures(mcycles, load, cpu=1, nodes=1, **sections):
    workload = {"tasks": 100_000, "rate_per_s": load * cpu * nodes * 1000 / MEAN_MS, "types": {"job": mcycles}}
    settings = scenario(
        node_types={"server": {"speed_ghz": 1, "cpu": cpu}},
        clusters={"edge": {"nodes": {"server": nodes}}},
        workload=workload,
        **sections,
    )
    return run_figures(simulate(settings, RoundRobin()))


def mean_wait_ms(run):
    return run["mean_delay_ms"] - run["mean_exec_ms"]


@pytest.mark.parametrize(("cpu", "nodes"), [(1, 1), (3, 1), (1, 3)])
def test_mmc_waits_as_erlang_c_says(cpu, nodes):
    servers, load = cpu * nodes, 0.6
    erlangs = servers * load
    all_busy = erlangs**servers / math.factorial(servers) / (1 - load)
    must_wait = all_busy / (all_busy + sum(erlangs**busy / math.factorial(busy) for busy in range(servers)))
    run = figures({"mcycles": {"exponential": MEAN_MS}}, load, cpu, nodes)
    assert mean_wait_ms(run) == pytest.approx(must_wait * MEAN_MS / (servers - erlangs), rel=0.08)
    assert run["cpu_utilization"] == pytest.approx(load, rel=0.02)


@pytest.mark.parametrize(
    ("mcycles", "variance"),
    [(MEAN_MS, 0), ({"uniform": [0, 20]}, 20**2 / 12), ({"lognormal": {"mean": MEAN_MS, "sd": 8}}, 8**2)],
)
def test_mg1_waits_as_pollaczek_and_khinchine_say(mcycles, variance):
    load = 0.5
    expected_ms = load / MEAN_MS * (variance + MEAN_MS**2) / (2 * (1 - load))
    assert mean_wait_ms(figures({"mcycles": mcycles}, load)) == pytest.approx(expected_ms, rel=0.06)


def test_mm1k_drops_as_theory_says():
    load, places = 0.9, 1 + 2 + 1 + 1
    queues = {"backlog": 1, "global": 2, "cluster": 1, "overflow": "drop"}
    run = figures({"mcycles": {"exponential": MEAN_MS}}, load, queues=queues)
    full = (1 - load) * load**places / (1 - load ** (places + 1))
    assert run["dropped"] / run["tasks"] == pytest.approx(full, rel=0.06)


def test_availability_is_mtbf_over_mtbf_and_repair():
    failing = {"speed_ghz": 1, "cpu": 1, "mtbf_ms": {"exponential": 30}, "repair_ms": {"uniform": [0, 20]}}
    rows = [{"arrival_ms": 0, "mcycles": 0}, {"arrival_ms": 400_000, "mcycles": 0}]
    run = run_figures(simulate(scenario(node_types={"basic": failing}), RoundRobin(), rows))
    assert run["availability"] == pytest.approx(30 / (30 + 10), abs=0.01)
