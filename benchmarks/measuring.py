"""Timing, and printing what was timed."""

import gc
import math
import os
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


def python(*arguments):
    """What a new Python process takes from start to exit."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: python {' '.join(map(str, arguments))}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_bytes / 1e9, output)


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
