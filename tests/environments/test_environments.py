"""The Gymnasium environments: their interface, and that they are the engine."""

import subprocess
import sys
from math import log1p

import gymnasium
import numpy as np
import pytest
from builders import scenario
from gymnasium.utils.env_checker import check_env
from hypothesis import assume, given
from manual_pages import DOCS, blocks
from simulation.cases import examples, systems

import edgesim
from edgesim.catalog import resolve_policy
from edgesim.environments import ClusterAgent, GatewayAgent
from edgesim.environments.encoding import TASK_FEATURES
from edgesim.environments.features import ClusterEncoder, GatewayEncoder
from edgesim.metrics.catalog import METRICS

SHORT = {"workload.tasks": 300, "workload.rate_per_s": 2200}
OTHER_LEVEL = {"Gateway": "cluster", "Cluster": "gateway"}
both_levels = pytest.mark.parametrize("level", OTHER_LEVEL)


def make(level, scenario="reference", other="least-queue", **options):
    if scenario == "reference":
        options.setdefault("overrides", SHORT)
    options[f"{OTHER_LEVEL[level]}_policy"] = other
    return gymnasium.make(f"edgesim/{level}-v0", scenario=scenario, **options)


def play(env, act, **reset):
    """The observations and rewards of an episode, and its last info."""
    observation, info = env.reset(**reset)
    observations, rewards, ended = [observation], [], False
    while not ended:
        assert info["action_mask"].dtype == np.int8
        assert env.action_masks().dtype == bool
        assert (info["action_mask"] == env.action_masks()).all()
        observation, reward, ended, truncated, info = env.step(act(observation, env.action_masks()))
        assert observation in env.observation_space
        assert not truncated
        observations.append(observation)
        rewards.append(reward)
    return np.array(observations), rewards, info


def first(_, mask):
    return mask.argmax()


def tasks_of_run(policy, replication):
    overrides = SHORT | {"replications": replication + 1}
    tasks = edgesim.run("reference", policies=[policy], overrides=overrides, jobs=1).tasks
    return tasks[tasks.replication == replication]


def assert_same_tasks(ours, theirs):
    for column in ("status", "node", "dispatched_ms", "start_ms", "finish_ms"):
        assert ours[column].tolist() == theirs[column].tolist()


@both_levels
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_finds_nothing(level):
    check_env(make(level))


@pytest.mark.parametrize("imports", ["edgesim, gymnasium", "gymnasium, edgesim"])
def test_importing_registers_them_in_either_order(imports):
    code = f"import {imports}; gymnasium.spec('edgesim/Gateway-v0'); gymnasium.spec('edgesim/Cluster-v0')"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_importing_edgesim_does_not_import_gymnasium():
    subprocess.run([sys.executable, "-c", "import edgesim, sys; assert 'gymnasium' not in sys.modules"], check=True)


@both_levels
@pytest.mark.parametrize(
    ("name", "other"), [("round-robin", "round-robin"), ("sjf", "random"), ("least-queue", "tetris")]
)
def test_a_heuristics_picks_give_the_tasks_of_a_run(level, name, other):
    env, policy = make(level, other=other), resolve_policy(name)()
    pick = policy.pick_cluster if level == "Gateway" else policy.pick_node
    play(env, lambda *_: env.action_for(pick(env.place)), options={"replication": 1})
    assert_same_tasks(env.tasks, tasks_of_run({"name": other, level.lower(): name, OTHER_LEVEL[level]: other}, 1))


@pytest.mark.parametrize(("level", "base"), [("Gateway", GatewayAgent), ("Cluster", ClusterAgent)])
def test_an_agent_as_a_policy_does_what_it_did_in_the_environment(level, base):
    def act(observation, mask):
        return np.flatnonzero(mask)[int(observation.sum() * 1000) % mask.sum()]

    agent = type("Mine", (base,), {"act": staticmethod(act), "slots": 3})
    env = make(level, slots=3)
    play(env, act, options={"replication": 0})
    entry = {"name": "mine", level.lower(): agent, OTHER_LEVEL[level]: "least-queue"}
    assert_same_tasks(env.tasks, tasks_of_run(entry, 0))


@both_levels
def test_a_seed_fixes_every_later_episode_and_none_is_a_studys_replication(level):
    env = make(level, other="random")
    episodes = [play(env, first, **reset)[1] for reset in ({"seed": 0}, {}, {"seed": 0}, {}, {"seed": 1})]
    assert episodes[:2] == episodes[2:4]
    replication = play(env, first, options={"replication": 0})[1]
    assert len({sum(rewards) for rewards in (*episodes, replication)}) == 4


@both_levels
@examples(40)
@given(system=systems(random_failures=True))
def test_any_actions_end_the_episode_with_a_return_that_is_the_extra_delay(level, system):
    job = {"mcycles": {"integers": [0, 3]}, "cpu": {"choice": [0.5, 1, 1, 4]}, "deadline_ms": 3}
    system["workload"] |= {"tasks": 25, "rate_per_s": 1000, "types": {"job": job}}
    assume(
        any(system["node_types"][kind]["speed_ghz"] >= 1 for c in system["clusters"].values() for kind in c["nodes"])
    )
    env = make(level, system, lost_task_cost=7)
    env.action_space.seed(0)
    _, rewards, info = play(env, lambda *_: env.action_space.sample(), seed=0)
    tasks, gateway = env.tasks, env.place if level == "Gateway" else env.place.gateway
    extra_ms = 0
    for task in tasks[tasks.status == "done"].itertuples():
        paths_ms = [
            cluster.latency_ms + task.mcycles / node.speed_ghz
            for cluster in gateway.clusters
            for node in cluster.nodes
            if task.cpu <= node.cpu and task.mcycles / node.speed_ghz <= (node.max_exec_ms or np.inf)
        ]
        extra_ms += task.delay_ms - gateway.decision_ms - min(paths_ms)
    lost = info["metrics"]["dropped"] + info["metrics"]["failed"]
    assert sum(rewards) == pytest.approx(2 * info["metrics"]["done"] - extra_ms / env.unit_ms - 7 * lost, abs=1e-6)


