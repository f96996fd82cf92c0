"""Against a scheduler and workers that these tests start, on 127.0.0.1 only."""

import json
import os
import shutil
import socket
import subprocess
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client
from manual_pages import blocks
from studies import one_run, result_bytes, save, start, study, wait_until

import edgesim
from edgesim import InputError, RunError
from edgesim.cli import main

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
FAR_FROM_HOME = """
import os
import signal
from pathlib import Path

import edgesim
from steps import STEP

RUNS = []


class Far(edgesim.Policy):
    def __init__(self, model):
        self.first = STEP + int(Path(model, "weights.txt").read_text())
        RUNS.append(self)
        if "FAILS_AT" in os.environ and len(RUNS) == int(os.environ["FAILS_AT"]):
            os.kill(os.getpid(), signal.SIGKILL)

    def pick_cluster(self, gateway):
        return gateway.first_option((self.first + self.rng.integers(3)) % 2)
"""
FRAGILE = """
import os
import signal

from edgesim.policies.dqn.agents import PairDQN


class Fragile(PairDQN):
    @classmethod
    def practise(cls, lesson):
        if "FAILS_IN_TRAINING" in os.environ:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().practise(lesson)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two workers, of which `doomed` is killed in the second run of `Far` that it starts."""
    home = tmp_path_factory.mktemp("cluster")
    contact = home / "scheduler.json"
    quiet = {"cwd": home, "stdout": subprocess.DEVNULL}
    processes = [start("dask", "scheduler", *LOCAL, "--port", 0, "--scheduler-file", contact, **quiet)]
    try:
        for extra in ({}, {"FAILS_AT": "2"}):
            options = ("--scheduler-file", contact, "--nthreads", 1, "--no-nanny", "--local-directory", home)
            processes.append(start("dask", "worker", *LOCAL, *options, env=os.environ | extra, **quiet))
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield SimpleNamespace(address=address, client=client, doomed=processes[2])
    finally:
        for process in processes:
            if process.poll() is None:
                process.kill()
            process.wait()


def test_a_sweep_that_loses_a_worker_and_shares_no_file_gives_the_local_bytes(cluster, tmp_path, monkeypatch):
    inputs = tmp_path / "inputs"
    (inputs / "model").mkdir(parents=True)
    (inputs / "model" / "weights.txt").write_text("2")
    (inputs / "far.py").write_text(FAR_FROM_HOME)
    (inputs / "steps.py").write_text("STEP = 1")
    (inputs / "tasks.csv").write_text("arrival_ms,mcycles\n" + "".join(f"{n},{n % 7}\n" for n in range(1600)))
    policies = [{"use": "far.py:Far", "params": {"model": "model"}}, "random"]
    workload = {"trace": {"path": "tasks.csv", "limit": 100}}
    scenario = save(inputs, study(policies=policies, workload=workload, replications=16, sweep={}))
    edgesim.run(scenario, out=tmp_path / "local", jobs=1)

    # The workers are on this disk after all, so the inputs go before the first batch is sent.
    monkeypatch.setattr("edgesim.running.to_folder.is_whole", lambda path: shutil.rmtree(inputs, ignore_errors=True))
    edgesim.run(scenario, out=tmp_path / "dask", scheduler=cluster.address)
    assert cluster.doomed.poll() == -9
    assert not inputs.exists()
    assert result_bytes(tmp_path / "dask") == result_bytes(tmp_path / "local")


def test_a_federated_training_that_loses_a_worker_gives_the_local_bytes(cluster, tmp_path):
    (tmp_path / "fragile.py").write_text(FRAGILE)
    training = {"agents": 4, "episodes": 4, "rounds": 2, "tasks": 200, "validation_runs": 2, "validation_tasks": 50}
    arguments = "paper-small", f"{tmp_path}/fragile.py:Fragile"
    here = edgesim.train(*arguments, tmp_path / "local", overrides={"training": training}, jobs=1)
    assert here.history.loss.notna().any()

    options = (cluster.address, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path, "--name", "fragile")
    doomed = start("dask", "worker", *LOCAL, *options, env=os.environ | {"FAILS_IN_TRAINING": "1"}, cwd=tmp_path)
    try:
        wait_until(lambda: "fragile" in [one["name"] for one in cluster.client.scheduler_info()["workers"].values()])
        there = edgesim.train(*arguments, tmp_path / "dask", overrides={"training": training}, scheduler=cluster.client)
        assert doomed.poll() == -9
    finally:
        if doomed.poll() is None:
            doomed.kill()
        doomed.wait()
    for name in ("weights.npz", "model.json", "training.csv"):
        assert (there.model / name).read_bytes() == (here.model / name).read_bytes()


def test_a_client_takes_classes_reports_their_errors_and_stays_usable(cluster):
    class Last(edgesim.Policy):
        def pick_cluster(self, gateway):
            return gateway.options()[-1]

    class Broken(edgesim.Policy):
        def pick_cluster(self, gateway):
            return 1 / 0

    with pytest.raises(RunError, match=r"policy Broken .* raised ZeroDivisionError"):
        edgesim.run(study(policies=[Broken]), scheduler=cluster.client)
    there, here = (edgesim.run(study(policies=[Last]), scheduler=where) for where in (cluster.client, None))
    pd.testing.assert_frame_equal(there.tasks, here.tasks)
    wait_until(lambda: not cluster.client.who_has())


def test_workers_with_other_code_are_refused(cluster, monkeypatch):
    monkeypatch.setattr("edgesim.running.dask_workers.code_sha256", lambda: "another")
    with pytest.raises(RunError, match="another version of edgesim"):
        edgesim.run(one_run(), scheduler=cluster.client)


def test_a_scheduler_that_is_not_there_is_bad_input_and_moves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("edgesim.running.dask_workers._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            edgesim.run(one_run(), out=tmp_path / "out", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    with pytest.raises(InputError, match="expected an address"):
        edgesim.run(one_run(), out=tmp_path / "out", scheduler="")
    assert not (tmp_path / "out").exists()


def test_the_manuals_examples_run_on_this_cluster(cluster, tmp_path, monkeypatch):
    (_, commands), (_, script), _ = blocks("clusters.md")
    monkeypatch.chdir(tmp_path)
    save(tmp_path, study()).rename("reference")  # a file goes before the bundled scenario, which is longer
    names = {}
    exec(script.replace("tcp://127.0.0.1:8786", cluster.address), names)
    with pytest.raises(SystemExit, match="0"):
        main(commands.splitlines()[-1].replace("tcp://127.0.0.1:8786", cluster.address).split()[1:])
    assert edgesim.load_results("outputs/small").runs.equals(names["results"].runs)
