"""The three agents, trained for a moment and as shipped."""

import numpy as np
import pytest
from builders import columns, scenario, simulate
from edgesim.policies.dqn.agents import HFLDQN, PairDQN

import edgesim
from edgesim.learning.model import load_model
from edgesim.randomness import stream

SHORT = {"agents": 2, "episodes": 16, "rounds": 2, "tasks": 200, "validation_runs": 8, "validation_tasks": 200}


def trap(**training):
    """The fast node looks best, and loses most of what it starts. Only experience can show that."""
    node_types = {
        "sound": {"speed_ghz": 1, "cpu": 16},
        "flaky": {"speed_ghz": 1.3, "cpu": 16, "mtbf_ms": {"exponential": 8}, "repair_ms": 0.1},
    }
    return scenario(
        node_types=node_types,
        clusters={"near": {"nodes": {"flaky": 2}}, "far": {"latency_ms": 1, "nodes": {"sound": 1}}},
        workload={
            "tasks": 200,
            "rate_per_s": 200,
            "max_attempts": 99,
            "types": {"job": {"mcycles": {"uniform": [15, 25]}}},
        },
        training=SHORT | training,
    )


@pytest.mark.parametrize("policy", ["hfl-dqn", "pair-dqn"])
def test_training_changes_the_weights_and_beats_the_untrained_network(policy, tmp_path):
    result = edgesim.train(trap(pretraining=0, picks_per_update=8, final_epsilon=0.3), policy, tmp_path, jobs=1)
    delays_ms = result.history.validation_delay_ms.dropna()
    assert delays_ms.iloc[-1] < 0.7 * delays_ms.iloc[0]
    first = (HFLDQN if policy == "hfl-dqn" else PairDQN).initial_weights(stream(0, "initial weights"))
    trained = load_model(tmp_path).weights
    assert not any(np.array_equal(first[name], trained[name]) for name in first if name.startswith("gateway"))
    assert result.history.dropna(subset="episode")[["reward", "epsilon"]].notna().all(axis=None)


def test_hdqn_is_one_agent_that_trains_both_levels_on_the_papers_reward(tmp_path):
    sets = {f"training.{key}": value for key, value in (SHORT | {"tasks": 100, "reward": "paper"}).items()}
    history = edgesim.train("paper-small", "hdqn", tmp_path, overrides=sets, jobs=1).history
    episodes = history.dropna(subset="episode")
    assert set(episodes.agent) == {0}
    assert episodes.loss.notna().all()  # the first round trains only the node agent
    assert history.bytes_exchanged.sum() == 0


def test_a_learning_rate_that_diverges_leaves_no_model(tmp_path):
    with pytest.raises(edgesim.RunError, match="diverged"):
        edgesim.train(trap(learning_rate=1e9), "pair-dqn", tmp_path, jobs=1)
    assert not (tmp_path / "model.json").exists()


def test_the_shipped_agents_beat_the_classical_rules_at_every_load():
    agents, rules = ["hdqn", "hfl-dqn", "pair-dqn"], ["random", "round-robin", "least-queue", "sjf"]
    sets = {"replications": 4, "workload.tasks": 600}
    summary = edgesim.run("reference", policies=agents + rules, overrides=sets, jobs=1).summary
    delays_ms = summary.pivot(index="workload.rate_per_s", columns="policy", values="mean_delay_ms")
    assert (delays_ms[agents].max(axis=1) < 0.95 * delays_ms[rules].min(axis=1)).all()


@pytest.mark.parametrize("policy", [HFLDQN, PairDQN])
def test_a_system_beyond_the_papers_range_is_served(policy):
    settings = scenario(
        clusters={"edge": {"count": 20, "nodes": {"basic": 20}}},
        queues={"global": None, "cluster": 30},
        workload={"tasks": 100, "rate_per_s": 1e9, "types": {"job": {"mcycles": 5}}},
    )
    assert set(columns(simulate(settings, policy()))["status"]) == {"done"}


def test_fine_tuning_adapts_within_a_run_repeats_exactly_and_leaves_the_model_alone():
    tuned = {"use": "hfl-dqn", "name": "tuned", "params": {"fine_tune": True}}
    sets = {"replications": 1, "workload.tasks": 600, "workload.rate_per_s": 1500}
    first, second = (edgesim.run("reference", policies=["hfl-dqn", tuned], overrides=sets, jobs=1).runs for _ in "12")
    assert first.equals(second)
    assert first.mean_delay_ms[0] != first.mean_delay_ms[1]
    assert first.mean_delay_ms[1] == pytest.approx(first.mean_delay_ms[0], rel=0.15)


def test_the_shipped_pair_dqn_keeps_up_with_earliest_finish_in_a_jam():
    sets = {"replications": 8, "workload.rate_per_s": 2100}
    summary = edgesim.run("reference", policies=["earliest-finish", "pair-dqn"], overrides=sets, jobs=1).summary
    assert summary.mean_delay_ms[1] < summary.mean_delay_ms[0]