@pytest.fixture
def two_tasks(tmp_path):
    (tmp_path / "tasks.csv").write_text("arrival_ms,mcycles,cpu,memory_gb,deadline_ms\n0,8,1,2,\n0,12,4,0,9\n")
    return scenario(
        node_types={
            "slow": {"speed_ghz": 1, "cpu": 2, "memory_gb": 8},
            "fast": {"speed_ghz": 4, "cpu": 4, "memory_gb": 2},
        },
        clusters={"near": {"nodes": {"slow": 1}}, "far": {"latency_ms": 3, "nodes": {"slow": 1, "fast": 1}}},
        queues={"global": 2, "cluster": 2},
        workload={"trace": {"path": tmp_path / "tasks.csv"}},
    )


def test_the_gateways_observation_mask_and_reward_by_hand(two_tasks):
    env = make("Gateway", two_tasks)
    observation, info = env.reset()
    assert observation == pytest.approx(
        [
            *(log1p(2), 0, 0),
            *(0, 0, 0, 1 / 4),
            *(0, 0, 0, 1),
            *(0, 0, 0, log1p(5), 1 / 4, 2 / 8, 0, log1p(3), 0, 1, 1),
            *(0, log1p(9), 1, log1p(6), 1, 0, 0, 0, 0, 0, 1),
        ]
    )
    assert info["action_mask"].tolist() == [1, 1, 0, 1, 0]
    assert env.unit_ms == (5 + 6) / 2
    # A masked action, when waiting would stall the run: task 0 goes to near, 3 ms slower than it might have been.
    _, reward, _, _, info = env.step(2)
    assert (reward, info["action_mask"].tolist()) == (2 - 3 / 5.5, [0, 1, 0, 0, 1])
    # A masked action, now a wait until task 0 finishes.
    _, reward, _, _, info = env.step(0)
    assert (reward, [task.finish_ms for task in info["finished"]]) == (-8 / 5.5, [8])
    _, reward, ended, _, info = env.step(1)
    assert (reward, ended, info["metrics"]["mean_delay_ms"]) == (pytest.approx(2), True, (8 + 14) / 2)
    assert info["metrics"].keys() == METRICS.keys()


def test_a_clusters_observation_is_padded_to_the_largest(two_tasks):
    observation, info = make("Cluster", two_tasks, other="round-robin").reset()
    assert observation == pytest.approx(
        [
            *(log1p(1), 0, log1p(1)),
            *(1 / 4, 2 / 4, 1, 0, 2 / 4, 1, 0),
            *[0] * 7,
            *(0, 0, 0, log1p(8), 1 / 4, 2 / 8, 0, 0, 0, 1, 0),
            *[0] * 11,
        ]
    )
    assert info["action_mask"].tolist() == [1, 0, 0, 0, 0]


def test_episodes_are_the_slices_of_a_trace_with_a_limit(two_tasks):
    env, names = make("Gateway", two_tasks, overrides={"workload.trace.limit": 1}), set()
    for seed in range(8):
        play(env, first, seed=seed)
        names.update(env.tasks.task)
    assert names == {0, 1}


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_step_through_the_ends_of_episodes(mode):
    processes = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.make_vec("edgesim/Gateway-v0", 2, mode, processes, overrides={"workload.tasks": 20})
    _, info = envs.reset(seed=0)
    delays_ms = []
    for _ in range(42):
        assert (np.array(envs.call("action_masks")) == info["action_mask"]).all()
        *_, info = envs.step(info["action_mask"].argmax(axis=1))
        delays_ms += list(info.get("metrics", {}).get("mean_delay_ms", []))
    envs.close()
    assert len(set(delays_ms)) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"other": "least-quue"}, "Did you mean least-queue"),
        ({"slots": 0}, "slots: found 0"),
        ({"lost_task_cost": -1}, "lost_task_cost: found -1"),
        ({"scenario": scenario(node_types={"basic": {"speed_ghz": 1, "cpu": 0.5}})}, "no node could hold any task"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(edgesim.InputError, match=message):
        make("Gateway", **options).reset()


def test_misuse_is_refused_and_the_episode_goes_on():
    env = make("Gateway")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    with pytest.raises(edgesim.InputError, match="options: found"):
        env.reset(options={"replicaton": 0})
    env.reset(seed=0)
    for action in (-1, 41, 0.5):
        with pytest.raises((ValueError, TypeError)):
            env.step(action)
    assert env.step(0)[0] in env.observation_space


def test_a_fault_of_the_other_policy_names_it():
    class Broken(edgesim.Policy):
        def pick_node(self, cluster):
            return 1 / 0

    with pytest.raises(edgesim.RunError, match=r"policy Broken .* raised ZeroDivisionError") as caught:
        play(make("Gateway", other=Broken), first)
    assert str(caught.value).count('File "') == 1


def test_the_pages_examples_run_and_it_names_every_feature():
    code = [text for language, text in blocks("gymnasium.md") if language == "python"]
    exec("\n".join(text for text in code if "sb3_contrib" not in text), names := {})
    assert len(names["inner"].tasks) == 500
    page = (DOCS / "gymnasium.md").read_text("utf-8")
    for encoder in (GatewayEncoder, ClusterEncoder):
        assert all(f"`{name}`" in page for name in encoder.PLACE_FEATURES + encoder.TARGET_FEATURES + TASK_FEATURES)
