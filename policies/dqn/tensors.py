"""From weights and states to Q-values, in TensorFlow. Invalid actions get `MASKED`."""

import math
from typing import Any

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


def _dense(weights: dict[str, Tensor], name: str, inputs: Tensor) -> Tensor:
    return tf.nn.bias_add(inputs @ weights[f"{name}.kernel"], weights[f"{name}.bias"])


def _cnn(network: Network, weights: dict[str, Tensor], states: Tensor, seed: Tensor | None) -> tuple[Tensor, Tensor]:
    count = states.shape[0]
    matrix = tf.reshape(states, (count, network.level.height, WIDTH))
    layer = tf.reshape(states, (*matrix.shape, 1))
    for number, name in enumerate(("conv1", "conv2")):
        layer = tf.nn.bias_add(tf.nn.conv2d(layer, weights[f"{name}.kernel"], 1, "VALID"), weights[f"{name}.bias"])
        layer = tf.nn.max_pool2d(tf.nn.relu(layer), 2, 2, "VALID")
        if seed is not None:
            layer = tf.nn.experimental.stateless_dropout(layer, DROPOUT, seed + [0, number])  # noqa: RUF005
    layer = tf.nn.relu(_dense(weights, "dense", tf.reshape(layer, (count, -1))))
    options = tf.reshape(matrix[:, TOP : TOP + network.tasks, LEFT:], (count, -1))
    return _dense(weights, "out", layer), tf.concat([options, matrix[:, TOP, LEFT - 1 : LEFT]], 1)


def _pairs(weights: dict[str, Tensor], states: Tensor) -> tuple[Tensor, Tensor]:
    """The estimate, plus a value for the state and a correction for each pair, which both start from zero."""
    count, places = states.shape[0], SHORTLIST + 1
    context, pairs = states[:, :CONTEXT], tf.reshape(states[:, CONTEXT:], (count, places, PAIR))
    valid, regret = pairs[:, :, 0], pairs[:, :, 1]
    pooled = tf.reduce_sum(pairs, 1) / tf.maximum(tf.reduce_sum(valid, 1, keepdims=True), 1)
    summary = tf.nn.relu(_dense(weights, "summary", tf.concat([context, pooled], 1)))
    is_wait = tf.one_hot(SHORTLIST, places)
    inputs = [tf.tile(context[:, None], (1, places, 1)), pairs, tf.tile(is_wait[None, :, None], (count, 1, 1))]
    layer = tf.nn.relu(_dense(weights, "pair", tf.reshape(tf.concat(inputs, 2), (count * places, -1))))
    layer = tf.reshape(_dense(weights, "joint", layer), (count, places, -1)) + summary[:, None]
    correction = _dense(weights, "out_correction", tf.reshape(tf.nn.relu(layer), (count * places, -1)))
    estimate = 0.01 * is_wait - regret  # at equal cost, a task is better held than queued
    return estimate + _dense(weights, "out_value", summary) + tf.reshape(correction, (count, places)), valid
