"""The examples in scenarios.md and traces.md run, and reference.md is what the code says."""

import re
import runpy

import pytest
from input_files import load_text, refusal
from manual_pages import DOCS, blocks
from trace_samples import SAMPLES

import edgesim
from edgesim.scenario.loading import parse_overrides


def examples(page, wanted):
    return [text for language, text in blocks(page) if language == wanted]


def test_the_reference_is_current():
    written = runpy.run_path(str(DOCS / "make_reference.py"))["reference"]()
    assert (DOCS / "reference.md").read_text("utf-8") == written, "Run: python docs/make_reference.py"


def test_the_scenario_guide(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    edgesim.init(tmp_path)
    study, policies, sweep = examples("scenarios.md", "yaml")
    printed, mistakes = examples("scenarios.md", "text")
    broken = study.replace("{small: 2}", "{smal: 2}").replace("tasks: 1000", "tasks: 0")
    assert refusal(load_text, tmp_path, broken).replace(f"{tmp_path}/", "") == mistakes.strip()
    assert repr(edgesim.validate(load_text(tmp_path, study))).split() == printed.split()
    exec(examples("scenarios.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("45 ")

    whole = study.partition("policies:")[0] + policies + sweep
    runs = edgesim.run(load_text(tmp_path, whole), overrides={"workload.tasks": 5, "replications": 1}, jobs=1).runs
    assert len(runs) == 3 * 2 * 3 * 3
    settings = re.findall(r"\| `--set '?(.*?)'?`", (DOCS / "scenarios.md").read_text("utf-8"))
    assert len(settings) == 5
    for setting in settings:
        assert load_text(tmp_path, whole, parse_overrides([setting])) != load_text(tmp_path, whole)


def test_the_own_csv_example(tmp_path):
    (tmp_path / "jobs.csv").write_text(examples("traces.md", "csv")[0])
    tasks = edgesim.run(load_text(tmp_path, examples("traces.md", "yaml")[0]), policies=["least-queue"], jobs=1).tasks
    assert (tasks.arrival_ms.tolist(), tasks.finish_ms.tolist()) == ([100, 250, 500], [140, 310, 950.25])


@pytest.mark.parametrize("name", SAMPLES)
def test_each_public_trace_has_a_scenario_that_runs(tmp_path, name):
    (text,) = [text for text in examples("traces.md", "yaml") if f"format: {name}," in text]
    changes = {"workload.trace.limit": 2, "workload.trace.load": None, "replications": 1}
    scenario = load_text(tmp_path, text, changes)
    scenario.workload.trace.path.write_text(SAMPLES[name])
    assert edgesim.run(scenario, jobs=1).runs.done.tolist() == [2, 2, 2]
