import os
import signal

import pytest
from studies import has_ended, result_bytes, save, start, study, wait_until, watched_study

import edgesim
from edgesim import InputError, RunError


def interrupted(scenario, out, monkeypatch, trouble="raise", at=5, jobs=1):
    with monkeypatch.context() as patch:
        patch.setenv("TROUBLE", trouble)
        patch.setenv("TROUBLE_AT", str(at))
        with pytest.raises(RunError) as failure:
            edgesim.run(scenario, out=out, jobs=jobs)
    assert not list(out.glob("*.*[lnv]")), "nothing may look like a result"
    return str(failure.value)


def assert_resumes(scenario, out):
    """Returns how many runs were not done again."""
    resumed = edgesim.run(scenario, out=out, jobs=1).manifest["resumed_runs"]
    edgesim.run(scenario, out=out.with_name("unbroken"), jobs=1)
    assert result_bytes(out) == result_bytes(out.with_name("unbroken"))
    assert not (out / ".unfinished").exists()
    return resumed


def test_a_policy_that_raises_shows_its_line_and_run_and_costs_only_that_run(tmp_path, monkeypatch, runs_started):
    scenario, out = watched_study(tmp_path), tmp_path / "out"
    message = interrupted(scenario, out, monkeypatch)
    assert "policy Watched (workload.rate_per_s = 500, replication 1) raised KeyError" in message
    assert 'raise KeyError("the planned mistake")' in message
    assert "10 of 12 runs are kept" in message
    with pytest.raises(InputError, match="has not finished"):
        edgesim.load_results(out)

    runs_started(forget=True)
    assert assert_resumes(scenario, out) == 10
    assert len(runs_started()) == 2 + 6
    assert not (out / "previous").exists()


@pytest.mark.parametrize(
    ("trouble", "jobs", "message"), [("exit", 1, "raised SystemExit"), ("die", 2, "A worker process died")]
)
def test_a_policy_that_ends_its_process_fails_the_run(tmp_path, monkeypatch, runs_started, trouble, jobs, message):
    scenario = watched_study(tmp_path)
    assert message in interrupted(scenario, tmp_path / "out", monkeypatch, trouble, jobs=jobs)
    assert assert_resumes(scenario, tmp_path / "out") >= 6


def test_a_damaged_batch_is_run_again(tmp_path, monkeypatch, runs_started):
    scenario, out = watched_study(tmp_path), tmp_path / "out"
    interrupted(scenario, out, monkeypatch)
    cut, altered, *_ = sorted(out.rglob("*.zip"))
    cut.write_bytes(cut.read_bytes()[:500])
    altered.write_bytes(altered.read_bytes().replace(b"done", b"gone"))
    assert assert_resumes(scenario, out) == 8


TUNED = """
from pathlib import Path

import edgesim
from tuning import SHIFT


class Tuned(edgesim.Policy):
    def __init__(self, model, table):
        files = [Path(model, "weights.txt"), Path(table), *self.input_files({})]
        self.shift = SHIFT + sum(int(file.read_text()) for file in files) + 0

    def pick_cluster(self, gateway):
        return gateway.first_option(self.shift % 2)

    @classmethod
    def input_files(cls, params):
        return [Path(__file__).with_name("own.txt")]
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "still_good"),
    [
        ("study.yaml", '"seed": 0', '"seed": 1', 0),
        ("tasks.csv", "3,9", "3,8", 0),
        ("tuned.py", "+ 0", "+ 1", 1),
        ("tuning.py", "0", "1", 1),
        ("model/weights.txt", "0", "1", 1),
        ("table.txt", "0", "1", 1),
        ("own.txt", "0", "1", 1),
        ("study.yaml", "{\n", "# A comment changes nothing.\n{\n", 2),
    ],
)
def test_runs_are_reused_only_if_nothing_that_they_depend_on_has_changed(
    tmp_path, monkeypatch, runs_started, file, old, new, still_good
):
    watched_study(tmp_path)
    (tmp_path / "model").mkdir()
    contents = {"tuned.py": TUNED, "tuning.py": "SHIFT = 0", "tasks.csv": "arrival_ms,mcycles\n0,5\n3,9\n"}
    for name, text in (dict.fromkeys(["model/weights.txt", "table.txt", "own.txt"], "0") | contents).items():
        (tmp_path / name).write_text(text)
    tuned = {"use": "tuned.py:Tuned", "params": {"model": "model", "table": "table.txt"}}
    settings = {"seed": 0, "replications": 1, "sweep": {}, "workload": {"trace": {"path": "tasks.csv"}}}
    scenario, out = save(tmp_path, study(policies=["sjf", tuned, "watched.py:Watched"], **settings)), tmp_path / "out"
    interrupted(scenario, out, monkeypatch, at=1)

    changed = tmp_path / file
    changed.write_text(changed.read_text().replace(old, new, 1))
    assert assert_resumes(scenario, out) == still_good
    assert len(list(out.glob("previous/*/.unfinished/*/*.zip"))) == 2 - still_good


def test_a_class_that_is_defined_again_differently_is_run_again(tmp_path, monkeypatch, runs_started):
    def scenario(first_cluster):
        class Fixed(edgesim.Policy):
            def pick_cluster(self, gateway):
                return gateway.first_option(first_cluster)

        return study(policies=[Fixed, f"{tmp_path}/watched.py:Watched"], replications=1, sweep={})

    watched_study(tmp_path)
    for first_cluster, still_good in ((0, 1), (1, 0)):
        out = tmp_path / str(first_cluster) / "out"
        interrupted(scenario(0), out, monkeypatch, at=1)
        assert assert_resumes(scenario(first_cluster), out) == still_good


def test_a_model_that_changes_during_a_study_stops_it(tmp_path):
    model = tmp_path / "weights.txt"
    model.write_text("old")

    class Retrained(edgesim.Policy):
        def __init__(self, model):
            pass

        def task_finished(self, task):
            model.write_text("new")

    with pytest.raises(RunError, match=r"weights\.txt changed while"):
        edgesim.run(study(policies=[{"use": Retrained, "params": {"model": model}}]), jobs=1)


@pytest.mark.parametrize("stop", ["Ctrl-C", "kill -9"])
def test_a_stopped_command_leaves_no_process_and_resumes(tmp_path, runs_started, stop):
    scenario, out = watched_study(tmp_path), tmp_path / "out"
    trouble = os.environ | {"TROUBLE": "hang", "TROUBLE_AT": "4"}
    command = start("edgesim", "run", scenario, "--out", out, "--jobs", 2, env=trouble)
    try:
        wait_until(lambda: len(runs_started()) == 5)  # Both workers hang.
        with pytest.raises(InputError, match="another edgesim process"):
            edgesim.run(scenario, out=out)
        family = command.children(recursive=True)
        if stop == "Ctrl-C":
            os.killpg(command.pid, signal.SIGINT)
        else:
            command.kill()
        said, _ = command.communicate(timeout=60)
    finally:
        if command.poll() is None:
            command.kill()

    assert set(runs_started()) <= {process.pid for process in family}
    wait_until(lambda: all(map(has_ended, family)), 30)
    assert "Traceback" not in said
    if stop == "Ctrl-C":
        assert (command.returncode, said.startswith("Interrupted. Finished runs are kept")) == (130, True)
    assert assert_resumes(scenario, out) >= 6
