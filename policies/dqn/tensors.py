"""From weights and states to Q-values, in TensorFlow. Invalid actions get `MASKED`."""

import math
from typing import Any

import numpy as np

from .features import CONTEXT, LEFT, PAIR, SHORTLIST, TOP, WIDTH
from .networks import Network
from .quiet_tensorflow import tf

Tensor = Any
MASKED = -1e9
DROPOUT = 0.2
LARGEST_INPUT = 3.0


def q_values(network: Network, vector: Tensor, states: Tensor, dropout_seed: Tensor | None = None) -> Tensor:
    parts = tf.split(vector, [math.prod(shape) for shape in network.shapes.values()])
    weights = {name: tf.reshape(part, shape) for (name, shape), part in zip(network.shapes.items(), parts, strict=True)}
    states = tf.clip_by_value(states, -LARGEST_INPUT, LARGEST_INPUT)
    values, valid = _cnn(network, weights, states, dropout_seed) if network.kind == "cnn" else _pairs(weights, states)
    return tf.where(valid > 0, values, MASKED)


def estimates(network: Network, states: Tensor) -> Tensor:
    """What each action would be worth if the estimated costs in the state were the whole truth."""
    if network.kind != "cnn":
        return _pair_estimates(states)
    later_rows = np.append(np.arange(network.wait) // network.targets, -0.2).astype("f")
    return tf.maximum((1 - 1 / tf.maximum(_cells(network, states), 1e-3)) / 3, -LARGEST_INPUT) - 0.05 * later_rows


def _cells(network: Network, states: Tensor) -> Tensor:
    """Each action's own cell of the matrix."""
    matrix = tf.reshape(states, (-1, network.level.height, WIDTH))
    options = tf.reshape(matrix[:, TOP : TOP + network.tasks, LEFT:], (-1, network.wait))
    return tf.concat([options, matrix[:, TOP, LEFT - 1 : LEFT]], 1)


def _pair_estimates(states: Tensor) -> Tensor:
    """At equal cost, a task is better held than queued."""
    return 0.01 * tf.one_hot(SHORTLIST, SHORTLIST + 1) - tf.minimum(states[:, CONTEXT + 1 :: PAIR], LARGEST_INPUT)


def _dense(weights: dict[str, Tensor], name: str, inputs: Tensor) -> Tensor:
    return tf.nn.bias_add(inputs @ weights[f"{name}.kernel"], weights[f"{name}.bias"])


def _cnn(network: Network, weights: dict[str, Tensor], states: Tensor, seed: Tensor | None) -> tuple[Tensor, Tensor]:
    count = states.shape[0]
    layer = tf.reshape(states, (count, network.level.height, WIDTH, 1))
    for number, name in enumerate(("conv1", "conv2")):
        # Pooling before the bias and the ReLU gives the same values, with a quarter of the work.
        layer = tf.nn.max_pool2d(tf.nn.conv2d(layer, weights[f"{name}.kernel"], 1, "VALID"), 2, 2, "VALID")
        layer = tf.nn.relu(tf.nn.bias_add(layer, weights[f"{name}.bias"]))
        if seed is not None:
            layer = tf.nn.experimental.stateless_dropout(layer, DROPOUT, seed + [0, number])  # noqa: RUF005
    layer = tf.nn.relu(_dense(weights, "dense", tf.reshape(layer, (count, -1))))
    return _dense(weights, "out", layer), _cells(network, states)


def _pairs(weights: dict[str, Tensor], states: Tensor) -> tuple[Tensor, Tensor]:
    """The estimate, plus a value for the state and a correction for each pair, which both start from zero."""
    count, places = states.shape[0], SHORTLIST + 1
    context, pairs = states[:, :CONTEXT], tf.reshape(states[:, CONTEXT:], (count, places, PAIR))
    valid = pairs[:, :, 0]
    pooled = tf.reduce_sum(pairs, 1) / tf.maximum(tf.reduce_sum(valid, 1, keepdims=True), 1)
    summary = tf.nn.relu(_dense(weights, "summary", tf.concat([context, pooled], 1)))
    is_wait = tf.one_hot(SHORTLIST, places)
    inputs = [tf.tile(context[:, None], (1, places, 1)), pairs, tf.tile(is_wait[None, :, None], (count, 1, 1))]
    layer = tf.nn.relu(_dense(weights, "pair", tf.reshape(tf.concat(inputs, 2), (count * places, -1))))
    layer = tf.reshape(_dense(weights, "joint", layer), (count, places, -1)) + summary[:, None]
    correction = _dense(weights, "out_correction", tf.reshape(tf.nn.relu(layer), (count * places, -1)))
    learned = _dense(weights, "out_value", summary) + tf.reshape(correction, (count, places))
    return _pair_estimates(states) + learned, valid
