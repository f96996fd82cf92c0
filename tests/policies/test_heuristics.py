"""`earliest-finish` and `tetris`, on cases small enough to work by hand."""

import numpy as np
import pytest
from builders import columns, run_figures, scenario, simulate
from edgesim.policies.classical import LeastQueue
from edgesim.policies.earliest_finish import EarliestFinish
from edgesim.policies.tetris import Tetris

from edgesim.scenario.loading import load_scenario

SPEEDS = {"slow": {"speed_ghz": 1, "cpu": 1}, "fast": {"speed_ghz": 10, "cpu": 1}}
NEAR_AND_FAR = {"near": {"latency_ms": 1, "nodes": {"slow": 1}}, "far": {"latency_ms": 10, "nodes": {"fast": 1}}}


def test_a_short_task_stays_near_and_a_long_one_travels():
    rows = [{"arrival_ms": 0, "mcycles": 5}, {"arrival_ms": 100, "mcycles": 50}]
    done = columns(simulate(scenario(node_types=SPEEDS, clusters=NEAR_AND_FAR), EarliestFinish(price=0), rows))
    assert done["cluster"] == ["near", "far"]
    assert done["delay_ms"] == [1 + 5, 10 + 5]


def test_it_waits_for_a_fast_node_that_is_about_to_be_free():
    settings = scenario(node_types=SPEEDS, clusters={"edge": {"nodes": {"slow": 1, "fast": 1}}})
    done = columns(simulate(settings, EarliestFinish(), [{"arrival_ms": at, "mcycles": 100} for at in (0, 8)]))
    assert done["node"] == ["edge/fast-0"] * 2
    assert done["finish_ms"] == [10, 20]


def test_it_holds_a_task_until_it_would_land_just_before_its_turn():
    settings = scenario(network={"latency_ms": 3})
    rows = [{"arrival_ms": 0, "mcycles": 100}, {"arrival_ms": 1, "mcycles": 100}]
    done = columns(simulate(settings, EarliestFinish(patience=0.1), rows))
    assert done["dispatched_ms"][1] == pytest.approx(103 - 3 - 10, abs=0.2)
    assert done["start_ms"] == [3, 103]


def test_the_price_keeps_small_tasks_off_the_only_node_for_large_ones():
    node_types = {"little": {"speed_ghz": 1, "cpu": 1}, "big": {"speed_ghz": 1.2, "cpu": 2}}
    settings = scenario(node_types=node_types, clusters={"edge": {"nodes": {"little": 4, "big": 1}}})
    rows = [{"arrival_ms": 100 * turn, "mcycles": 60, "cpu": 2} for turn in range(8)] + [
        {"arrival_ms": 900, "mcycles": 6}
    ]
    assert columns(simulate(settings, EarliestFinish(), rows))["node"][-1] == "edge/little-0"
    assert columns(simulate(settings, EarliestFinish(price=0), rows))["node"][-1] == "edge/big-0"


def test_it_counts_the_queue_for_a_shared_link():
    node_types = {"wide": {"speed_ghz": 1, "cpu": 8}}
    clusters = {"near": {"nodes": {"wide": 1}}, "far": {"latency_ms": 1500, "nodes": {"wide": 1}}}
    settings = scenario(node_types=node_types, clusters=clusters, network={"bandwidth_mbps": 8, "contention": True})
    done = columns(simulate(settings, EarliestFinish(), [{"arrival_ms": 0, "mcycles": 1, "input_kb": 1000}] * 3))
    assert done["delivered_ms"] == [1000, 2000, 2500]


def test_it_does_not_count_on_a_node_that_is_down():
    clusters = {"broken": {"nodes": {"slow": 1, "fast": 1}}, "sound": {"latency_ms": 5, "nodes": {"fast": 1}}}
    outages = [{"target": "broken/fast-0", "at_ms": 0, "for_ms": 500}]
    settings = scenario(node_types=SPEEDS, clusters=clusters, outages=outages)
    done = columns(simulate(settings, EarliestFinish(), [{"arrival_ms": at, "mcycles": 100} for at in (1, 600)]))
    assert done["node"] == ["sound/fast-0", "broken/fast-0"]


def test_it_makes_the_same_picks_when_times_are_a_million_times_longer():
    rng = np.random.default_rng(0)
    arrivals, work = rng.exponential(2, 300).cumsum(), rng.uniform(1, 30, 300)

    def nodes(scale):
        clusters = {name: one | {"latency_ms": one["latency_ms"] * scale} for name, one in NEAR_AND_FAR.items()}
        rows = [{"arrival_ms": at * scale, "mcycles": size * scale} for at, size in zip(arrivals, work, strict=True)]
        return columns(simulate(scenario(node_types=SPEEDS, clusters=clusters), EarliestFinish(), rows))["node"]

    assert nodes(1) == nodes(2**20)


def test_tetris_puts_a_task_where_its_largest_need_is_free():
    settings = scenario(
        clusters={"edge": {"nodes": {"box": 2}}}, node_types={"box": {"speed_ghz": 1, "cpu": 10, "memory_gb": 10}}
    )
    needs = [(6, 1), (1, 6), (3, 1), (1, 3)]
    rows = [{"arrival_ms": at, "mcycles": 99, "cpu": cpu, "memory_gb": gb} for at, (cpu, gb) in enumerate(needs)]
    assert columns(simulate(settings, Tetris(), rows))["node"] == [f"edge/box-{number}" for number in (0, 1, 1, 0)]


@pytest.mark.parametrize(("policy", "most"), [(Tetris, 0.8), (EarliestFinish, 0.55)])
def test_both_are_well_ahead_of_least_queue_under_load(policy, most):
    settings = load_scenario("reference", {"workload.rate_per_s": 1800}, ["random"])

    def delay_ms(kind):
        return sum(run_figures(simulate(settings, kind(), replication=turn))["mean_delay_ms"] for turn in range(4))

    assert delay_ms(policy) < most * delay_ms(LeastQueue)
