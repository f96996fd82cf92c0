"""Small studies for tests of the runner and the command line, and ways to watch their processes."""

import json
import subprocess
import sys
import time

import psutil

WATCHED_POLICY = '''
import os
import time
from pathlib import Path

import edgesim


class Watched(edgesim.Policy):
    """Notes each run that it starts, and at the one that TROUBLE_AT names does what TROUBLE says."""

    started = False

    def pick_cluster(self, gateway):
        if not self.started:
            self.started = True
            log = Path(os.environ["RUN_LOG"])
            with log.open("a") as file:
                print(os.getpid(), file=file)
            if len(log.read_text().split()) >= int(os.environ.get("TROUBLE_AT", 10**9)):
                self.cause_trouble(os.environ["TROUBLE"])
        options = gateway.options()
        return options[self.rng.integers(len(options))]

    def cause_trouble(self, trouble):
        if trouble == "hang":
            time.sleep(120)
        if trouble == "die":
            os._exit(9)
        if trouble == "exit":
            raise SystemExit(3)
        raise KeyError("the planned mistake")
'''


def study(**sections):
    """2 points × 2 policies × 3 replications of 40 tasks, unless `sections` say otherwise."""
    return {
        "name": "small",
        "replications": 3,
        "node_types": {"slow": {"speed_ghz": 1, "cpu": 2}, "fast": {"speed_ghz": 3, "cpu": 2}},
        "clusters": {"near": {"nodes": {"slow": 2}}, "far": {"nodes": {"fast": 1}, "latency_ms": 2}},
        "workload": {"tasks": 40, "rate_per_s": 300, "types": {"job": {"mcycles": {"exponential": 12}}}},
        "policies": ["round-robin", "random"],
        "sweep": {"workload.rate_per_s": [200, 500]},
    } | sections


def one_run(**sections):
    return study(**{"replications": 1, "policies": ["round-robin"], "sweep": {}} | sections)


def save(folder, scenario):
    path = folder / "study.yaml"
    path.write_text(json.dumps(scenario, indent=1))
    return path


def watched_study(folder, **sections):
    """A scenario file with 6 runs of `round-robin` and 6 of `Watched`."""
    (folder / "watched.py").write_text(WATCHED_POLICY)
    return save(folder, study(policies=["round-robin", "watched.py:Watched"], **sections))


def skip_drawing(monkeypatch):
    """The report takes seconds, and has its own tests. The runner only needs files with its names."""

    def write_report(results, folder):
        (folder / "figures").mkdir()
        paths = [folder / "figures" / "ranking.png", folder / "report.html"]
        for path in paths:
            path.write_text(f"{len(results.runs)} runs")
        return paths

    monkeypatch.setattr("edgesim.running.report_files.write_report", write_report)


def result_bytes(folder):
    """The files that the same scenario must reproduce."""
    files = [*folder.glob("*.csv"), *folder.glob("details/*.csv"), folder / "scenario.yaml"]
    assert len(files) > 6
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def everything_in(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".edgesim.lock"]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def start(*arguments, **options):
    """`python -m ...` in a process group of its own, as a shell starts it."""
    command = [sys.executable, "-m", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return psutil.Popen(command, text=True, start_new_session=True, **pipes | options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
