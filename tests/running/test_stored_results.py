"""`format-1/` is frozen: every later release must open it as it is, so never write it again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from studies import one_run

import edgesim
from edgesim import InputError

FROZEN = Path(__file__).with_name("format-1")


def test_results_of_format_1_open_without_their_trace_or_policy_file():
    results = edgesim.load_results(FROZEN)
    assert results.sweep_keys == ["network.latency_ms"]
    assert [entry.name for entry in results.scenario.policies] == ["round-robin", "mine"]
    # Tasks of 4 and 2 Mcycles, then of 8 and 2, arrive together at one core. `mine` starts the shorter first.
    assert results.runs.mean_delay_ms.tolist() == [5, 9, 4, 6, 6, 10, 5, 7]
    assert results.summary.mean_delay_ms.tolist() == [7, 5, 8, 6]
    assert (len(results.tasks), len(results.nodes)) == (16, 8)
    stored = results.comparison.query("metric == 'mean_delay_ms'")
    assert stored.difference.tolist() == [-2, -2]
    again = edgesim.compare(FROZEN, metrics="mean_delay_ms")
    pd.testing.assert_series_equal(again.p_value, stored.p_value.reset_index(drop=True))
    assert "mine" in results.latex()
    assert "mine" in str(results)
    assert edgesim.plot(FROZEN, "timeline").axes


def test_a_new_run_moves_results_of_format_1_aside(tmp_path):
    shutil.copytree(FROZEN, tmp_path / "out")
    edgesim.run(one_run(), out=tmp_path / "out")
    [moved] = (tmp_path / "out" / "previous").iterdir()
    assert len(edgesim.load_results(moved).tasks) == 16


def test_opening_results_runs_no_policy_file(tmp_path):
    out = shutil.copytree(FROZEN, tmp_path / "out")
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    scenario = out / "scenario.yaml"
    scenario.write_text(scenario.read_text().replace("/study/", f"{tmp_path}/"))
    results = edgesim.load_results(out)
    assert results.scenario.policies[1].use == f"{tmp_path}/mine.py:Mine"
    assert results.plot("system").axes
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 2, and this edgesim reads up to 1"),
        ({"format": None}, "damaged"),
        ({"kind": "training"}, "this is a trained model"),
        ({"kind": None}, "is not edgesim's"),
        ({"columns": {"../runs": {}}}, "damaged"),
        ({"columns": {"runs": {"policy": "a pickle"}}}, "damaged"),
        ({"columns": {}}, "damaged"),
        ({"sweep_keys": ["absent"]}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_read_is_refused(tmp_path, change, message):
    manifest = json.loads((FROZEN / "manifest.json").read_text())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | change))
    with pytest.raises(InputError, match=message):
        edgesim.load_results(tmp_path)


def test_missing_and_damaged_files_are_named(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        edgesim.load_results(tmp_path / "out")
    out = shutil.copytree(FROZEN, tmp_path / "out")
    (out / "tasks.csv").unlink()
    (out / "nodes.csv").write_text((out / "nodes.csv").read_text().replace(",", ";"))
    results = edgesim.load_results(out)
    assert len(results.runs) == 8
    with pytest.raises(InputError, match=r"tasks\.csv: this file is missing"):
        len(results.tasks)
    with pytest.raises(InputError, match=r"nodes\.csv: this is not the file that edgesim wrote"):
        len(results.nodes)
