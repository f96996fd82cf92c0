"""Tables of runs with chosen values, for testing what is concluded from them."""

import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
from rich.console import Console

from edgesim.comparison.summary import summarise

USUAL = {
    "tasks": 100,
    "done": 100,
    "dropped": 0,
    "rejected": 0,
    "failed": 0,
    "rejected_work_share": 0.0,
    "makespan_ms": 1000.0,
    "delay_drift": 1.0,
    "mean_source_wait_ms": 0.0,
    "energy_j": np.nan,
    "independent": True,
}


def runs_of(delays, labels=None, **columns):
    """From {policy: a mean delay per replication}. Another column is one value, or {policy: values}."""
    frames = []
    for policy, values in delays.items():
        own = {name: value.get(policy, USUAL.get(name)) if isinstance(value, dict) else value
               for name, value in columns.items()}  # fmt: skip
        first = {"policy": policy, "replication": range(len(values)), "mean_delay_ms": np.array(values, dtype=float)}
        frames.append(pd.DataFrame((labels or {}) | first | USUAL | own))
    runs = pd.concat(frames, ignore_index=True)
    return runs.assign(done=runs["tasks"] - runs["dropped"] - runs["rejected"] - runs["failed"])


def results_of(runs, keys=(), name="study"):
    runs = pd.concat(runs, ignore_index=True) if isinstance(runs, list) else runs
    return SimpleNamespace(
        scenario=SimpleNamespace(name=name), sweep_keys=keys, runs=runs, summary=summarise(runs, keys)
    )


def printed(printer, results, width=80, **options):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    printer(results, console, **options)
    return console.file.getvalue()
