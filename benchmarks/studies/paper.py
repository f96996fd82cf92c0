"""The paper's experiments, retrained and rerun: `make paper`."""

import json
from pathlib import Path
from time import perf_counter

import pandas as pd
from matplotlib.figure import Figure

import edgesim
from benchmarks.studies.unseen import TEST_SEED, means, run_sections, show

FOLDER = Path("outputs/paper").absolute()
AGENTS = {"G": "hfl-dqn", "S": "hdqn"}
COLOURS = {"hfl-dqn": "#0072B2", "hdqn": "#D55E00"}


def trained(scenario, policy):
    return {"use": policy, "params": {"model": str(FOLDER / scenario / policy)}}


def train(scenario, policies):
    rows = {}
    for policy in policies:
        started = perf_counter()
        folder = edgesim.train(scenario, policy, FOLDER / scenario / policy, progress=True).model
        seconds = perf_counter() - started
        merging = json.loads((folder / "manifest.json").read_text())["timings"]["merging"]
        rows[policy] = {"minutes": seconds / 60, "merging, %": 100 * merging / seconds}
    entries = ["least-queue", "earliest-finish", *(trained(scenario, policy) for policy in policies)]
    sets = {"seed": TEST_SEED, "replications": 50, "workload.tasks": 2000, "output.tasks": "none"}
    delays = edgesim.run(scenario, policies=entries, overrides=sets).summary.set_index("policy").mean_delay_ms
    show(delays.to_frame().join(pd.DataFrame(rows).T).astype(object).fillna(""))


def small():
    """`paper-small`: training time, and the mean delay over 50 replications of 2,000 tasks."""
    train("paper-small", AGENTS.values())


def large():
    """The same for `paper-large`."""
    train("paper-large", ["hfl-dqn"])


def figures():
    """Figures 4 and 5, from the trainings on `paper-small`: outputs/paper/figures-4-and-5.png."""
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    by_episode, by_round = figure.subplots(1, 2)
    for policy, colour in COLOURS.items():
        history = pd.read_csv(FOLDER / "paper-small" / policy / "training.csv")
        rewards = history[history.agent == 0].set_index("episode").reward
        by_episode.plot(rewards, color=colour, alpha=0.15, linewidth=0.6)
        by_episode.plot(rewards.rolling(25, center=True).mean(), color=colour, label=policy)
        by_round.plot(history.set_index("round").validation_reward.dropna(), "o-", color=colour, label=policy)
    by_episode.set(xlabel="Episode", ylabel="Cumulative reward", title="Figure 4: the first agent's episodes")
    by_round.set(xlabel="Round", ylabel="Mean reward per pick", title="Figure 5: validation")
    by_round.legend(frameon=False)
    figure.savefig(FOLDER / "figures-4-and-5.png", dpi=110)


def _both():
    return [trained("paper-small", policy) | {"name": letter} for letter, policy in AGENTS.items()]


def table_4():
    """Total waits in ms, by rate. G is `hfl-dqn` and S is `hdqn`, both from `paper-small`."""
    summary = edgesim.run("waiting", policies=_both(), overrides={"seed": TEST_SEED}).summary
    summary.index = summary.policy + ", λ = " + (summary["workload.rate_per_s"] // 1000).astype(int).astype(str)
    show(summary[[f"total_{stage}_wait_ms" for stage in ("source", "backlog", "global", "cluster")]], ",.0f")


def table_5():
    """Mean delay and execution time in ms, by nodes in each cluster."""
    summary = edgesim.run("nodes", policies=_both(), overrides={"seed": TEST_SEED}).summary
    table = summary.pivot_table(["mean_delay_ms", "mean_exec_ms"], "nodes", "policy", sort=False)
    show(table.set_axis([f"{policy} {metric}" for metric, policy in table.columns], axis=1))


def table_6():
    """Makespan in ms, by tasks and latency."""
    sets = {"sweep.regime": {"paper": {"gateway.dispatch": "serial", "gateway.decision_ms": 2}}}
    show(means("makespan", ["workload.tasks", "network.latency_ms"], "makespan_ms", _both(), **sets), ",.0f")


def scaling():
    """Seconds of learning on one core, for 16 episodes of each agent, as agents and clusters grow."""
    rows = {}
    for agents, copies in [(2, 1), (2, 1), (4, 1), (8, 1), (2, 2), (2, 4), (8, 4)]:  # the first loads TensorFlow
        sets = {f"clusters.{name}.count": copies for name in ("street", "campus", "district", "metro")}
        sets |= {f"training.{key}": one for key, one in {"agents": agents, "episodes": 16, "rounds": 1}.items()}
        sets["workload.rate_per_s"] = 1000 * copies
        out = FOLDER / "scaling" / f"{agents}-agents-{4 * copies}-clusters"
        manifest = edgesim.train("paper-large", "hfl-dqn", out, overrides=sets, jobs=1).model / "manifest.json"
        rows[f"{agents} agents, {4 * copies} clusters"] = json.loads(manifest.read_text())["timings"]["learning"]
    show(pd.Series(rows).to_frame("seconds"), ".1f")


if __name__ == "__main__":
    run_sections(small, figures, table_4, table_5, table_6, scaling, large)
