import csv
import hashlib
import json
import random

import numpy as np
import pandas as pd
import pytest
from builders import simulate
from edgesim.policies.classical import RoundRobin
from studies import one_run, result_bytes, save, study

import edgesim

TABLES = ["tasks", "nodes", "runs", "summary", "comparison"]


class Together(edgesim.Policy):
    @classmethod
    def pick_batch(cls, asks):
        return [place.options()[policy.rng.integers(len(place.options()))] for policy, place in asks]


class Careless(edgesim.Policy):
    def pick_cluster(self, gateway):
        options = gateway.options()
        return options[(random.randrange(9) + np.random.randint(9)) % len(options)]


def test_rows_come_in_the_order_of_point_policy_and_replication_and_are_the_engines():
    scenario = study(policies=[Together, "round-robin"], sweep={"workload.tasks": [10, 30]})
    results = edgesim.run(scenario)

    order = [(size, policy, k) for size in (10, 30) for policy in ("Together", "round-robin") for k in range(3)]
    leading = ["workload.tasks", "policy", "replication"]
    for table, rows in ((results.runs, lambda size: 1), (results.nodes, lambda size: 3), (results.tasks, int)):
        assert list(table.columns[:3]) == leading
        assert list(table[leading].itertuples(index=False)) == [run for run in order for _ in range(rows(run[0]))]
    alone = simulate(edgesim.Scenario(**scenario).with_values({"workload.tasks": 10}), RoundRobin(), replication=2)
    assert results.tasks.finish_ms[50:60].tolist() == alone.finish_ms.tolist()


def test_files_hold_what_a_run_without_files_returns(tmp_path):
    scenario = study(policies=["sjf", Together], sweep={"workload.tasks": [10, 30], "case": {"007": {}, "8": {}}})
    in_memory = edgesim.run(scenario)
    edgesim.run(scenario, out=tmp_path)
    loaded = edgesim.load_results(tmp_path)

    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(in_memory, name), check_exact=True)
        plain = pd.read_csv(tmp_path / f"{name}.csv").drop(columns="case")
        expected = getattr(in_memory, name).drop(columns="case")
        pd.testing.assert_frame_equal(plain, expected, check_dtype=False, check_exact=True)
    assert loaded.details.keys() == in_memory.details.keys()
    for name, table in loaded.details.items():
        pd.testing.assert_frame_equal(table, in_memory.details[name], check_exact=True)
    assert str(loaded) == str(in_memory)


def test_no_file_is_written_without_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert edgesim.run(one_run()).folder is None
    assert not list(tmp_path.iterdir())


def test_bytes_do_not_depend_on_the_workers_or_the_global_generators(tmp_path):
    scenario = study(policies=["random", Together, Careless])
    before = random.getstate(), np.random.get_state()[1].tolist()
    edgesim.run(scenario, out=tmp_path / "one", jobs=1)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
    edgesim.run(scenario, out=tmp_path / "two", jobs=2)
    assert result_bytes(tmp_path / "one") == result_bytes(tmp_path / "two")


def test_a_policys_rows_do_not_change_when_others_are_added(tmp_path):
    edgesim.run(study(policies=["random", Together]), out=tmp_path / "few")
    edgesim.run(study(policies=["sjf", Together, {"use": "random", "name": "twin"}, "random"]), out=tmp_path / "more")
    for name in TABLES[:4]:
        few, more = (set((tmp_path / side / f"{name}.csv").read_text().splitlines()) for side in ("few", "more"))
        assert few < more


@pytest.mark.parametrize(("kept", "replications"), [("all", {0, 1, 2}), ("first", {0}), ("none", set())])
def test_output_tasks_chooses_the_rows_of_tasks_csv(tmp_path, kept, replications):
    scenario = one_run(replications=3, output={"tasks": kept})
    results = edgesim.run(scenario, out=tmp_path)
    for tasks in (pd.read_csv(tmp_path / "tasks.csv"), results.tasks, edgesim.run(scenario).tasks):
        assert set(tasks.replication) == replications
        assert len(tasks.delay_ms) == 40 * len(replications)
    assert len(results.runs) == 3


