"""edgesim against plain SimPy, salabim and Ciw."""

from functools import partial

from benchmarks import ciw_model, plain_simpy, salabim_model
from benchmarks.measuring import least_cpu_seconds, print_table, thousands
from benchmarks.systems import BASELINE_RATES, SIZES, Greedy, reference, run

TASKS = 100_000
FEWER_TASKS = 10_000
BASELINE = "plain SimPy"
PEERS = {BASELINE: (plain_simpy, TASKS), "salabim": (salabim_model, TASKS), "Ciw": (ciw_model, FEWER_TASKS)}
POLICIES = {
    **{f"`{name}`": (name, TASKS) for name in ("round-robin", "random", "least-queue", "sjf")},
    "a user's policy on `options()`": (Greedy, TASKS),
    **{f"`{name}`": (name, FEWER_TASKS) for name in ("tetris", "earliest-finish")},
}


def rates(size):
    system = partial(reference, rate_per_s=BASELINE_RATES[size], copies=SIZES[size])
    works = {name: partial(model.run, system(tasks), tasks) for name, (model, tasks) in PEERS.items()}
    works |= {name: partial(run, system(tasks, policy=policy)) for name, (policy, tasks) in POLICIES.items()}
    seconds = least_cpu_seconds(works, rounds=4)
    return {name: tasks / seconds[name] for name, (_, tasks) in (PEERS | POLICIES).items()}


def peers():
    """Thousands of tasks per CPU second, and the ratio to plain SimPy."""
    columns = [rates(size) for size in SIZES]
    print_table(
        ["", *SIZES],
        (
            [name, *(f"{thousands(rate[name])} ({rate[name] / rate[BASELINE]:.2f}×)" for rate in columns)]
            for name in PEERS | POLICIES
        ),
    )
