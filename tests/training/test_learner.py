"""The DQN's parts, against values that can be worked out."""

import numpy as np
import pytest
from builders import scenario, simulate
from edgesim.policies.dqn.agents import HFLDQN, PairDQN
from edgesim.policies.dqn.features import BACKLOG, CONTEXT, HEIGHT, LEFT, PAIR, TOP, WIDTH
from edgesim.policies.dqn.forward import q_values
from edgesim.policies.dqn.learner import Actor, Learner, Transition
from edgesim.policies.dqn.outlook import Outlook
from edgesim.policies.dqn.rewards import paper_reward, weighted_delay_ms
from edgesim.policies.dqn.updates import values_of

import edgesim

NETWORK = PairDQN.gateway_network


def first_vector(policy, network):
    return network.vector(edgesim.Model(policy.initial_weights(np.random.default_rng(0)), {}))


def state(mark, options):
    cells = np.zeros(NETWORK.inputs, "f")
    cells[0] = mark
    for option in range(options):
        cells[CONTEXT + option * PAIR] = cells[CONTEXT + option * PAIR + 2 + option] = 1
    return cells


def learned(transitions, repeats, **settings):
    training = edgesim.Training(picks_per_update=1, learning_rate=0.003, **settings)
    learner = Learner(NETWORK, first_vector(PairDQN, NETWORK), training, np.random.default_rng(0))
    for before, action, reward, after in transitions * repeats:
        learner.remember(Transition(before.tobytes(), action, reward, after.tobytes()))
    learner.learn()
    return learner


def test_the_cnn_has_the_layers_of_table_2_and_the_actions_of_eq_8():
    shapes = HFLDQN.gateway_network.shapes
    assert (shapes["conv1.kernel"], shapes["conv2.kernel"]) == ((3, 3, 1, 16), (3, 3, 16, 32))
    assert shapes["out.kernel"] == (256, 16 * 4 + 1)


def test_q_values_settle_on_the_bellman_equation_over_valid_actions_only():
    a, b = state(0, options=2), state(1, options=1)
    learner = learned([(a, 0, -1.0, b), (a, 1, -0.5, a), (b, 0, -2.0, b)], 200, discount=0.5, guidance=0)
    values = q_values(NETWORK, NETWORK.layers(learner.vector), np.stack([a, b]))
    assert [*values[0, :2], values[1, 0]] == pytest.approx([-1 - 0.5 * 4, -0.5 / 0.5, -2 / 0.5], abs=0.1)


def test_fedprox_keeps_the_weights_nearer_to_the_merged_ones():
    def distance(**settings):
        learner = learned([(state(0, 2), 0, -1.0, state(0, 2))], 100, **settings)
        return np.linalg.norm(learner.result() - first_vector(PairDQN, NETWORK))

    assert 0 < distance(aggregation="fedprox", proximal=10) < 0.7 * distance()


def test_the_cnn_picks_only_options_whatever_its_weights_and_its_company():
    network, rng = HFLDQN.gateway_network, np.random.default_rng(1)
    actor = Actor(network, rng.normal(0, 0.1, first_vector(HFLDQN, network).shape).astype("f"))
    matrices = rng.random((40, HEIGHT, WIDTH)).astype("f")
    matrices[:, TOP:-1, LEFT - 1 :] *= rng.random((40, network.tasks, network.targets + 1)) < 0.1
    states = [matrix.tobytes() for matrix in matrices]
    actions = actor.best_actions(states)
    for matrix, action in zip(matrices, actions, strict=True):
        assert [*matrix[TOP:-1, LEFT:].ravel(), matrix[TOP, LEFT - 1]][action] > 0
    assert actions == [actor.best_actions([one])[0] for one in states]


@pytest.mark.parametrize("policy", [HFLDQN, PairDQN])
def test_acting_gives_the_values_that_tensorflow_trains_and_to_the_bit_in_any_company(policy):
    network, rng = policy.gateway_network, np.random.default_rng(2)
    vector = rng.normal(0, 0.1, first_vector(policy, network).shape).astype("f")
    states = rng.normal(0, 2, (31, network.inputs)).astype("f")
    states[:, BACKLOG] = rng.random(31)
    values = q_values(network, network.layers(vector), states)
    assert values == pytest.approx(values_of(network, vector, states).numpy(), abs=1e-4)
    assert np.array_equal(values, [q_values(network, network.layers(vector), one[None])[0] for one in states])


@pytest.mark.parametrize(("tasks", "reward"), [(1, -0.5), (10, -0.05)])
def test_the_papers_reward_is_eq_9_as_printed(tasks, reward):
    rewards = []

    class Watching(edgesim.Policy):
        def pick_cluster(self, gateway):
            rewards.append(paper_reward(Outlook(gateway, edgesim.RewardWeights())))
            return gateway.first_option()

    simulate(scenario(), Watching(), [{"arrival_ms": 0, "mcycles": 2}] * tasks)
    assert rewards[0] == pytest.approx(reward)


@pytest.mark.parametrize(
    ("power", "toll"), [({"idle_w": 10, "busy_w": 30}, 5), ({"busy_w": 8}, 2), ({"idle_w": 10}, 0)]
)
def test_energy_costs_what_a_cpu_adds_to_idle_power(power, toll):
    tolls = []

    class Watching(edgesim.Policy):
        def pick_cluster(self, gateway):
            tolls.append(Outlook(gateway, edgesim.RewardWeights(energy=1000)).demand.tolls)
            return gateway.first_option()

    simulate(scenario(node_types={"basic": {"speed_ghz": 1, "cpu": 4, **power}}), Watching())
    assert tolls[0] == [toll]


def test_each_stage_has_its_own_weight():
    times = {"arrival_ms": 0, "queued_ms": 1, "dispatched_ms": 3, "delivered_ms": 6, "start_ms": 10, "finish_ms": 15}
    task = edgesim.FinishedTask(**dict.fromkeys(edgesim.FinishedTask._fields) | times)
    weights = edgesim.RewardWeights(backlog=1e4, global_queue=1e3, transfer=100, cluster_queue=10, running=1)
    assert weighted_delay_ms(task, 0, weights) == 12345
    assert weighted_delay_ms(task, 4, weights) == 245
