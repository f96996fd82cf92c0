"""Learning as pure compiled functions, on the CPU: the networks are too small to gain from a GPU."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from .forward import MASKED, Library, Tensor, estimates, q_values
from .networks import Network
from .quiet_tensorflow import tf

DROPOUT = 0.2
TENSORFLOW = Library(
    lambda inputs, kernel: tf.tensordot(inputs, kernel, 1),
    lambda tensor, positions: tf.gather(tensor, positions, axis=1),
    tf.reshape,
    tf.clip_by_value,
    tf.nn.relu,
    tf.where,
    tf.reduce_max,
    lambda pictures, kernel: tf.nn.max_pool2d(tf.nn.conv2d(pictures, kernel, 1, "VALID"), 2, 2, "VALID"),
)


def values_of(network: Network, vector: Tensor, states: Tensor, dropout_seed: Tensor | None = None) -> Tensor:
    def dropout(layer: Tensor, number: int) -> Tensor:
        return tf.nn.experimental.stateless_dropout(layer, DROPOUT, dropout_seed + tf.constant([0, number]))

    parts = tf.split(vector, [math.prod(shape) for shape in network.shapes.values()])
    weights = {name: tf.reshape(part, shape) for (name, shape), part in zip(network.shapes.items(), parts, strict=True)}
    library = TENSORFLOW if dropout_seed is None else TENSORFLOW._replace(dropout=dropout)
    return q_values(network, weights, states, library)


@cache
def trainer(network: Network, bootstraps: bool) -> Callable[..., Any]:
    """Double DQN updates with Adam, one for each batch. Returns the new state, then the mean loss and Q-value."""

    def update(state: Sequence[Tensor], batch: Sequence[Tensor], fixed: Sequence[Tensor]) -> tuple[Any, Tensor]:
        vector, momentum, variance, steps = state
        states, actions, rewards, next_states, seed = batch
        target, anchor, rate, discount, proximal, guidance = fixed
        if bootstraps:
            next_actions = tf.argmax(values_of(network, vector, next_states), 1)
            rewards += discount * tf.gather(values_of(network, target, next_states), next_actions, batch_dims=1)
        with tf.GradientTape() as tape:
            tape.watch(vector)
            values = values_of(network, vector, states, seed)
            taken, valid = tf.one_hot(actions, network.wait + 1), tf.cast(values > MASKED, tf.float32)
            chosen = tf.reduce_sum(values * taken, 1)
            errors = tf.square(chosen - rewards)
            loss = tf.reduce_mean(errors)
            # Rewards are noisiest where they are worst, and a few jammed episodes would drown the rest.
            trust = tf.stop_gradient(1 / (0.5 + tf.abs(tf.reduce_max(values, 1))) ** 2)
            # Most actions are hardly ever tried. Short of evidence, they should differ as their estimates do.
            beyond = valid * (values - estimates(network, states, TENSORFLOW))
            gaps = valid * (beyond - tf.stop_gradient(tf.reduce_sum(beyond * taken, 1, keepdims=True)))
            guided = tf.reduce_mean(trust * errors) + guidance * tf.reduce_mean(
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
