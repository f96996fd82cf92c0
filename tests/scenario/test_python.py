"""Building, changing and saving a scenario from Python, and the paths in it."""

import pickle

import numpy as np
import pytest
from input_files import STUDY, load_text, refusal

import edgesim
from edgesim.scenario.keys import known_keys
from edgesim.scenario.loading import bundled_scenarios, load_saved_scenario, load_scenario
from edgesim.scenario.sweep import sweep_points
from edgesim.scenario.system import build_system


class Mine(edgesim.Policy):
    pass


def built(**changes):
    keys = {
        "node_types": {"small": {"speed_ghz": np.float32(1), "cpu": np.int64(4)}},
        "clusters": {1: {"nodes": {"small": 2}}},
        "workload": {"tasks": 10, "rate_per_s": 100, "types": {"job": {"mcycles": {"uniform": (2, 15)}}}},
        "policies": ["sjf", Mine, {"gateway": "random", "cluster": Mine}],
        "sweep": {"seed": range(2), "network.latency_ms": np.linspace(0, 1, 2)},
    }
    return edgesim.Scenario(**keys | changes)


def test_python_values_are_welcome():
    scenario = load_scenario(built())
    assert [entry.name for entry in scenario.policies] == ["sjf", "Mine", "random+Mine"]
    assert scenario.policies[2].cluster.use is Mine
    assert list(scenario.clusters) == ["1"]
    assert len(sweep_points(scenario)) == 4
    assert f"{Mine.__module__}:Mine" in scenario.to_yaml()


def test_the_constructor_names_mistakes():
    assert refusal(built, replicatons=2) == "replicatons: unknown key. Did you mean replications?"
    endless = {}
    endless["sweep"] = endless
    assert "contain itself" in refusal(load_scenario, endless)


def test_changes_in_place_count_and_are_checked():
    scenario = built(sweep={})
    scenario.queues.global_ = None
    scenario.gateway.decision_ms = 3
    scenario.policies.append("random")
    loaded = load_scenario(scenario)
    assert (loaded.queues.global_, loaded.gateway.decision_ms, loaded.policies[-1].name) == (None, 3, "random")
    assert built().gateway.decision_ms == 0
    scenario.workload.tasks = -1
    assert "workload.tasks: found -1" in refusal(load_scenario, scenario)


def test_with_values_leaves_the_original():
    scenario = built()
    changed = scenario.with_values({"seed": 5, "workload.types.job.mcycles.uniform.1": 20})
    assert (changed.seed, changed.workload.types["job"].mcycles.uniform) == (5, (2, 20))
    assert scenario == built()


@pytest.mark.parametrize("name", bundled_scenarios())
def test_saved_yaml_gives_the_same_scenario_and_the_same_text(tmp_path, name):
    scenario = edgesim.Scenario.load(name)
    again = load_text(tmp_path, scenario.to_yaml())
    assert again == scenario == load_saved_scenario(again.file) == pickle.loads(pickle.dumps(scenario))
    assert again.to_yaml() == scenario.to_yaml()


def test_saved_yaml_keeps_inherited_and_overridden_links_apart(tmp_path):
    changes = {"network.bandwidth_mbps": 8, "clusters.edge.bandwidth_mbps": None, "queues.cluster": None}
    again = load_text(tmp_path, load_text(tmp_path, STUDY, changes).to_yaml(), {"network.latency_ms": 9})
    assert [(one.latency_ms, one.bandwidth_mbps) for one in build_system(again).clusters] == [(3, None), (9, 8)]
    assert again.queues.cluster is None


def test_paths_are_relative_to_the_file_but_to_the_current_folder_in_overrides(tmp_path, monkeypatch):
    study = tmp_path / "study"
    (study / "fast").mkdir(parents=True)
    (study / "table.csv").touch()
    monkeypatch.chdir(tmp_path)
    text = STUDY[: STUDY.index("workload")] + (
        "workload: {trace: a.csv}\n"
        "policies:\n"
        "  - {use: 'p.py:A', params: {model: m/1, table: table.csv, mode: fast, version: v1.0}}\n"
        "  - {name: mixed, gateway: '../p.py:A', cluster: 'module:B'}\n"
        "training: {environments: [b.yaml, reference]}\n"
        "sweep: {workload.trace.path: [a.csv, sub/b.csv], case: {x: {policies.A.params.model: m/2}}}\n"
    )
    scenario = load_text(study, text, policies=["A", "mixed", "q.py:Q"])
    first, mixed, added = scenario.policies
    assert (first.use, mixed.gateway.use, mixed.cluster.use) == (f"{study}/p.py:A", f"{tmp_path}/p.py:A", "module:B")
    assert first.params == {"model": f"{study}/m/1", "table": f"{study}/table.csv", "mode": "fast", "version": "v1.0"}
    assert added.use == f"{tmp_path}/q.py:Q"
    assert scenario.training.environments == [study / "b.yaml", bundled_scenarios()["reference"]]
    last = sweep_points(scenario)[-1]
    assert (last.labels["workload.trace.path"], last.scenario.workload.trace.path) == ("sub/b.csv", study / "sub/b.csv")
    assert last.scenario.policies[0].params["model"] == f"{study}/m/2"
    assert scenario.with_values({"workload.trace.path": "c.csv"}).workload.trace.path == tmp_path / "c.csv"


def test_every_key_has_help():
    assert [key for key, field in known_keys().items() if not field.description] == []
