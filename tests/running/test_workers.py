import os
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from studies import one_run, study, watched_study

import edgesim
from edgesim import InputError
from edgesim.running.plan import make_plan
from edgesim.running.workers import open_workers
from edgesim.scenario.loading import load_scenario

UNGUARDED_SCRIPT = """
import sys

import edgesim
from rules import last

print("started")


class Last(edgesim.Policy):
    def pick_cluster(self, gateway):
        assert "tensorflow" not in sys.modules
        return last(gateway.options())


open("rules.py", "w").write("def last(options): return options[0]")
here, there = (edgesim.run(SCENARIO, policies=[Last, "sjf"], jobs=jobs) for jobs in (1, 2))
print(here.tasks.equals(there.tasks), here.tasks.cluster[0], "sjf" in str(here), "tensorflow" in sys.modules)
"""


def test_an_unguarded_script_runs_once_with_the_code_it_imported_and_without_tensorflow(tmp_path):
    (tmp_path / "rules.py").write_text("def last(options): return options[-1]")
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT.replace("SCENARIO", repr(study())))
    script = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (script.stdout, script.stderr) == ("started\nTrue far True False\n", "")


def test_a_small_study_starts_no_worker_unless_it_proves_slow(tmp_path, monkeypatch, runs_started):
    scenario = watched_study(tmp_path)
    here = edgesim.run(scenario)
    assert set(runs_started(forget=True)) == {os.getpid()}

    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    monkeypatch.setattr("edgesim.running.dispatch._SECONDS_TO_JUDGE", 0)
    monkeypatch.setattr("edgesim.running.dispatch._SECONDS_WORTH_SHARING", 0)
    pd.testing.assert_frame_equal(edgesim.run(scenario).tasks, here.tasks)
    assert len(set(runs_started()) - {os.getpid()}) in (1, 2), "the workers serve every batch"
    assert os.getpid() not in runs_started()


def test_workers_are_deaf_to_ctrl_c_from_their_start():
    with open_workers(2) as workers:
        [(_, blocked)] = workers.map_unordered(lambda _: signal.pthread_sigmask(signal.SIG_BLOCK, ()), [None])
    assert signal.SIGINT in blocked
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ())


def test_a_worker_that_grows_is_not_restarted():
    def grow(megabytes):
        sys.ballast = b"x" * megabytes * 2**20
        time.sleep(1.1 * bool(megabytes))  # loky looks once a second
        return os.getpid()

    with open_workers(2) as workers:
        assert len({pid for _, pid in workers.map_unordered(grow, [0] * 8 + [400] * 4)}) <= 2


def test_a_class_that_cannot_be_sent_runs_here_unless_workers_were_asked_for(tmp_path, monkeypatch):
    lock = threading.Lock()

    class Locked(edgesim.Policy):
        def pick_node(self, cluster):
            with lock:
                return cluster.first_option()

    monkeypatch.setattr("edgesim.running.dispatch._FEW_TASKS", 0)
    assert len(edgesim.run(study(policies=[Locked]), out=tmp_path).runs) == 6
    with pytest.raises(InputError, match="run with jobs=1"):
        edgesim.run(study(policies=[Locked]), out=tmp_path, jobs=2)
    assert not (tmp_path / "previous").exists()


class Together(edgesim.Policy):
    @classmethod
    def pick_batch(cls, asks):
        return super().pick_batch(asks)


@pytest.mark.parametrize(
    ("policy", "tasks", "replications", "sizes"),
    [
        (Together, 40, 32, [32]),
        (Together, 40, 33, [17, 16]),
        (Together, 900_000, 5, [2, 2, 1]),
        ("sjf", 40, 3, [1, 1, 1]),
        ("sjf", 40, 640, [32] * 20),
        ("sjf", 20_000, 64, [2] * 32),
    ],
)
def test_batches_are_bounded_in_runs_and_in_tasks(policy, tasks, replications, sizes):
    plan = make_plan(load_scenario(one_run(policies=[policy], replications=replications), {"workload.tasks": tasks}))
    assert [len(batch.slots) for batch in plan.batches] == sizes


@pytest.mark.parametrize("jobs", [0, -1, 1.5, "2"])
def test_jobs_must_be_a_count(jobs):
    with pytest.raises(InputError, match="jobs: found"):
        edgesim.run(one_run(), jobs=jobs)
