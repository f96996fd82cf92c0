"""The shipped agents against the heuristics: `python -m benchmarks.studies.agents`."""

import pandas as pd

import edgesim
from benchmarks.studies.unseen import means, run_sections, show, unseen_systems

CLASSICAL = ["random", "round-robin", "least-queue", "sjf", "tetris"]
AGENTS = ["hdqn", "hfl-dqn", "pair-dqn"]
ALL = [*CLASSICAL, "earliest-finish", *AGENTS]
RATE = "workload.rate_per_s"


def reference():
    """Mean delay in ms on `reference`, over 50 replications of 2,000 tasks."""
    show(means("reference", RATE, policies=[*ALL, "edf", "genetic"], replications=50).T)


def drift():
    """`reference` at 1,800/s, over 4 replications of 100,000 tasks."""
    sets = {"seed": 20_270_105, "replications": 4, RATE: 1800, "workload.tasks": 100_000, "output.tasks": "none"}
    summary = edgesim.run("reference", policies=["tetris", "earliest-finish", "pair-dqn"], overrides=sets).summary
    show(summary.set_index("policy")[["mean_delay_ms", "delay_drift"]])


def makespan():
    """Makespan in the `fast-gateway` cases of `makespan`, as a share of `least-queue`'s: the mean of the 12 cases."""
    sets = {"sweep.regime": {"fast-gateway": {"gateway.dispatch": "pipelined", "gateway.decision_ms": 0}}}
    spans = means("makespan", ["workload.tasks", "network.latency_ms"], "makespan_ms", [*CLASSICAL, "pair-dqn"], **sets)
    show(spans.div(spans["least-queue"], axis=0).mean().to_frame("makespan"), ".3f")


def unseen():
    """Mean delay as a share of `least-queue`'s, on 20 unseen systems, over 10 replications of 2,000 tasks."""
    delays = means(unseen_systems(20, 2000, 10), "system", policies=[*ALL, "edf"])
    shares = delays.div(delays["least-queue"], axis=0)
    table = {
        "mean": shares.mean(),
        "heavier half": shares.iloc[10:].mean(),
        "worst": shares.max(),
        "beats `least-queue`": (shares < 1).sum().astype(str),
        "beats `earliest-finish`": delays.lt(delays["earliest-finish"], axis=0).sum().astype(str),
    }
    show(pd.DataFrame(table), ".3f")


def deadlines():
    """Missed deadlines in %, on `deadlines`, over 50 replications. Both agents are `pair-dqn`, trained on it."""
    policies = ["least-queue", "earliest-finish", "edf"]
    for name, sets in (("on-delay", {"training.weights.missed_deadline": 0}), ("on-deadlines", {})):
        model = edgesim.train("deadlines", "pair-dqn", f"outputs/studies/{name}", overrides=sets, progress=True).model
        policies.append({"use": "pair-dqn", "name": f"trained-{name}", "params": {"model": str(model)}})
    show(100 * means("deadlines", RATE, "deadline_miss_rate", policies, replications=50).T)


def pick_time():
    """Real time for one pick in ms, features included, in one run on the 16 clusters of `paper-large`."""
    times = {}
    for policy in AGENTS:
        sets = {"replications": 1, "workload.tasks": 3000}
        manifest = edgesim.run("paper-large", policies=[policy], overrides=sets, jobs=1).manifest
        times[policy] = 1000 * manifest["timings"]["policies"][policy]["seconds_per_pick"]
    show(pd.Series(times).to_frame("ms"))


if __name__ == "__main__":
    run_sections(reference, drift, makespan, unseen, deadlines, pick_time)
