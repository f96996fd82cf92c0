"""The estimates against hand-worked loads, and against what a run then does."""

import pytest
from builders import scenario
from input_files import refusal, trace_scenario
from trace_samples import SAMPLES

import edgesim
from edgesim.scenario.loading import bundled_scenarios

ONE_JOB = {"job": {"mcycles": {"exponential": 5}, "memory_gb": 2, "input_kb": 10}}


def study(rate_per_s=100, types=ONE_JOB, **sections):
    return scenario(workload={"tasks": 3000, "rate_per_s": rate_per_s, "types": types}, **sections)


def printed(settings):
    return " ".join(repr(edgesim.validate(settings)).split())


def test_runs_and_tasks_are_counted():
    result = edgesim.validate(study(replications=3, policies=["sjf", "random"], sweep={"workload.tasks": [10, 30]}))
    assert (result.point_count, result.runs, result.tasks) == (2, 12, 240)
    assert "12 runs (2 sweep points × 2 policies × 3 replications), 240 tasks" in repr(result)


def test_hand_worked_loads():
    # A task every 10 ms. The gateway is busy for 1 + 2 + 1 ms of them, in which it fills one of 5 places in the queue.
    settings = study(gateway={"decision_ms": 1, "dispatch": "serial"}, network={"latency_ms": 2, "bandwidth_mbps": 80})
    (point,) = edgesim.validate(settings).points
    assert point.loads == pytest.approx({"gateway": 0.4, "links": 0.08, "cpu": 0.5, "memory": 0.125, "disk": 0})
    assert "Nothing saturates" in printed(settings)


@pytest.mark.parametrize(
    ("part", "sections"),
    [
        ("gateway", {"gateway": {"decision_ms": 20}}),
        ("links", {"network": {"latency_ms": 100}}),
        ("links", {"network": {"bandwidth_mbps": 4, "contention": True}}),
        ("memory", {"node_types": {"basic": {"speed_ghz": 0.25, "cpu": 16, "memory_gb": 2}}}),
    ],
)
def test_a_load_of_two_halves_the_throughput_of_a_run(part, sections):
    settings = study(**sections)
    (point,) = edgesim.validate(settings).points
    assert (point.saturated, point.loads[part]) == ([part], pytest.approx(2))
    assert edgesim.run(settings, jobs=1).runs.throughput_per_s[0] == pytest.approx(50, rel=0.1)
    assert f"{part} saturate" in printed(settings)


def test_the_rejected_share_and_its_cause():
    types = {"fine": {"share": 99, "mcycles": 1}, "wide": {"mcycles": 1, "cpu": {"choice": [1, 3]}}}
    (point,) = edgesim.validate(study(types=types)).points
    assert point.rejected_share == pytest.approx(0.005, rel=0.05)
    assert "up to 3 cpu where the largest node has 1. Types: wide." in printed(study(types=types))


def test_tasks_that_fit_few_nodes_can_saturate_an_idle_system():
    node_types = {"basic": {"speed_ghz": 1, "cpu": 1}, "big": {"speed_ghz": 1, "cpu": 2}}
    clusters = {"edge": {"nodes": {"basic": 20, "big": 1}}}
    settings = study(types={"wide": {"mcycles": 15, "cpu": 2}}, node_types=node_types, clusters=clusters)
    assert "fit only on big nodes saturate their cpu (150%)" in printed(settings)


def test_deadlines_failures_energy_and_bursts():
    node = {"speed_ghz": 1, "cpu": 1, "idle_w": 2, "busy_w": 7, "mtbf_ms": {"exponential": 800}, "repair_ms": 200}
    settings = study(
        [{"for_ms": 100, "rate_per_s": 400}, {"for_ms": 300, "rate_per_s": 0}],
        {"urgent": {"mcycles": {"choice": [2, 6]}, "deadline_ms": 5}, "calm": {"mcycles": 4}},
        node_types={"basic": node},
        outages=[{"target": "edge", "at_ms": 1e6, "for_ms": 1}],
    )
    text = printed(settings)
    assert edgesim.validate(settings).points[0].loads["cpu"] == pytest.approx(0.4 / 0.8)
    assert "it is 400/s, which loads the cpu to 200%" in text
    assert "50% of the tasks have one. 50% of those would miss it" in text
    assert "up 80.0% of the time" in text
    assert "about 30 failures" in text
    assert "1 would begin after the last arrival" in text
    assert "2 W when idle and 7 W when full" in text


def test_a_trace_shows_its_skips_and_the_load_that_a_run_reports(tmp_path):
    settings = trace_scenario(tmp_path, SAMPLES["alibaba-2018"], format="alibaba-2018")
    (point,) = edgesim.validate(settings).points
    run = edgesim.run(settings, jobs=1).runs.iloc[0]
    assert (point.loads["cpu"], point.rejected_share) == pytest.approx((run.offered_load, run.rejected / run.tasks))
    assert "2 usable tasks; skipped: 1 not terminated, 2 no request, 2 bad times." in printed(settings)


def test_a_batch_has_no_load_and_unused_columns_are_named(tmp_path):
    text = printed(trace_scenario(tmp_path, "arrival_ms,mcycles,memory_mb\n0,1,5\n0,1,5\n"))
    assert "All tasks arrive at once" in text
    assert "Columns not used: memory_mb." in text


def test_findings_name_their_points_and_names_stay_text():
    sweep = {"[red]": {"[bold]a": {"workload.rate_per_s": 300}, "b": {}}, "seed": [1, 2]}
    text = printed(study(name="[/x]", sweep=sweep))
    assert text.startswith("[/x] is valid")
    assert "Load ([red] = [bold]a): The nodes' cpu saturates" in text
    assert "seed" not in text


def test_policies_and_files_are_checked_together(tmp_path):
    training = {"environments": [tmp_path / "site.yaml"]}
    settings = scenario(workload={"trace": tmp_path / "gone.csv"}, policies=["sfj"], training=training)
    places = [line.partition(":")[0] for line in refusal(edgesim.validate, settings).splitlines()]
    assert places == ["policies.sfj", "workload.trace.path", "training.environments.0"]


@pytest.mark.parametrize("name", bundled_scenarios())
def test_bundled_scenarios_reject_no_task(name):
    assert {point.rejected_share for point in edgesim.validate(name, policies=["sjf"]).points} == {0}