def test_the_saved_scenario_gives_the_same_results(tmp_path):
    edgesim.run(save(tmp_path, study()), out=tmp_path / "first", overrides={"seed": 5}, policies=["sjf", "random"])
    edgesim.run(tmp_path / "first" / "scenario.yaml", out=tmp_path / "again")
    assert result_bytes(tmp_path / "first") == result_bytes(tmp_path / "again")


def test_the_manifest_records_inputs_timings_and_every_file(tmp_path):
    trace = tmp_path / "jobs.swf"
    trace.write_text("".join(f"{n} {n} 0 {run_s} 1 {'-1 ' * 13}\n" for n, run_s in enumerate([2, -1, 3], 1)))
    out = tmp_path / "out"
    results = edgesim.run(one_run(workload={"trace": {"path": str(trace), "format": "swf"}}), out=out)
    manifest = json.loads((out / "manifest.json").read_text())

    assert manifest["format"] == 1
    assert manifest["versions"]["edgesim"] == edgesim.__version__
    [entry] = manifest["traces"]
    assert entry["sha256"] == hashlib.sha256(trace.read_bytes()).hexdigest()
    assert sum(entry["skipped"].values()) == 1
    assert "Skipped 1 of the 3 rows of jobs.swf" in str(results)
    assert manifest["timings"]["policies"]["round-robin"]["picks"] >= 2
    assert manifest["timings"]["policies"]["round-robin"]["seconds_per_pick"] > 0
    written = {str(path.relative_to(out)) for path in out.rglob("*") if path.is_file()}
    assert written == {*manifest["files"], "manifest.json", ".edgesim.lock"}


def test_replications_of_one_trace_are_evidence_only_for_a_policy_that_draws(tmp_path):
    (tmp_path / "tasks.csv").write_text("arrival_ms,mcycles\n" + "".join(f"{n},{n + 5}\n" for n in range(20)))
    results = edgesim.run(study(workload={"trace": {"path": str(tmp_path / "tasks.csv")}}, sweep={}))
    assert results.runs.independent.tolist() == [False] * 3 + [True] * 3
    assert results.summary.mean_delay_ms_ci95.isna().tolist() == [True, False]


def test_a_traces_names_load_as_they_were_beside_anothers_numbers(tmp_path):
    names = ['a,"b"', "007", "é", "1e3", "a=b"]
    with (tmp_path / "named.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["arrival_ms", "mcycles", "task"], *([n, 1, name] for n, name in enumerate(names))])
    (tmp_path / "numbered.csv").write_text("arrival_ms,mcycles\n0,1\n")
    paths = [str(tmp_path / "named.csv"), str(tmp_path / "numbered.csv")]
    scenario = one_run(workload={"trace": {"path": paths[0]}}, sweep={"workload.trace.path": paths})
    results = edgesim.run(scenario, out=tmp_path / "out")
    assert results.tasks.task.tolist() == edgesim.run(scenario).tasks.task.tolist() == [*names, "0"]


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@x", " =x"])
def test_no_text_reaches_a_file_as_a_formula(tmp_path, text):
    scenarios = [
        one_run(policies=[{"use": "sjf", "name": text}]),
        one_run(clusters={text: {"nodes": {"slow": 1}}}),
        one_run(node_types={text: {"speed_ghz": 1, "cpu": 1}}, clusters={"edge": {"nodes": {text: 1}}}),
        one_run(workload={"tasks": 1, "rate_per_s": 1, "types": {text: {"mcycles": 1}}}),
        one_run(sweep={text: {"case": {}}}),
        one_run(sweep={"cases": {text: {}}}),
        one_run(policies=[Careless], sweep={"policies.Careless.params.word": [text]}),
    ]
    for column in ("task", "type"):
        (tmp_path / f"{column}.csv").write_text(f'arrival_ms,mcycles,{column}\n0,1,"{text}"\n')
        scenarios.append(one_run(workload={"trace": {"path": str(tmp_path / f"{column}.csv")}}))
    for scenario in scenarios:
        with pytest.raises(edgesim.InputError, match="formula"):
            edgesim.run(scenario, out=tmp_path / "out")
