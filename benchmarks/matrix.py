"""Every installed policy, on both systems, at light load and in overload, by each way of running it."""

import json
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium

from benchmarks.measuring import command, cpu_seconds, print_table, thousands
from benchmarks.systems import LOADS, SIZES, at_load, run
from edgesim import list_policies
from edgesim.catalog import resolve_policy
from edgesim.simulation.driver import picks_in_batches

CELLS = list(product(SIZES, LOADS))
HEADER = ["", *(f"{size}, {load}" for size, load in CELLS)]
SECONDS_A_CELL = 0.4
FEWEST_TASKS = 250
"""Enough to fill the queues in overload."""
BATCH = 32


def python_rate(policy, size, load):
    """Runs grow until they are long enough to time."""
    replications = BATCH if picks_in_batches(resolve_policy(policy)) else 1
    tasks = FEWEST_TASKS
    while True:
        scenario = at_load(size, load, tasks, policy=policy, replications=replications)
        seconds = cpu_seconds(lambda: run(scenario))  # noqa: B023
        if seconds >= SECONDS_A_CELL:
            return tasks * replications / seconds
        tasks = round(tasks * min(10, 1.5 * SECONDS_A_CELL / seconds))


def python_api():
    """Thousands of tasks per CPU second through `edgesim.run`."""

    def row(policy):
        run(at_load("small", "overload", 50, policy=policy))  # imports and compiles what the policy needs
        return [f"`{policy}`", *(thousands(python_rate(policy, *cell)) for cell in CELLS)]

    print_table(HEADER, map(row, list_policies()))


def step_rate(level, size, load, **other_policy):
    env = gymnasium.make(f"edgesim/{level}-v0", scenario=at_load(size, load, 2000), **other_policy)
    started, steps, ended = time.process_time(), 0, True
    while steps % 50 or time.process_time() - started < SECONDS_A_CELL:
        if ended:
            _, info = env.reset(seed=steps)
        _, _, ended, _, info = env.step(info["action_mask"].argmax())
        steps += 1
    return steps / (time.process_time() - started)


def environments():
    """Thousands of steps per CPU second, resets included, with each policy at the other level."""

    def row(policy):
        step_rate("Gateway", "small", "light", cluster_policy=policy)
        gateway = [step_rate("Gateway", *cell, cluster_policy=policy) for cell in CELLS]
        cluster = [step_rate("Cluster", *cell, gateway_policy=policy) for cell in CELLS]
        return [f"`{policy}`", *(f"{thousands(a)} / {thousands(b)}" for a, b in zip(gateway, cluster, strict=True))]

    print_table(["Gateway-v0 / Cluster-v0", *HEADER[1:]], map(row, list_policies()))


def command_line():
    """CPU seconds of `edgesim run` on a sweep of the four settings, 500 tasks each, with its files and report."""
    cases = {}
    for size, load in CELLS:
        scenario = at_load(size, load, 500)
        cases[f"{size}-{load}"] = {key: scenario[key] for key in ("clusters", "workload")}
    with TemporaryDirectory() as folder:
        file = Path(folder, "matrix.yaml")
        file.write_text(json.dumps(scenario | {"sweep": {"setting": cases}}))

        def row(policy):
            usage = command("run", file, "--policy", policy, "--jobs", 1, "--out", Path(folder, policy))
            return [f"`{policy}`", f"{usage.cpu_seconds:.1f}", f"{usage.peak_gb:.2f}"]

        print_table(["", "CPU seconds", "peak GB"], map(row, list_policies()))
