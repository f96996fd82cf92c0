"""What surrounds the simulation: files, the report, training, and whole commands."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import edgesim
from benchmarks.measuring import command, cpu_seconds, least_cpu_seconds, print_table
from benchmarks.systems import reference, run
from edgesim.running.csv_files import write_frame
from edgesim.scenario.schema import Trace
from edgesim.workload.traces import read_trace

ROWS = 200_000


def file_rows(folder):
    tasks, file = run(reference(ROWS)), folder / "tasks.csv"
    works = {
        "writing `tasks.csv`": partial(write_frame, tasks, file),
        "reading it as a trace": partial(read_trace, Trace(path=file)),
    }
    for name, seconds in least_cpu_seconds(works, rounds=2).items():
        yield [name, f"{ROWS / seconds:,.0f} rows a second"]


def report_row(folder):
    policies = ["random", "round-robin", "least-queue", "sjf"]
    sweep = {"workload.rate_per_s": [1150, 1500, 1800]}
    edgesim.run(reference(500, replications=3, policies=policies, sweep=sweep), out=folder / "study", jobs=1)
    return ["the report of 4 policies at 3 loads", f"{cpu_seconds(partial(edgesim.report, folder / 'study')):.1f} s"]


def training_row(folder, policy):
    def seconds(episodes):
        training = {"agents": 1, "rounds": 1, "episodes": episodes, "tasks": 500, "validation_runs": 1}
        out = folder / f"{policy}-{episodes}"
        return cpu_seconds(partial(edgesim.train, reference(500, training=training), policy, out, jobs=1))

    seconds(2)  # imports TensorFlow and compiles the networks
    return [f"a training episode of `{policy}`, 500 tasks", f"{(seconds(24) - seconds(8)) / 16:.2f} s"]


def stages():
    """CPU time."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        rows = [*file_rows(folder), report_row(folder), *(training_row(folder, one) for one in ("hfl-dqn", "pair-dqn"))]
    print_table(["", "CPU time"], rows)


def commands():
    """From start to exit, on every core."""
    with TemporaryDirectory() as folder:
        usages = {
            "--help": min(command("--help") for _ in range(5)),
            "validate makespan": min(command("validate", "makespan") for _ in range(3)),
            "run makespan": command("run", "makespan", "--out", folder),
        }
    print_table(["", "seconds"], ([f"`edgesim {line}`", f"{usage.seconds:.2f}"] for line, usage in usages.items()))


def learned():
    """Thousands of tasks per CPU second over the whole sweep of `reference`, the best of 3."""

    def row(policy):
        results = []
        work = {policy: lambda: results.append(edgesim.run("reference", policies=[policy], jobs=1))}
        seconds = least_cpu_seconds(work, rounds=3)[policy]
        return [f"`{policy}`", f"{results[0].runs.tasks.sum() / seconds / 1000:.1f}"]

    print_table(["", "`reference`"], map(row, ("hdqn", "hfl-dqn", "pair-dqn")))
