"""`limit`, `reference_ghz` and `load`, and what is refused before any run starts."""

import pytest
from input_files import refusal, replayed, trace_scenario
from trace_samples import job

from edgesim.scenario.sweep import sweep_points
from edgesim.workload.replication import read_traces, same_tasks_every_replication

# Seven jobs of 1 s, 10 s apart, in reverse order. Job 1 is wider than the node.
JOBS = "".join(job(number, 100 + 10 * number, 1, 2 if number == 1 else 1) for number in reversed(range(7)))


def test_each_replication_gets_the_next_slice_from_time_zero(tmp_path):
    second = replayed(tmp_path, JOBS, 1, format="swf", limit=3, reference_ghz=2.5)
    assert (second["task"], second["arrival_ms"], second["mcycles"]) == ([3, 4, 5], [0, 10_000, 20_000], [2500] * 3)
    assert not same_tasks_every_replication(trace_scenario(tmp_path, JOBS, format="swf", limit=3))


def test_without_a_limit_every_replication_is_the_same(tmp_path):
    assert replayed(tmp_path, JOBS, 5, format="swf") == replayed(tmp_path, JOBS, format="swf")
    assert same_tasks_every_replication(trace_scenario(tmp_path, JOBS, format="swf"))


def test_load_stretches_each_slice_by_the_work_that_can_be_held(tmp_path):
    options = {"format": "swf", "limit": 3, "load": 0.5}
    assert replayed(tmp_path, JOBS, 0, **options)["arrival_ms"] == pytest.approx([0, 2000, 4000])
    assert replayed(tmp_path, JOBS, 1, **options)["arrival_ms"] == pytest.approx([0, 3000, 6000])


def test_load_keeps_the_first_arrival_of_a_csv(tmp_path):
    assert replayed(tmp_path, "arrival_ms,mcycles\n50,4\n51,4\n", load=2)["arrival_ms"] == [50, 54]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (
            JOBS,
            {"limit": 3},
            "3 replications of 3 tasks need 9 tasks, but the trace has 7 usable ones. Lower limit to 2",
        ),
        (JOBS, {"limit": 1, "load": 1}, "replication 2 all arrive at once"),
        (job(1, 0, 1, 9) + job(2, 1, 1, 9), {"load": 1}, "no cpu work that a node could hold"),
        (JOBS, {"load": 1e-15}, "Raise load"),
    ],
)
def test_refused_before_any_run(tmp_path, content, options, expected):
    scenario = trace_scenario(tmp_path, content, {"replications": 3}, format="swf", **options)
    assert expected in refusal(read_traces, [scenario])


def test_endless_failures_over_a_long_trace_are_refused(tmp_path):
    failing = {"node_types": {"basic": {"speed_ghz": 1, "cpu": 1, "mtbf_ms": 900, "repair_ms": 100}}}
    scenario = trace_scenario(tmp_path, "arrival_ms,mcycles\n0,1\n1700000000000,1\n", failing)
    assert "node_types.basic.mtbf_ms: nodes would fail 1.7e+09 times" in refusal(read_traces, [scenario])


def test_a_sweep_reads_its_trace_once_and_a_missing_one_is_named_once(tmp_path):
    scenario = trace_scenario(tmp_path, JOBS, {"sweep": {"workload.trace.load": [1, 2]}}, format="swf")
    assert len(read_traces(point.scenario for point in sweep_points(scenario))) == 1
    points = sweep_points(scenario.with_values({"workload.trace.path": tmp_path / "trcae"}))
    assert refusal(read_traces, [point.scenario for point in points]) == (
        f"--set: workload.trace.path: there is no file {tmp_path}/trcae. Did you mean trace?"
    )
