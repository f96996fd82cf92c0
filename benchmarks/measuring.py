"""Timing, and printing what was timed."""

import gc
import json
import math
import resource
import subprocess
import sys
import time
from typing import NamedTuple


def cpu_seconds(work):
    gc.collect()
    started = time.process_time()
    work()
    return time.process_time() - started


def least_cpu_seconds(works, rounds):
    """For each of a dict of callables. They take turns, so that a busy spell of the machine hits them alike."""
    least = dict.fromkeys(works, math.inf)
    for _ in range(rounds):
        for name, work in works.items():
            least[name] = min(least[name], cpu_seconds(work))
    return least


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gb: float
    output: str


def peak_gb(usage):
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def python(*arguments):
    """What a new Python process takes from start to exit.

    A small process starts it, because a child's peak memory counts that of its parent.
    """
    line = [sys.executable, "-m", "benchmarks.measuring", *map(str, arguments)]
    return Usage(*json.loads(subprocess.check_output(line)))


def _watch(arguments):
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, *arguments], text=True)
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Usage(seconds, usage.ru_utime + usage.ru_stime, peak_gb(usage), output)


def command(*arguments):
    return python("-m", "edgesim", *arguments)


def thousands(rate):
    return f"{rate / 1000:,.{0 if rate >= 10_000 else 1}f}"


def print_table(header, rows):
    """As Markdown, a row at a time."""
    print(f"| {' | '.join(header)} |\n| --- |{' ---: |' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


if __name__ == "__main__":
    print(json.dumps(_watch(sys.argv[1:])))
