"""How time and memory grow with the run, the system, the crowd at the source and the workers."""

import resource
import time
from functools import partial

import edgesim
from benchmarks.measuring import least_cpu_seconds, peak_gb, print_table, python
from benchmarks.systems import reference, run

TASKS = 100_000


def scaling():
    """`round-robin`: microseconds of CPU for a task, against the usual case."""
    large = reference(TASKS, 12_000, copies=4)
    pairs = {
        "640 clusters of 16 nodes against 16, on the same tasks": [reference(TASKS, 12_000, 160, 4), large],
        "the same, with 40 times the arrival rate": [reference(TASKS, 40 * 12_000, 160, 4), large],
        "a million tasks waiting at the source, against none": [reference(1_000_000, 1e9), reference(TASKS)],
    }

    def row(name):
        seconds = least_cpu_seconds({side: partial(run, scenario) for side, scenario in enumerate(pairs[name])}, 3)
        hard, usual = (seconds[side] / one["workload"]["tasks"] * 1e6 for side, one in enumerate(pairs[name]))
        return [name, f"{hard:.1f}", f"{usual:.1f}", f"{hard / usual:.2f}×"]

    print_table(["", "µs", "usual µs", "ratio"], map(row, pairs))


def time_one_run(tasks):
    run(reference(1000))
    started = time.process_time()
    results = edgesim.run(reference(tasks), jobs=1)
    print(time.process_time() - started, peak_gb(resource.getrusage(resource.RUSAGE_SELF)))
    assert len(results.tasks) == tasks


def long_run():
    """One run of `round-robin` in a new process, and then the DataFrame of all its tasks."""

    def row(tasks):
        usage = python("-c", f"from benchmarks.scaling import time_one_run; time_one_run({tasks})")
        seconds, run_gb = map(float, usage.output.split())
        return [f"{tasks:,}", f"{seconds / tasks * 1e6:.1f}", f"{run_gb:.2f}", f"{usage.peak_gb:.2f}"]

    print_table(["tasks", "µs for a task", "peak GB", "with `results.tasks`"], map(row, (TASKS, 10_000_000)))


def workers():
    """Seconds on the clock for 100 runs of 40,000 tasks, starting the workers included."""
    scenario, seconds = reference(40_000, replications=100, output={"tasks": "none"}), {}
    for jobs in (1, 2):
        started = time.perf_counter()
        edgesim.run(scenario, jobs=jobs)
        seconds[jobs] = time.perf_counter() - started
    rows = ([str(jobs), f"{took:.1f}", f"{seconds[1] / took:.2f}×"] for jobs, took in seconds.items())
    print_table(["workers", "seconds", "speed"], rows)
