"""Acting and learning as pure compiled functions, on the CPU: the networks are too small to gain from a GPU."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from .networks import Network, Vector
from .quiet_tensorflow import tf
from .tensors import MASKED, Tensor, estimates, q_values

BATCH = 32
"""States are always padded to this many, so that the company a run keeps cannot change its picks."""


def tensor(vector: Vector) -> Tensor:
    with tf.device("CPU"):
        return tf.constant(vector)


@cache
def _greedy(network: Network, size: int) -> Callable[..., Any]:
    def act(vector: Tensor, states: Tensor) -> Tensor:
        with tf.device("CPU"):
            states = tf.reshape(tf.io.decode_raw(states, tf.float32), (BATCH, network.inputs))
            return tf.argmax(q_values(network, vector, states), 1)

    function = tf.function(act, autograph=False)
    return function.get_concrete_function(tf.TensorSpec([size]), tf.TensorSpec([], tf.string))  # type: ignore[no-any-return]


def best_actions(network: Network, vector: Tensor, states: Sequence[bytes]) -> list[int]:
    act, actions = _greedy(network, vector.shape[0]), []
    for first in range(0, len(states), BATCH):
        batch = b"".join(states[first : first + BATCH]).ljust(BATCH * network.inputs * 4, b"\0")
        actions += act(vector, tf.constant(batch)).numpy().tolist()
    return actions[: len(states)]


@cache
def trainer(network: Network, bootstraps: bool) -> Callable[..., Any]:
    """Double DQN updates with Adam, one for each batch. Returns the new state, then the mean loss and Q-value."""

    def update(state: Sequence[Tensor], batch: Sequence[Tensor], fixed: Sequence[Tensor]) -> tuple[Any, Tensor]:
        vector, momentum, variance, steps = state
        states, actions, rewards, next_states, seed = batch
        target, anchor, rate, discount, proximal, guidance = fixed
        if bootstraps:
            next_actions = tf.argmax(q_values(network, vector, next_states), 1)
            rewards += discount * tf.gather(q_values(network, target, next_states), next_actions, batch_dims=1)
        with tf.GradientTape() as tape:
            tape.watch(vector)
            values = q_values(network, vector, states, seed)
            taken, valid = tf.one_hot(actions, network.wait + 1), tf.cast(values > MASKED, tf.float32)
            chosen = tf.reduce_sum(values * taken, 1)
            loss = tf.reduce_mean(tf.square(chosen - rewards))
            # Most actions are hardly ever tried. Short of evidence, they should differ as their estimates do.
            beyond = valid * (values - estimates(network, states))
            gaps = valid * (beyond - tf.stop_gradient(tf.reduce_sum(beyond * taken, 1, keepdims=True)))
            guided = loss + guidance * tf.reduce_mean(
                tf.reduce_sum(gaps**2, 1) * tf.math.rsqrt(tf.reduce_sum(valid, 1))
            )
        gradient = tape.gradient(guided, vector) + proximal * (vector - anchor)
        momentum, variance, steps = 0.9 * momentum + 0.1 * gradient, 0.999 * variance + 0.001 * gradient**2, steps + 1
        rate *= tf.sqrt(1 - 0.999**steps) / (1 - 0.9**steps)
        vector -= rate * momentum * tf.math.rsqrt(variance + 1e-7)
        return (vector, momentum, variance, steps), tf.stack([loss, tf.reduce_mean(chosen)])

    def train(state: Sequence[Tensor], batches: Sequence[Tensor], fixed: Sequence[Tensor]) -> tuple[Any, Tensor]:
        def step(number: Tensor, state: Sequence[Tensor], total: Tensor) -> tuple[Tensor, Any, Tensor]:
            state, figures = update(state, [part[number] for part in batches], fixed)
            return number + 1, state, total + figures

        with tf.device("CPU"):
            count = batches[0].shape[0]
            _, state, total = tf.while_loop(
                lambda number, *_: number < count, step, (0, tuple(state), np.zeros(2, "f")), parallel_iterations=1
            )
            return state, total / count

    return tf.function(train, autograph=False)  # type: ignore[no-any-return]
