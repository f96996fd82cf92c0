"""The examples and tables of docs/policies.md."""

import re

import pytest
from builders import run_figures, scenario, simulate
from manual_pages import DOCS, blocks
from ruamel.yaml import YAML

import edgesim

CODE = [text for language, text in blocks("policies.md") if language == "python"]
SHORT = {"workload.tasks": 200, "replications": 2, "workload.rate_per_s": 1500}


@pytest.fixture
def examples():
    exec("\n".join(CODE), names := {})
    return names


def test_the_scenario_runs_the_saved_policy_with_each_parameter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nearest.py").write_text(CODE[0])
    sections = YAML(typ="safe").load(dict(blocks("policies.md"))["yaml"])
    summary = edgesim.run("reference", overrides=sections | SHORT, jobs=1).summary
    assert summary.groupby("policy", observed=True).mean_delay_ms.nunique().to_dict() == {
        "least-queue": 1,
        "mine": 3,
        "mixed": 1,
    }
    named = re.findall(r"--policy (\S+)", dict(blocks("policies.md"))["sh"])
    assert edgesim.run("reference", policies=named, overrides=SHORT, jobs=1).runs.done.tolist() == [200] * 4


@pytest.mark.parametrize(("patience_ms", "cluster_wait_ms"), [(3, 3), (10, 5)])
def test_patient_waits_for_the_fast_node_only_so_long(examples, patience_ms, cluster_wait_ms):
    settings = scenario(
        node_types={"slow": {"speed_ghz": 1, "cpu": 1}, "fast": {"speed_ghz": 2, "cpu": 1}},
        clusters={"edge": {"nodes": {"slow": 1, "fast": 1}}},
    )
    outcome = simulate(settings, examples["Patient"](patience_ms), [{"arrival_ms": 0, "mcycles": 10}] * 2)
    assert run_figures(outcome)["total_cluster_wait_ms"] == cluster_wait_ms


def test_scored_picks_in_a_batch_what_it_would_pick_alone(examples):
    class Alone(edgesim.Policy):
        def pick_cluster(self, gateway):
            return examples["Scored"].pick_batch([(self, gateway)])[0]

    runs = edgesim.run("reference", policies=[examples["Scored"], Alone], overrides=SHORT, jobs=1).runs
    assert runs.mean_delay_ms.tolist()[:2] == runs.mean_delay_ms.tolist()[2:]


@pytest.mark.parametrize("view", ["Gateway", "Cluster", "Node", "Task", "FinishedTask"])
def test_all_that_a_policy_sees_is_described(view):
    described = set(re.findall(r"`(\w+)", (DOCS / "policies.md").read_text("utf-8")))
    public = {name for name in vars(getattr(edgesim, view)) if not name.startswith("_")}
    assert public - described <= {"of"}
