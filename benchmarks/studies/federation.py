"""What federation adds to the paper's agent: `python -m benchmarks.studies.federation`."""

from pathlib import Path

import pandas as pd
from loky import get_reusable_executor

import edgesim
from benchmarks.studies.unseen import TEST_SEED, run_sections, show, unseen_systems, with_interval
from edgesim.randomness import stream
from edgesim.scenario.training import Drawn
from edgesim.training.drawn import draw_scenario

FOLDER = Path("outputs/studies/federation").absolute()
SEEDS, AGENTS, EPISODES = (1, 2, 3), 4, 48
SHARED = {"tasks": 400, "rounds": 6, "validation_runs": 8, "validation_tasks": 400}


def variants(sites):
    """Every setting but these is the default, for all alike."""
    return {
        "one agent": {"environments": sites[:1], "episodes": EPISODES},
        "one agent, with the federation's total experience": {"environments": sites[:1], "episodes": AGENTS * EPISODES},
        "FedAvg": {"environments": sites, "episodes": EPISODES},
        "FedProx": {"environments": sites, "episodes": EPISODES, "aggregation": "fedprox"},
        "one agent, in all the environments": {"environments": sites, "agents": 1, "episodes": AGENTS * EPISODES},
        "FedAvg, without `guidance`": {"environments": sites, "episodes": EPISODES, "guidance": 0},
    }


def write_sites(seed):
    files = [FOLDER / f"seed-{seed}" / f"site-{number}.yaml" for number in range(AGENTS)]
    for number, file in enumerate(files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(draw_scenario(Drawn(load=(0.8, 1.1), extras=0), stream(seed, "site", number)).to_yaml())
    return [str(file) for file in files]


def shares_of_least_queue(policy):
    runs = edgesim.run(unseen_systems(20, 1000, 1), policies=["least-queue", policy], jobs=1).runs
    delays = runs.pivot_table("mean_delay_ms", "system", "policy", sort=False)
    return delays.iloc[:, 1] / delays["least-queue"]


def train_and_test(seed, number, training):
    sets, out = {"seed": seed, "training": SHARED | training}, FOLDER / f"seed-{seed}" / f"variant-{number}"
    model = edgesim.train("shipped", "hfl-dqn", out, overrides=sets, jobs=1).model
    return shares_of_least_queue({"use": "hfl-dqn", "params": {"model": str(model)}})


def federation():
    """Mean delay as a share of `least-queue`'s on 20 unseen systems, with a 95% interval over 3 training seeds."""
    assert TEST_SEED not in SEEDS
    workers, trials = get_reusable_executor(), {}
    for seed in SEEDS:
        for number, (name, training) in enumerate(variants(write_sites(seed)).items()):
            trials.setdefault(name, []).append(workers.submit(train_and_test, seed, number, training))
    rows = {}
    for name, futures in trials.items():
        shares = pd.DataFrame([future.result() for future in futures])
        rows[name] = with_interval(shares.mean(axis=1)), ", ".join((shares < 1).sum(axis=1).astype(str))
    rule = shares_of_least_queue("earliest-finish")
    rows["no learning: `earliest-finish`"] = f"{rule.mean():.3f}", str((rule < 1).sum())
    show(pd.DataFrame(rows, ["delay", "wins of 20, by seed"]).T)


if __name__ == "__main__":
    run_sections(federation)
