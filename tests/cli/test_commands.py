import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from studies import one_run, save, study, watched_study

import edgesim


def test_run_prints_the_table_and_where_the_files_are(shell, tmp_path):
    save(tmp_path, study())
    line = "edgesim run study.yaml --policy random --policy sjf --set workload.rate_per_s=100 --set replications=2"
    code, out, err = shell(line)
    assert (code, err) == (0, "")
    runs = pd.read_csv("outputs/small/runs.csv")
    assert runs.columns[0] == "policy"
    assert runs.policy.tolist() == ["random", "random", "sjf", "sjf"]
    assert f"{runs.mean_delay_ms[2:].mean():.2f}" in next(row for row in out.splitlines() if row.startswith("sjf"))
    assert "outputs/small/report.html" in out
    assert "Moved the earlier results to outputs/small/previous/" in shell(line).err


def test_run_says_what_was_skipped_rejected_or_dropped(shell, tmp_path):
    jobs = [(5, 1), (-1, 1), (5, 64), (5, 1), (5, 1), (5, 1)]
    (tmp_path / "jobs.swf").write_text("".join(f"{n} 0 0 {s} {cpu} {'-1 ' * 13}\n" for n, (s, cpu) in enumerate(jobs)))
    queues = {"backlog": 0, "global": 2, "overflow": "drop"}
    save(tmp_path, one_run(workload={"trace": {"path": "jobs.swf", "format": "swf"}}, queues=queues))
    code, out, _ = shell("edgesim run study.yaml --out here")
    assert pd.read_csv("here/runs.csv").loc[0, ["done", "rejected", "dropped"]].tolist() == [2, 1, 2]
    assert code == 0
    assert "Skipped 1 of the 6 rows of jobs.swf" in out
    assert "rejected" in out
    assert "dropped" in out


def test_a_scenarios_name_cannot_leave_the_outputs_folder(shell, tmp_path):
    save(tmp_path, one_run(name="../[red]<b>"))
    assert "../[red]<b>" in shell("edgesim run study.yaml").out
    assert [path.parent.parent for path in tmp_path.rglob("runs.csv")] == [tmp_path / "outputs"]


def test_compare_and_report_work_on_the_folder(shell, tmp_path):
    results = edgesim.run(study(), out="out")
    line = "edgesim compare out --baseline random --metric p99_delay_ms"
    assert "round-robin" in shell(line).out
    assert shell(f"{line} --format latex").out == results.latex("random", "p99_delay_ms")
    assert shell(f"{line} --format markdown").out == results.markdown("random", "p99_delay_ms")
    assert shell("edgesim compare out --baseline rnadom")[:2] == (2, "")
    Path("out/report.html").unlink()
    assert shell("edgesim report out") == (0, "Report: out/report.html\n", "")
    assert Path("out/report.html").exists()


def test_listings_show_what_is_installed(shell):
    policies = dict(line.split(maxsplit=1) for line in shell("edgesim policies").out.splitlines())
    assert policies["random"] == "Any option, each as likely as the next."
    assert {"round-robin", "hfl-dqn"} < policies.keys()
    scenarios = dict(line.split(maxsplit=1) for line in shell("edgesim scenarios").out.splitlines())
    assert "Table 6" in scenarios["makespan"]
    assert "workload" in json.loads(shell("edgesim schema").out)["properties"]
    assert shell("edgesim --version") == (0, f"edgesim {edgesim.__version__}\n", "")


def test_optimum_prints_each_policys_gap(shell, tmp_path):
    save(tmp_path, one_run())
    code, out, _ = shell("edgesim optimum study.yaml --set workload.tasks=3 --policy sjf --metric makespan_ms --jobs 1")
    assert code == 0
    assert "sjf" in out
    assert "round-robin" not in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run absent.yaml", "absent.yaml: no such file"),
        ("run study.yaml --set network.latncy_ms=1", "Did you mean latency_ms?"),
        ("run study.yaml --set seed", "seed"),
        ("run study.yaml --policy sfj", "unknown policy 'sfj'"),
        ("run study.yaml --jobs 0", "jobs: found 0"),
        ("run study.yaml --jobs many", "--jobs"),
        ("run study.yaml --out study.yaml", "it is a file"),
        ("run \x1b[2Jabsent.yaml", "\\x1b[2Jabsent.yaml"),
        ("validate study.yaml --set workload.tasks=-1", "workload.tasks"),
        ("train study.yaml --policy sjf --out model", "sjf"),
        ("compare \x1b[2Jabsent", "\\x1b[2Jabsent: no such folder"),
        ("compare study.yaml", "not a folder"),
        ("report absent", "no such folder"),
        ("report .", "there are no results here"),
        ("init .", "study.yaml"),
        ("rnu", "run"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(shell, tmp_path, line, message):
    scenario = save(tmp_path, study())
    code, out, err = shell(f"edgesim {line}")
    assert (code, out) == (2, "")
    assert message in err
    assert list(tmp_path.iterdir()) == [scenario]


def test_a_failed_run_exits_with_1(shell, tmp_path, monkeypatch):
    watched_study(tmp_path)
    for name, value in {"RUN_LOG": "log", "TROUBLE": "raise", "TROUBLE_AT": "1"}.items():
        monkeypatch.setenv(name, value)
    code, out, err = shell("edgesim run study.yaml")
    assert (code, out) == (1, "")
    assert "watched.py" in err
    assert "Resuming: 3 of 12 runs had finished" in shell("edgesim run study.yaml").err


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "edgesim", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"pandas", "pyarrow", "pydantic", "simpy", "matplotlib", "rich", "tensorflow"})
    assert "Run a scenario" in finished.stdout


def test_every_public_name_can_be_imported():
    assert all(getattr(edgesim, name) is not None for name in edgesim.__all__)
    assert {"run", "load_results", "compare", "plot", "train", "validate", "optimum"} < set(dir(edgesim))
