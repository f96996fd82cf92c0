"""`edgesim.optimum`: its tables, its printing and what it refuses."""

import subprocess
import sys

import pytest
from builders import scenario
from rich.console import Console

import edgesim
from edgesim.optimization import print_optimum


@pytest.fixture
def study(tmp_path):
    """A long task, a short one just after it, and one that no node could hold."""
    (tmp_path / "tasks.csv").write_text("task,arrival_ms,mcycles,cpu\nhuge,99,1,7\nlong,100,10,1\nshort,101,1,1\n")
    return scenario(workload={"trace": {"path": str(tmp_path / "tasks.csv")}}, policies=["round-robin", "sjf"])


def printed(result):
    console = Console(width=400, record=True)
    print_optimum(result, console)
    return " ".join(console.export_text().split())


def test_each_policy_is_set_against_the_optimum_of_its_own_point(study):
    sweep = {"sweep": {"network.latency_ms": [0, 3]}, "replications": 2}
    result = edgesim.optimum(study, overrides=sweep, metrics=["mean_delay_ms"], jobs=1)
    assert len(result.runs) == 8
    assert result.summary.to_dict("list") == {
        "network.latency_ms": [0, 0, 3, 3],
        "policy": ["round-robin", "sjf"] * 2,
        "metric": ["mean_delay_ms"] * 4,
        "value_ms": [10, 10, 13, 13],
        "optimum_ms": pytest.approx([6.5, 6.5, 9.5, 9.5]),
        "proven": [True] * 4,
        "gap_pct": pytest.approx([350 / 6.5] * 2 + [350 / 9.5] * 2),
    }
    assert "latency_ms = 3 optimum 9.500 round-robin 13.00 36.8%" in printed(result)


def test_the_schedule_names_tasks_and_nodes_and_leaves_out_what_is_rejected(study):
    result = edgesim.optimum(study, metrics="mean_delay_ms", jobs=1)
    assert result.schedules[["task", "node", "start_ms", "finish_ms"]].to_numpy().tolist() == [
        ["long", "edge/basic-0", 102, 112],
        ["short", "edge/basic-0", 101, 102],
    ]
    assert "1 task that no node could hold" in printed(result)


def test_a_bound_is_never_called_the_optimum(study):
    result = edgesim.optimum(study, metrics="mean_delay_ms", time_limit_s=1e-9, jobs=1)
    assert result.schedules.empty
    assert "lower bound 5.500 round-robin 10.00 at most 81.8%" in printed(result)
    assert "No proof in the time for 1 of 1 search." in printed(result)


def test_the_bundled_scenario_is_proven_and_no_policy_beats_it():
    runs = edgesim.optimum("optimum", time_limit_s=600, jobs=1).runs
    assert runs["proven"].all()
    assert (runs["value_ms"] >= runs["optimum_ms"]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"overrides": {"queues.overflow": "drop"}}, "queues.overflow: .* --set queues.overflow=wait"),
        ({"overrides": {"sweep": {"queues.overflow": ["wait", "drop"]}}}, "can be dropped"),
        ({"overrides": {"outages": [{"target": "far", "at_ms": 1, "for_ms": 1}]}}, "outages: .* nodes go down"),
        ({"overrides": {"node_types.large.mtbf_ms": 9, "node_types.large.repair_ms": 1}}, "large.mtbf_ms: .* fail"),
        ({"overrides": {"workload.tasks": 10**7}}, "found 10,000,000 tasks, .* at most 500"),
        ({"metrics": ["energy_j"]}, "expected mean_delay_ms or makespan_ms"),
        ({"time_limit_s": 0}, "seconds above 0"),
        ({"time_limit_s": float("nan")}, "seconds above 0"),
    ],
)
def test_what_it_cannot_answer_is_refused(arguments, message):
    with pytest.raises(edgesim.InputError, match=message):
        edgesim.optimum("optimum", **arguments)


def test_without_the_extra_the_error_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ortools", None)
    with pytest.raises(edgesim.InputError, match=r"pip install .*edgesim\[optimum\]"):
        edgesim.optimum("optimum")


@pytest.mark.parametrize(
    "order", ["tensorflow, edgesim.optimization.solver", "edgesim.optimization.solver, tensorflow"]
)
def test_it_shares_a_process_with_tensorflow(order):
    """Both bring their own protobuf, and some pairs of versions crash."""
    program = f"""import {order}
result = edgesim.optimum("optimum", overrides={{"workload.tasks": 3}}, jobs=1)
print(result.runs.proven.all(), int(tensorflow.add(1, 1)))"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "True 2\n"
